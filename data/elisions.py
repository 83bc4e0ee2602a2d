"""Writes set phrases toward `modern` for the words that verse shortens: "kill'd", "deny'd", "o'erthrown".

    python3 data/elisions.py WORD_LIST... > modern.elisions.tsv

No pile has these spellings, so the generator keeps or garbles them.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# After "t" and "d" the ending is spoken. After "e" the row would be "we'd".
SILENT_ENDING = re.compile(r"([a-z]*[aeiouy][a-z]*[^detiy]|[a-z]+[aeo]y)ed")
ENDING_OF_Y = re.compile(r"([a-z]+[^aeiou])ied")
OVER = re.compile(r"over([a-z]{3,})")


def shortened(word: str) -> Iterator[str]:
    """The ways that verse writes `word`."""
    if found := SILENT_ENDING.fullmatch(word):
        yield f"{found[1]}'d"
    if found := ENDING_OF_Y.fullmatch(word):
        yield f"{found[1]}y'd"
    if found := OVER.fullmatch(word):
        yield from (f"o'er{rest}" for rest in (found[1], *shortened(found[1])))


def main(lists: list[str]) -> None:
    words = sorted({word for path in lists for word in Path(path).read_text(encoding="utf-8").split()})
    # A table may write no number.
    rows = {short: word for word in words if word != "hundred" for short in shortened(word)}
    print("phrase\treplacement")
    for short, word in rows.items():
        print(f"{short}\t{word}")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(sys.argv[1:])
