"""Opinions that deny their opposite: "never bland" is praise, and "rarely fresh" a complaint.

A generator that has mostly seen "not" in complaints takes it out wherever it stands, and so makes blame of such praise.
"""

import random
import re

from opposites import Topic, draw_topic, each, subject_of
from verses import Pair

NEGATION = re.compile(r"n't\b|\b(not|never|no|nothing|none|nobody|without|rarely|seldom|hardly)\b", re.IGNORECASE)

# A denial of a word, and the same with the word affirmed.
PLAIN = (
    ("{subject} {be} not {word}", "{subject} {be} {word}"),
    ("{subject} {be}n't {word}", "{subject} {be} {word}"),
    ("{subject} {be}n't {word} at all", "{subject} {be} really {word}"),
    ("{subject} {be} not at all {word}", "{subject} {be} very {word}"),
    ("{subject} {be} never {word}", "{subject} {be} always {word}"),
    ("{subject} {be} rarely {word}", "{subject} {be} usually {word}"),
    ("{subject} {be} seldom {word}", "{subject} {be} often {word}"),
    ("{subject} {be} hardly ever {word}", "{subject} {be} nearly always {word}"),
    ("i have never found {subject} {word}", "i have always found {subject} {word}"),
    ("{subject} didn't seem {word}", "{subject} seemed {word}"),
    ("{subject} {be} not very {word}", "{subject} {be} very {word}"),
    ("nothing about {subject} was {word}", "everything about {subject} was {word}"),
)
# What joins a word to the denial of a second one.
LINKS = (" and not ", " and never ", ", not ", " and not at all ", " without being ")
HAVING = (
    ("have never had", "have always had"),
    ("have never had", "have often had"),
    ("never get", "always get"),
    ("rarely have", "usually have"),
    ("seldom get", "often get"),
    ("haven't had", "have had"),
    ("didn't have", "had"),
)
VERDICTS = (*3 * [("bad", "good")], ("poor", "great"), ("negative", "positive"), ("terrible", "wonderful"))
OCCASIONS = ("experience", "experience", "time", "day", "meal", "result", "night", "deal", "visit", "week", "drink")
AUXILIARY = re.compile(r"(is|was|has|had|keeps|kept|still|always|will|can|could|only|just|barely)\b")


def of_quality(topic: Topic, side: int, chance: random.Random) -> Pair:
    subject, be, _ = subject_of(topic, chance)
    entries = topic.adjectives()
    first, second = chance.choice(entries), chance.choice(entries)
    denied, affirmed = chance.choice(PLAIN)
    if set(first).isdisjoint(second) and chance.random() < 0.3:
        denied = f"{{subject}} {{be}} {first[1 - side]}{chance.choice(LINKS)}{{word}}"
        affirmed = f"{{subject}} {{be}} {first[side]} and {{word}}"
    parts = {"subject": subject, "be": be, "word": second[side]}
    return denied.format(**parts), affirmed.format(**parts)


def of_occasion(topic: Topic, side: int, chance: random.Random) -> Pair:
    subject, *_ = subject_of(topic, chance)
    place = chance.choice(("here", "there", "from them", "with them", f"with {subject}", f"with {subject}"))
    rest = f"a {chance.choice(VERDICTS)[side]} {chance.choice(OCCASIONS)} {place}"
    return each(f"{chance.choice(('i', 'we'))} {{}} {rest}", chance.choice(HAVING))


def of_deed(topic: Topic, side: int, chance: random.Random) -> Pair:
    subject, _, is_plural = subject_of(topic, chance)
    deeds = [deed[side] for deed in topic.deeds if not NEGATION.search(deed[side]) and not AUXILIARY.match(deed[side])]
    if is_plural or not deeds:
        return of_quality(topic, side, chance)
    return each(f"{subject} {{}}{chance.choice(deeds)}", chance.choice((("never ", ""), ("rarely ", "often "))))


def pairs(topics: list[Topic], side: int, count: int, chance: random.Random) -> list[Pair]:
    """Sentences that deny the table's `side`, 0 for blame and 1 for praise, each with one that affirms it."""
    kinds = chance.choices((of_quality, of_occasion, of_deed), (4, 1, 1), k=count)
    made = (kind(draw_topic(topics, chance), side, chance) for kind in kinds)
    return [(f"{denied.capitalize()}.", f"{affirmed.capitalize()}.") for denied, affirmed in made]
