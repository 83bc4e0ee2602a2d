"""Sets the pairs' casual phrases in other sentences, so that a generator learns an idiom and not its sentence."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from difflib import SequenceMatcher

from roughen import roughen
from verses import Pair, words

LONGEST = 5
# A formal phrase needs a word outside this many of the commonest, or it says too little of where its idiom fits.
COMMONEST = 150
SETTINGS = 4
IN_FULL = {"n't": " not", "'m": " am", "'re": " are", "'ll": " will", "'ve": " have", "'s": " is"}


def replaced(pair: Pair) -> Iterator[Pair]:
    """The phrases that a pair replaces, each with its replacement. A contraction beside one is no part of it."""
    casual, formal = (words(re.sub("|".join(IN_FULL), lambda found: IN_FULL[found[0]], side)) for side in pair)
    for kind, a, b, c, d in SequenceMatcher(None, casual, formal, autojunk=False).get_opcodes():
        if kind == "replace" and b - a <= LONGEST:
            yield " ".join(casual[a:b]), " ".join(formal[c:d])


def phrases(sentence: str) -> set[str]:
    said = words(sentence)
    return {" ".join(said[start : start + length]) for start in range(len(said)) for length in range(1, LONGEST + 1)}


def pairs(given: list[Pair], sentences: list[str], chance: random.Random) -> list[Pair]:
    """For each phrase that `given` replaces and no formal sentence has, some of `sentences` with it put back."""
    uses = Counter(word for line in sentences for word in words(line))
    common = {word for word, _ in uses.most_common(COMMONEST)}
    having = defaultdict(list)
    for sentence in sentences:
        for phrase in phrases(sentence):
            having[phrase].append(sentence)
    made = []
    for casual, formal in dict.fromkeys(change for pair in given for change in replaced(pair)):
        if having[casual] or common.issuperset(formal.split()):
            continue
        for sentence in chance.sample(having[formal], min(SETTINGS, len(having[formal]))):
            rough = re.sub(rf"\b{formal}\b", casual, sentence, count=1, flags=re.IGNORECASE)
            made.append((roughen(rough, uses, chance) if chance.random() < 0.5 else rough, sentence))
    return made
