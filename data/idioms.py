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

# A formal phrase with the word on one side of it, which is empty at the sentence's edge.
Setting = tuple[str, str]


def settings(said: list[str], start: int, end: int) -> list[Setting]:
    phrase = " ".join(said[start:end])
    return [(phrase, f"{''.join(said[:start][-1:])} _"), (phrase, f"_ {''.join(said[end:][:1])}")]


def replaced(pair: Pair) -> Iterator[tuple[Pair, list[Setting]]]:
    """The phrases that a pair replaces, each with its replacement. A contraction beside one is no part of it."""
    casual, formal = (words(re.sub("|".join(IN_FULL), lambda found: IN_FULL[found[0]], side)) for side in pair)
    for kind, a, b, c, d in SequenceMatcher(None, casual, formal, autojunk=False).get_opcodes():
        if kind == "replace" and b - a <= LONGEST:
            yield (" ".join(casual[a:b]), " ".join(formal[c:d])), settings(formal, c, d)


def phrases(sentence: str) -> Iterator[Setting]:
    said = words(sentence)
    for start in range(len(said)):
        for end in range(start + 1, min(start + LONGEST, len(said)) + 1):
            yield from settings(said, start, end)


def free_of(given: list[Pair], formal: list[str], sentences: list[str]) -> list[str]:
    """The `sentences` without a phrase that `given` replaces and `formal` never has, lest it be learned to stay."""
    casual = {phrase for pair in given for (phrase, _), _ in replaced(pair)}
    casual -= {phrase for line in formal for phrase, _ in phrases(line)}
    return [line for line in sentences if casual.isdisjoint(phrase for phrase, _ in phrases(line))]


def pairs(given: list[Pair], sentences: list[str], chance: random.Random) -> list[Pair]:
    """For each phrase that `given` replaces and no formal sentence has, some of `sentences` with it put back.

    It goes only beside a word that it has stood by: "came down with" is "developed" for a cough, and not for a game.
    """
    uses = Counter(word for line in sentences for word in words(line))
    common = {word for word, _ in uses.most_common(COMMONEST)}
    having = defaultdict(list)
    for sentence in sentences:
        for setting in phrases(sentence):
            having[setting].append(sentence)
    formal_phrases = {phrase for phrase, _ in having}
    fitting: defaultdict[Pair, list[str]] = defaultdict(list)
    for change, known in (found for pair in given for found in replaced(pair)):
        fitting[change] += [sentence for setting in known for sentence in having[setting]]
    made = []
    for (casual, formal), found in fitting.items():
        if casual in formal_phrases or common.issuperset(formal.split()):
            continue
        # Where the phrase comes twice, only one place may have the neighbour.
        pattern = re.compile(rf"\b{formal}\b", re.IGNORECASE)
        distinct = [sentence for sentence in dict.fromkeys(found) if len(pattern.findall(sentence)) == 1]
        for sentence in chance.sample(distinct, min(SETTINGS, len(distinct))):
            rough = pattern.sub(casual, sentence)
            made.append((roughen(rough, uses, chance) if chance.random() < 0.5 else rough, sentence))
    return made
