"""Everyday sentences whose verbs mean what they say: one can "turn down" a radio as well as an offer.

A generator that has met a verb mostly in idioms guesses at one wherever it stands.
A line of the table is `verb/past/participle: the rest of a clause; another`. The participle may be left to the past.
"""

import random
from pathlib import Path

from verses import Pair, capitalized

SUBJECTS = ("I", "I", "I", "we", "we", "he", "she", "they", "my sister", "the driver", "our neighbor", "somebody")
PRONOUNS = ("I", "I", "we", "he", "she", "they", "you")
TIMES = (*12 * [""], " yesterday", " this morning", " again", " last night", " earlier", " on Friday")
FRAMES = (
    *8 * ["{subject} {past} {rest}{time}."],
    "please {plain} {rest}.",
    "do not {plain} {rest}.",
    "did you {plain} {rest}{time}?",
    "can you {plain} {rest}?",
    "{subject} did not {plain} {rest}.",
    "{subject} had to {plain} {rest}.",
    "we are going to {plain} {rest}.",
    "I will {plain} {rest}.",
    "I have {done} {rest}.",
)
# What "'d" stands for follows from the verb's form. Each frame is the casual one with that written out.
SHORTENED = (
    ("{who}'d {done} {rest}.", "had"),
    ("{who}'d already {done} {rest}.", "had"),
    ("I wish {who}'d {done} {rest}.", "had"),
    ("if {who}'d {done} {rest}, it would have been different.", "had"),
    ("{who}'d {plain} {rest} if necessary.", "would"),
    ("{who}'d never {plain} {rest}.", "would"),
)

# A verb's forms and the rest of its clause, by their names in the frames.
Clause = dict[str, str]


def read(path: Path) -> list[Clause]:
    clauses = []
    for line in path.read_text(encoding="utf-8").splitlines():
        head, rests = line.split(": ")
        forms = head.split("/")
        clauses += [
            {"plain": forms[0], "past": forms[1], "done": forms[-1], "rest": rest} for rest in rests.split("; ")
        ]
    return clauses


def filled(frame: str, clause: Clause, chance: random.Random) -> str:
    subject, who, time = (chance.choice(words) for words in (SUBJECTS, PRONOUNS, TIMES))
    return capitalized(frame.format(subject=subject, who=who, time=time, **clause))


def sentences(clauses: list[Clause], count: int, chance: random.Random) -> list[str]:
    """`count` formal sentences for each clause."""
    return [filled(chance.choice(FRAMES), clause, chance) for clause in clauses for _ in range(count)]


def shortened(clauses: list[Clause], chance: random.Random) -> list[Pair]:
    """A sentence with "'d" for each clause whose verb shows what that stands for, and the same written out."""
    made = []
    for clause in clauses:
        if clause["plain"] != clause["done"]:
            frame, word = chance.choice(SHORTENED)
            casual = filled(frame, clause, chance)
            made.append((chance.choice((casual, casual.lower()[:-1])), casual.replace("'d", f" {word}")))
    return made
