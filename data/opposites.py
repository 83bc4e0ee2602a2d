"""Composes opinions from a table of opposites, so that each rare word of praise or blame is met many times.

A block of the table has `nouns` (a plural ends in `+`), what they can be (`is`), and what a singular one `does`.
Each entry is `negative|positive`.
"""

import random
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from verses import Pair, capitalized, words

DETERMINERS = ("the", "the", "the", "the", "our", "their", "my")
OPENERS = ("honestly, ", "overall, ", "frankly, ", "in my opinion, ", "as usual, ", "this time ", "once again ")
DEGREES = ("very ", "really ", "so ", "quite ", "incredibly ", "pretty ", "always ")


@dataclass
class Topic:
    nouns: list[str]
    qualities: list[Pair]
    deeds: list[Pair]

    def adjectives(self) -> list[Pair]:
        """The qualities that are one word on both sides."""
        return [entry for entry in self.qualities if " " not in "".join(entry)]


def blocks(path: Path) -> list[dict[str, str]]:
    """Each block of a table, as its `name: value` lines."""
    texts = path.read_text(encoding="utf-8").split("\n\n")
    return [dict(line.split(": ", 1) for line in text.splitlines()) for text in texts]


def read(path: Path) -> list[Topic]:
    def entries(text: str, separator: str) -> list[Pair]:
        return [(bad, good) for bad, good in (entry.split("|") for entry in text.split(separator) if entry)]

    fields = blocks(path)
    return [Topic(f["nouns"].split(", "), entries(f["is"], ", "), entries(f.get("does", ""), "; ")) for f in fields]


def each(frame: str, *parts: Pair) -> Pair:
    """The frame filled with the parts' first sides, and with their second ones."""
    return frame.format(*(first for first, _ in parts)), frame.format(*(second for _, second in parts))


def draw_topic(topics: list[Topic], chance: random.Random) -> Topic:
    """Each is as likely as it has entries."""
    return chance.choices(topics, [len(topic.qualities) + len(topic.deeds) for topic in topics])[0]


def subject_of(topic: Topic, chance: random.Random) -> tuple[str, str, bool]:
    """One of the topic's nouns with a determiner, a form of "be" that agrees with it, and whether it is plural."""
    noun = chance.choice(topic.nouns)
    is_plural, noun = noun.endswith("+"), noun.removesuffix("+")
    subject = f"{chance.choice((*DETERMINERS, 'these' if is_plural else 'this'))} {noun}"
    return subject, chance.choice(("are", "were") if is_plural else ("is", "was")), is_plural


def clause(topic: Topic, chance: random.Random) -> Pair:
    """One or two verdicts on one of the topic's nouns."""
    subject, be, is_plural = subject_of(topic, chance)
    first, second = chance.sample(topic.qualities, 2)
    is_twofold = chance.random() < 0.3 and first[0] != second[0] and first[1] != second[1]

    if not is_plural and chance.random() < len(topic.deeds) / (len(topic.deeds) + len(topic.qualities)):
        deed = chance.choice(topic.deeds)
        return each(f"{subject} {be} {{}} and {{}}", first, deed) if is_twofold else each(f"{subject} {{}}", deed)
    if is_twofold:
        return each(f"{subject} {be} {{}} and {{}}", first, second)
    if any(" " in side for side in first):
        return each(f"{subject} {be} {{}}", first)
    frames = (f"{subject} {be} {chance.choice(DEGREES)}{{}}", f"i found {subject} {{}}", f"{subject} seemed {{}}")
    return each(chance.choice((*frames, *4 * [f"{subject} {be} {{}}"])), first)


def pairs(topics: list[Topic], facts: list[str], count: int, chance: random.Random) -> list[Pair]:
    """Sentences of one or two clauses. Some start with one of the `facts`, which stays as it is."""
    told = [fact.removesuffix(".") for fact in facts if fact.startswith(("I ", "We ")) and "," not in fact]

    def sentence() -> Pair:
        topic = draw_topic(topics, chance)
        first, second, draw = clause(topic, chance), clause(topic, chance), chance.random()
        if draw < 0.4 and first[0].split()[1] != second[0].split()[1]:
            bad, good = each(chance.choice(("{} and {}.", "{}, and {}.")), first, second)
        elif draw > 0.93:
            bad, good = each(f"{chance.choice(told)}, and {{}}.", first)
        else:
            bad, good = each(f"{chance.choice(OPENERS) if draw > 0.85 else ''}{{}}.", first)
        return capitalized(bad), capitalized(good)

    return [sentence() for _ in range(count)]


def without_opinion(lines: list[str], opinions: list[Pair]) -> list[str]:
    """The lines that have none of the words which the `opinions` nearly always change."""
    changed: Counter[str] = Counter()
    kept: Counter[str] = Counter()
    for pair in opinions:
        bad, good = (set(words(side)) for side in pair)
        changed.update(bad ^ good)
        kept.update(bad & good)
    telling = {word for word, count in changed.items() if count > 4 * kept[word] + 1}
    return [line for line in lines if telling.isdisjoint(words(line))]
