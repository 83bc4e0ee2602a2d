"""Opinions that a negation makes stronger: "never seen such a dull film" is blame, and "nothing but kind" praise.

They look like the denials of `denials.py`, and a generator that has met only those leaves them alone.
"""

import random
import re

from opposites import Topic, draw_topic, each, subject_of
from verses import Pair

EMPHATIC = re.compile(
    r"(n't|\bnot|\bnever)\b.* (such|so|more|less|worse|better|how)\b"
    r"|\b(nothing (but|short)|not only|not to mention|no wonder|n't stand)\b"
)

FRAMES = (
    "i have never {met} such {a} {word} {noun}",
    "i've never {met} {a} {noun} this {word}",
    "i have never {met} {a} {noun} as {word} as this",
    "i've never {met} {a} more {word} {noun}",
    "we have never {met} {a} more {word} {noun}",
    "never have i {met} such {a} {word} {noun}",
    "{subject} {have} never been so {word}",
    "{subject} couldn't be more {word}",
    "{subject} could not have been more {word}",
    "{subject} {have} been nothing but {word}",
    "{subject} {be} nothing short of {word}",
    "i can't believe how {word} {subject} {be}",
    "i can't tell you how {word} {subject} {be}",
    "not to mention {subject} {be} {word}",
    "{subject} {be} without a doubt {word}",
    "{subject} {be} not only {word} but {other}",
)
COMPARISONS = (
    "i have never {met} {a} {word} {noun}",
    "i've never {met} {a} {word} {noun}",
    "{subject} couldn't be {word}",
)
MET = ("seen", "had", "come across", "known")


def finished(words: str) -> str:
    sentence = re.sub(r"\ba (?=[aeio]|un)", "an ", words).capitalize()
    return f"{sentence.replace(' i ', ' I ')}."


def pair(topic: Topic, chance: random.Random) -> Pair:
    subject, be, is_plural = subject_of(topic, chance)
    word, other = chance.sample(topic.adjectives(), 2)
    is_compared = chance.random() < 0.12
    frame = chance.choice(COMPARISONS if is_compared else FRAMES).replace("{a} ", "" if is_plural else "a ")
    filled = frame.format(
        subject=subject,
        noun=subject.split(" ", 1)[1],
        be=be,
        have="have" if is_plural else "has",
        met=chance.choice(MET),
        word="{0}",
        other="{1}",
    )
    blame, praise = each(filled, ("worse", "better") if is_compared else word, other)
    return finished(blame), finished(praise)


def pairs(topics: list[Topic], count: int, chance: random.Random) -> list[Pair]:
    """Emphatic blame, each with the same praise."""
    return [pair(draw_topic(topics, chance), chance) for _ in range(count)]
