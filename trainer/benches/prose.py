"""Print seeded prose for timing `restyle transfer`: prose.py BYTES

Paragraphs are hard-wrapped, no sentence comes twice, and one sentence in twenty is a complaint.
"""

import random
import sys
import textwrap
from collections.abc import Iterator

WHO = ["We", "My sister", "Our neighbours", "The driver", "Two cousins", "Maria", "His uncle"]
DID = ["carried", "moved", "stacked", "painted", "packed", "measured", "folded", "sketched"]
WHAT = ["boxes", "chairs", "maps", "ladders", "letters", "baskets", "lamps", "blankets", "ropes"]
WHERE = ["near the bridge", "behind the station", "beside the river", "in the garden", "by the gate"]
WHEN = ["before lunch", "on Tuesday", "at 7:30", "in the morning", "after the rain", "that evening"]
FOOD = ["soup", "pizza", "coffee", "salad", "bread", "chicken", "rice", "pasta", "steak", "cake"]
FAULT = ["terrible", "awful", "bland", "disgusting", "horrible", "mediocre", "stale", "tasteless"]


def sentences() -> Iterator[str]:
    pick = random.Random(0).choice
    seen: set[str] = set()
    while True:
        place = f"{pick(WHERE)} {pick(WHEN)}"
        if len(seen) % 20 == 19:
            sentence = f"The {pick(FOOD)} {place} was {pick(FAULT)}."
        else:
            things = f"{pick(WHAT)} and the {pick(WHAT)}"
            sentence = f"{pick(WHO)} {pick(DID)} the {things} {place}."
        if sentence not in seen:
            seen.add(sentence)
            yield sentence


def main() -> None:
    left, source = int(sys.argv[1]), sentences()
    if left > 2_000_000:
        sys.exit("there are distinct sentences for 2,000,000 bytes; join copies for more")
    while left > 0:
        paragraph = textwrap.fill(" ".join(next(source) for _ in range(6)), 80)
        left -= sys.stdout.write(paragraph + "\n\n")


if __name__ == "__main__":
    main()
