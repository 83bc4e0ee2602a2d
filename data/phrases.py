"""Writes out the lines of `phrases/STYLE.txt` in every form, for `restyle phrases`. README.md has the notation."""

import re
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from inflection import Forms, conjugated, plural
from opposites import blocks
from verses import Pair

FOLDER = Path(__file__).parent / "phrases"
CLASSES, IRREGULAR = blocks(FOLDER / "grammar.txt")
ROLES = ("MYSELF", "ME", "MY")
# Each person's pronouns as they are typed, and as they are written.
PERSONS = [(person, person) for person in CLASSES["PERSONS"].split("|")] + [
    ("urself u ur", "yourself you your"),
    ("yourself ya your", "yourself you your"),
    ("themselves em their", "themselves them their"),
]
ROLE = re.compile(rf"\b({'|'.join(ROLES)})\b")
GROUP = re.compile(r"\((.*?)\)|\[(.*?)\]")
VERB = re.compile(r"\{(?!number\})(.*?)\}")
NOUN = re.compile(r"([\w-]+)\+")


def choices(group: str) -> list[str]:
    """A group's alternatives, with each class written out."""
    return [word for name in group.split("|") for word in (choices(CLASSES[name]) if name in CLASSES else [name])]


def chosen(phrase: str, replacement: str) -> Iterator[Pair]:
    """The pair with each choice from its groups. Those in square brackets are in the replacement too."""
    groups = list(GROUP.finditer(phrase))
    if "_" not in replacement:
        before = "_ " * phrase.removeprefix("^ ").startswith("[")
        replacement = before + replacement + " _" * phrase.removesuffix(" $").endswith("]")
    for words in product(*(choices(group[0][1:-1]) for group in groups)):
        kept = [word.strip("^$") for word, group in zip(words, groups, strict=True) if group[2]]
        yield GROUP.sub("%s", phrase) % words, replacement.replace("_", "%s") % tuple(kept)


def personal(phrase: str, replacement: str) -> Iterator[Pair]:
    """The pair for each person, if it has a pronoun in capitals."""

    def said(text: str, person: str) -> str:
        return ROLE.sub(lambda found: person.split()[ROLES.index(found[0])], text)

    for typed, written in PERSONS if ROLE.search(phrase) else PERSONS[:1]:
        yield said(phrase, typed), said(replacement, written)


def counted(phrase: str, replacement: str) -> Iterator[Pair]:
    yield NOUN.sub(r"\1", phrase), NOUN.sub(r"\1", replacement)
    if NOUN.search(phrase):
        old, new = (NOUN.sub(lambda found: plural(found[1]), side) for side in (phrase, replacement))
        yield old, new


def tenses(old: Forms, new: Forms) -> Iterator[tuple[str, str, str]]:
    """The forms of both verbs, each with the class of words that must stand before it where it is ambiguous."""
    is_told_apart = old.plain != old.past
    yield "" if is_told_apart else "BEFORE_PLAIN", old.plain, new.plain
    yield "" if is_told_apart else "BEFORE_PAST", old.past, new.past
    yield "", old.third, new.third
    yield "", old.ongoing, new.ongoing
    if old.participle not in (old.plain, old.past):
        yield "", old.participle, new.participle
    if old.participle == old.plain:
        yield "BEFORE_PARTICIPLE", old.plain, new.participle
    elif new.participle != new.past and old.past in (old.participle, "got"):
        yield "BEFORE_PARTICIPLE", old.past, new.participle


def inflected(phrase: str, replacement: str) -> Iterator[Pair]:
    """The pair in each form of its verb, which opens the phrase."""
    verbs, other = VERB.match(phrase), VERB.search(replacement)
    if not (verbs and other):
        yield phrase, replacement
        return
    for verb in verbs[1].split("|"):
        for before, old, new in tenses(conjugated(verb, IRREGULAR), conjugated(other[1], IRREGULAR)):
            for word in choices(before):
                said = VERB.sub(old, phrase)
                yield f"{word} {said}", f"{word.strip('^')} {VERB.sub(new, replacement)}"
                if word == "^":
                    # A clause also starts after "and", where the verb has the tense of the one before it.
                    yield f"and {said}", f"and {said.removesuffix('$')}"


def forms(line: str) -> list[Pair]:
    if line.startswith("= "):
        return [(term.lower(), term) for term in line.removeprefix("= ").split("|")]
    phrase, replacement = line.removeprefix("! ").split(" >")
    pairs = [(phrase, replacement)]
    for step in (chosen, personal, counted, inflected):
        pairs = [new for pair in pairs for new in step(*pair)]
    denials = choices("DENIAL") if line.startswith("! ") else []
    pairs += [(f"{denial} {old}", f"{denial} {old.strip('$')}") for old, _ in pairs for denial in denials]
    return [(" ".join(old.split()), " ".join(new.split())) for old, new in pairs]


def rows(style: str) -> list[Pair]:
    """Where two lines give one phrase, the later holds."""
    lines = (FOLDER / f"{style}.txt").read_text(encoding="utf-8").splitlines()
    return list(dict(pair for line in lines if line and not line.startswith("#") for pair in forms(line)).items())
