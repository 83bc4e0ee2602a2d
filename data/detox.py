"""Picks from ParaDetox the rewrites that take out the offence and nothing else."""

from verses import Pair, changes


def pairs(corpus: list[Pair], own: list[Pair]) -> list[Pair]:
    """The rows of `corpus` whose every change is one that `own` makes too. A line that `own` rewrites is left to it.

    About half of the others paraphrase, misspell, or leave a hole in the sentence.
    """
    known = {change for pair in own for change in changes(pair)}
    rewritten = {source for source, _ in own}

    def is_kept(pair: Pair) -> bool:
        made = set(changes(pair))
        return pair[0] not in rewritten and bool(made) and made <= known

    return list(filter(is_kept, corpus))
