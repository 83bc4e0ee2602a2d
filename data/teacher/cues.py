"""Words for the teacher to write a sentence around. Left to itself, it would keep to the subjects of its seeds."""

import random
import re
from collections import Counter
from collections.abc import Iterable
from difflib import SequenceMatcher

PHRASAL = re.compile(
    r"\b[a-z]{3,} (?:(?:me|you|him|her|it|us|them) )?(?:up|out|off|down|away|over|around|through|back|along|apart)\b"
)
LONGEST_PHRASE = 4


def words(line: str) -> list[str]:
    return re.findall(r"[a-z']+", line.lower())


def replaced(source: str, target: str) -> list[str]:
    """The short runs of words that a pair changes."""
    said = words(source)
    changes = SequenceMatcher(None, said, words(target), autojunk=False).get_opcodes()
    runs = (said[start:end] for kind, start, end, _, _ in changes if kind != "equal")
    return [" ".join(run) for run in runs if 0 < len(run) <= LONGEST_PHRASE]


def within(line: str, chance: random.Random) -> str:
    """The cue from which a seed might have been written."""
    said = words(line) or [""]
    if (phrasal := PHRASAL.search(line.lower())) and chance.random() < 0.7:
        return phrasal[0]
    start = chance.choices(range(len(said)), [len(word) ** 2 + 1 for word in said])[0]
    return " ".join(said[max(0, start - chance.choice((0, 0, 0, 1, 2))) : start + 1])


class Cues:
    """Draws by the fourth root of frequency, so that rare ones come up too."""

    def __init__(self, uses: Iterable[str], least: int) -> None:
        self.counts = {cue: count for cue, count in Counter(uses).items() if count >= least}

    def draw(self, count: int, chance: random.Random) -> list[str]:
        return chance.choices(list(self.counts), [uses**0.25 for uses in self.counts.values()], k=count)
