"""Has a language model score the fluency of a pack's own rewrites, for `restyle prefer`.

    python3 data/teacher/reread.py ANSWERS OUT

ANSWERS is a run's answers.jsonl. It needs PyTorch and transformers, and no GPU.
"""

import json
import re
import sys
from pathlib import Path
from typing import Any

from reader import Reader

# A rewrite that the generator puts this many nats behind its likeliest is not read.
MARGIN = 6.5
# What a nat of the reader's counts against one of the generator's.
WEIGHT = 0.7
# The reader is forgiven this many nats a word. By the token, it would favour rare words, whose later tokens are free.
USUAL_LOSS = 5.0
ROWS_AT_ONCE = 4000

Row = dict[str, Any]


def prose(words: str) -> str:
    """Normalized words as a sentence in print."""
    text = re.sub(r" ([.,!?:;])", r"\1", words.replace("<num>", "two").replace("<name>", "Sam"))
    return re.sub(r"^\w|\bi\b", lambda letter: letter[0].upper(), text) or "."


def rivals(row: Row) -> list[str]:
    """The rewrites worth reading, likeliest first. Other text that the generator leaves as it is has none."""
    rewrites = row["rewrites"]
    if not rewrites or row["is_extra"] and rewrites[0][0] == row["source"]:
        return []
    return [words for words, log_prob in rewrites if words != row["source"] and log_prob >= rewrites[0][1] - MARGIN]


def scored(words: str, log_prob: float) -> tuple[str, float]:
    return words, round(WEIGHT * (log_prob + USUAL_LOSS * len(words.split())), 2)


def main(answers: Path, out: Path) -> None:
    rows = map(json.loads, answers.read_text(encoding="utf-8").splitlines())
    contests = [(row, own) for row in rows if len(own := rivals(row)) > 1]
    reader = Reader()
    with out.open("w", encoding="utf-8") as file:
        for start in range(0, len(contests), ROWS_AT_ONCE):
            some = contests[start : start + ROWS_AT_ONCE]
            log_probs = reader.log_probs([list(map(prose, own)) for _, own in some])
            for (row, own), theirs in zip(some, log_probs, strict=True):
                print(json.dumps(row | {"rewrites": list(map(scored, own, theirs))}), file=file)
            print(f"{start + len(some)} of {len(contests)} sentences", flush=True)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
