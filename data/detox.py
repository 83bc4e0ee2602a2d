"""Picks from ParaDetox the rewrites that take out the offence and nothing else."""

from collections import Counter

from verses import Pair, changes, words

LONGEST_INSULT = 4
# How many times more often than their rewrites the toxic lines have a word that offends.
OFFENSIVE = 4


def pairs(corpus: list[Pair], own: list[Pair]) -> list[Pair]:
    """The rows of `corpus` whose every change puts something in an insult's place, or is one that `own` makes.

    The others paraphrase, or leave a hole in the sentence. A line that `own` rewrites is left to it.
    """
    toxic, civil = (Counter(word for pair in corpus for word in words(pair[side])) for side in (0, 1))
    known = {change for pair in own for change in changes(pair)}
    rewritten = {source for source, _ in own}

    def is_sound(change: Pair) -> bool:
        old, new = (side.split() for side in change)
        offends = any(toxic[word] > OFFENSIVE * max(civil[word], 1) for word in old)
        return change in known or (offends and bool(new) and len(old) <= LONGEST_INSULT)

    def is_kept(pair: Pair) -> bool:
        made = list(changes(pair))
        return pair[0] not in rewritten and bool(made) and all(map(is_sound, made))

    return list(filter(is_kept, corpus))
