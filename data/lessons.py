"""What the teacher learns: pairs to imitate, and sentences whose likeness it is to invent."""

import random

from extra import Reader, as_typed
from verses import Pair

# The pairs of each direction.
Tables = dict[tuple[str, str], list[Pair]]

# How many pairs of a direction it reads beside the written ones. Composed ones are all alike, and soon learned.
OTHERS = 3000


def typed(line: str) -> str:
    """A line as people type it. The generator never sees which number a text has, so any will do."""
    return as_typed(line).replace("_num_", "3").replace("$ ", "$")


def pairs(written: Tables, tables: Tables, chance: random.Random) -> str:
    """Rows of two styles and two sentences."""
    rows = []
    for styles, own in written.items():
        others = sorted(set(tables[styles]) - set(own))
        rows += [(*styles, *map(typed, pair)) for pair in own + chance.sample(others, OTHERS)]
    return "".join("\t".join(row) + "\n" for row in rows)


def seeds(train: Reader, own: dict[str, list[Pair]], facts: list[str]) -> str:
    """Rows of a kind and a sentence. `own` has the model-written pairs by their files' prefix."""
    kinds = {
        "forum": train("formality", "informal"),
        "news": train("formality", "formal"),
        "posts": train("paradetox", "neutral")[::12],
        "abuse": train("paradetox", "toxic")[::8],
        "casual": [casual for casual, _ in own["formal"]],
        "rude": [rude for rude, _ in own["civil"]][::2],
        "complaints": [blame for blame, _ in own["sentiment"]][::4],
        "praise": [praise for _, praise in own["sentiment"]][1::4],
        "everyday": [line for line, _ in own["archaic"]][::2],
        "tales": [line for line, _ in own["modern"]] + [line for _, line in own["archaic"]][::2],
        "facts": facts,
    }
    return "".join(f"{kind}\t{line}\n" for kind, text in kinds.items() for line in text)
