"""The benchmark's sentences, and timing by turns."""

import statistics
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

# An engine takes this many sentences in a turn, so that it meets its own weights in the cache, as it would in use.
TURN = 10


def sentences() -> list[tuple[str, str]]:
    """Each sentence after the style to rewrite it in."""
    lines = Path(__file__).with_name("sentences.tsv").read_text(encoding="utf-8").splitlines()
    return [(to, text) for to, text in (line.split("\t") for line in lines)]


@dataclass
class Timings:
    milliseconds: list[float] = field(default_factory=list)
    outputs: list[Any] = field(default_factory=list)

    def total(self) -> float:
        return sum(self.milliseconds)

    def summary(self) -> dict[str, float]:
        return {
            "mean_ms": statistics.mean(self.milliseconds),
            "median_ms": statistics.median(self.milliseconds),
            "p95_ms": statistics.quantiles(self.milliseconds, n=20)[-1],
        }


def by_turns(engines: dict[str, Callable[[Any], Any]], items: Sequence[Any], turn: int = TURN) -> dict[str, Timings]:
    """Times each engine on each item, after one call to warm it up."""
    timings = {name: Timings() for name in engines}
    for engine in engines.values():
        engine(items[0])
    for first in range(0, len(items), turn):
        for name, engine in engines.items():
            for item in items[first : first + turn]:
                start = time.perf_counter()
                output = engine(item)
                timings[name].milliseconds.append(1000 * (time.perf_counter() - start))
                timings[name].outputs.append(output)
    return timings
