"""Rewrites of a corpus's sentences, stored as edits so that the corpus itself need not be."""

import hashlib
from pathlib import Path

from verses import Pair


def key(sentence: str) -> str:
    return hashlib.sha256(sentence.encode()).hexdigest()[:10]


def apply(sentence: str, edits: list[str]) -> str:
    """Each edit reads `START END WORDS`: the words that stand in for those from START up to END, counted from 0."""
    words = sentence.split()
    for edit in reversed(edits):
        start, end, *new = edit.split()
        words[int(start) : int(end)] = new
    return " ".join(words)


def pairs(table: Path, sentences: list[str]) -> list[Pair]:
    """A row of the table is a sentence's key and then its edits. Rows for sentences that are not given are skipped."""
    known = {key(sentence): sentence for sentence in sentences}
    rows = (row.split("\t") for row in table.read_text(encoding="utf-8").splitlines())
    return [(known[name], apply(known[name], edits)) for name, *edits in rows if name in known]
