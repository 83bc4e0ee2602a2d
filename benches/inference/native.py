"""Times restyle and CTranslate2 by turns, and prints one line of JSON. `cargo xtask bench native` runs it.

usage: native.py SUBJECT PACK EIGHT_BIT_PACK PEER_MODEL STOCK_PEER_MODEL
"""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

import ctranslate2
from measure import Timings, by_turns, sentences

BATCH, LIMIT = 32, 48
# With fewer equal outputs than this, the engines are not doing the same work.
LEAST_AGREEMENT = 0.75
# Stock t5-small is slow, so it and the product get one sentence in this many.
STOCK_STRIDE = 3
Tokens = list[int]


class Subject:
    """restyle in a process of its own; see shared/benches/subject.rs. Its times include the pipe."""

    def __init__(self, program: str, role: str, pack: str) -> None:
        self.process = subprocess.Popen([program, role, pack], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def ask(self, task: Any) -> Any:
        assert self.process.stdin and self.process.stdout
        print(json.dumps(task), file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())

    def greedy(self, sources: list[Tokens], drafted: bool = True, threads: int = 1) -> list[Tokens]:
        return self.ask({"greedy": {"sources": sources, "limit": LIMIT, "drafted": drafted, "threads": threads}})


class Peer:
    """CTranslate2 with `workers` threads on a share of the batch each, or with `threads` on all of it."""

    def __init__(self, folder: str, workers: int = 1, threads: int = 1) -> None:
        self.translator = ctranslate2.Translator(
            folder, compute_type="int8", inter_threads=workers, intra_threads=threads
        )
        self.workers = workers
        self.pieces: list[str] = json.loads((Path(folder) / "shared_vocabulary.json").read_text(encoding="utf-8"))
        self.ids = {piece: token for token, piece in enumerate(self.pieces)}

    def greedy(self, sources: list[Tokens], least: int = 0, most: int = LIMIT) -> list[Tokens]:
        results = self.translator.translate_batch(
            [[self.pieces[token] for token in source] for source in sources],
            max_batch_size=-(-len(sources) // self.workers),
            beam_size=1,
            min_decoding_length=least,
            max_decoding_length=most,
            return_end_token=True,
        )
        return [[self.ids[piece] for piece in result.hypotheses[0]] for result in results]


def agreement(ours: Timings, theirs: Timings) -> float:
    pairs = [pair for a, b in zip(ours.outputs, theirs.outputs, strict=True) for pair in zip(a, b, strict=True)]
    share = sum(a == b for a, b in pairs) / len(pairs)
    if share < LEAST_AGREEMENT:
        sys.exit(f"only {share:.0%} of the outputs agree")
    return share


def singly(engine: Subject, model: str, sources: list[Tokens]) -> dict[str, Any]:
    engines: dict[str, Any] = {
        "restyle": engine.greedy,
        "restyle_undrafted": lambda one: engine.greedy(one, drafted=False),
        "ctranslate2": Peer(model).greedy,
    }
    timings = by_turns(engines, [[source] for source in sources])
    ours, undrafted, theirs = timings.values()
    if ours.outputs != undrafted.outputs:
        sys.exit("a draft changed an output")
    report = {name: timing.summary() for name, timing in timings.items()}
    return {"ratio": theirs.total() / ours.total(), "threads": 1, "agreement": agreement(ours, theirs), **report}


def in_batches(engine: Subject, model: str, sources: list[Tokens], threads: int) -> dict[str, Any]:
    """The peer is tried with both of its ways to use threads, and the faster counts."""
    wrapped = sources + sources[: -len(sources) % BATCH]
    batches = [wrapped[first : first + BATCH] for first in range(0, len(wrapped), BATCH)] * 2
    engines: dict[str, Any] = {"restyle": lambda batch: engine.greedy(batch, threads=threads)}
    for split in {(threads, 1), (1, threads)}:
        engines[str(split)] = Peer(model, *split).greedy
    ours, *peers = by_turns(engines, batches, turn=1).values()
    theirs = min(peers, key=Timings.total)
    return {
        "ratio": theirs.total() / ours.total(),
        "threads": threads,
        "agreement": agreement(ours, theirs),
        "restyle": ours.summary(),
        "ctranslate2": theirs.summary(),
    }


def as_shipped(product: Subject, stock_model: str) -> dict[str, Any]:
    """Stock t5-small cannot rewrite, so it is made to write as many tokens as it reads."""
    stock, lines = Peer(stock_model), sentences()[::STOCK_STRIDE]
    sources = json.loads((Path(stock_model) / "sources.json").read_text())[::STOCK_STRIDE]
    engines: dict[str, Any] = {
        "restyle": lambda i: product.ask({"rewrite": {"to": lines[i][0], "text": lines[i][1], "remember": False}}),
        "stock": lambda i: stock.greedy([sources[i]], least=len(sources[i]), most=len(sources[i])),
    }
    ours, theirs = by_turns(engines, range(len(lines))).values()
    return {
        "ratio": theirs.total() / ours.total(),
        "rewritten": sum(output != text for output, (_, text) in zip(ours.outputs, lines, strict=True)) / len(lines),
        "restyle": ours.summary(),
        "ctranslate2_t5_small": theirs.summary(),
    }


def against_peak(engine: Subject) -> dict[str, Any]:
    def giga_rate(timings: Timings) -> float:
        return (timings.outputs[0]["products"] or 0) / min(timings.milliseconds) / 1e6

    engines: dict[str, Any] = {"kernel": lambda _: engine.ask("kernel"), "peak": lambda _: engine.ask("peak")}
    kernel, peak = by_turns(engines, range(5), turn=1).values()
    return {
        "name": kernel.outputs[0]["name"],
        "giga_products_a_second": giga_rate(kernel),
        "share_of_peak": giga_rate(kernel) / giga_rate(peak) if giga_rate(peak) else None,
    }


def main() -> None:
    program, pack, eight_bit_pack, model, stock_model = sys.argv[1:]
    product, engine = Subject(program, "product", pack), Subject(program, "engine", eight_bit_pack)
    sources = [product.ask({"tokenize": {"to": to, "text": text}}) for to, text in sentences()]
    single = singly(engine, model, sources)
    batch = in_batches(engine, model, sources, os.cpu_count() or 1)
    report = {
        "vs_ctranslate2": min(single["ratio"], batch["ratio"]),
        "ctranslate2": ctranslate2.__version__,
        "mean_source_tokens": sum(map(len, sources)) / len(sources),
        "single": single,
        "batch": batch,
        "product": as_shipped(product, stock_model),
        "kernel": against_peak(engine),
    }
    print(json.dumps(report))


if __name__ == "__main__":
    main()
