"""Picks from two translations of the Bible the clauses that differ in style and not in their reading."""

import re
from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher

Pair = tuple[str, str]

LONGEST_CLAUSE = 22
# How often a change must occur to count as style, unless it only changes a word's ending.
REGULAR = 3


def capitalized(text: str) -> str:
    """Unlike `str.capitalize`, it leaves the other letters as they are."""
    return text[0].upper() + text[1:]


def words(text: str) -> list[str]:
    return re.findall(r"[a-z']+", text.lower())


def uncontracted(modern: str, archaic: str) -> str:
    """Undoes a contraction that the archaic text has in full, as "did not" is as modern as "didn't"."""

    def in_full(match: re.Match[str]) -> str:
        full = {"can": "cannot", "won": "will not"}.get(match[1], f"{match[1]} not")
        return full if full.lower() in archaic.lower() else match[0]

    return re.sub(r"\b(can|won|\w+?(?=n't))n?'t\b", in_full, modern)


def clauses(modern: str, archaic: str) -> Iterator[Pair]:
    """The World English Bible's quotation marks and its name for God are its own, and no part of modern English."""
    modern = re.sub(r"\"|(?<!\w)'|'(?!\w)", "", modern).replace("Lord Yahweh", "Lord God").replace("Yahweh", "the Lord")
    moderns, archaics = (re.split(r"(?<=[.;:?!]) ", text) for text in (modern, archaic))
    if len(moderns) != len(archaics):
        moderns, archaics = [modern], [archaic]
    for new, old in zip(moderns, archaics, strict=True):
        if not new.lower().startswith("and "):
            old = re.sub(r"^[Aa]nd ", "", old)
        if new and old and 4 <= len(words(old)) <= LONGEST_CLAUSE:
            new = uncontracted(new, old)
            mark = "?" if new.endswith("?") else "."
            new, old = (text[0].upper() + text[1:].rstrip(".,;:?! ") + mark for text in (new, old))
            yield new, old


def changes(pair: Pair) -> Iterator[Pair]:
    new, old = map(words, pair)
    for kind, a, b, c, d in SequenceMatcher(None, new, old, autojunk=False).get_opcodes():
        if kind == "replace" and b - a == d - c:
            yield from zip(new[a:b], old[c:d], strict=True)
        elif kind != "equal":
            yield " ".join(new[a:b]), " ".join(old[c:d])


def pairs(modern: list[str], archaic: list[str]) -> list[Pair]:
    found = {pair: list(changes(pair)) for verses in zip(modern, archaic, strict=True) for pair in clauses(*verses)}
    counts = Counter(change for listed in found.values() for change in listed)

    def is_style(change: Pair) -> bool:
        new, old = change
        return counts[change] >= REGULAR or (old.endswith(("eth", "est")) and new[:3] == old[:3])

    return [pair for pair, listed in found.items() if listed and all(map(is_style, listed))]
