"""Conjugates a table of verbs in modern and in King James grammar, since the Bible has few of today's verbs.

A block of the table has `subjects`, all singular, and `verbs`. An entry is a verb and the rest of its clause.
A `+` marks a verb that doubles its last letter before an ending, and `/` comes before an irregular past.
"""

import random
import re
from dataclasses import dataclass
from pathlib import Path

from opposites import blocks, each
from verses import Pair, capitalized

ADVERBS = 12 * [("", "")] + [("never ", "never "), ("often ", "oft "), ("seldom ", "seldom "), ("still ", "still ")]
JOINS = [(", and ", ", and "), (", but ", ", but "), (" when ", " when "), (" because ", " because "), (" if ", " if ")]
OPENERS = [("I know that ", "I know that "), ("Perhaps ", "Mayhap "), ("I hear that ", "I hear that ")]
# Each modal verb, and its form after "thou".
MODALS = [("can", "canst"), ("will", "wilt"), ("should", "shouldst"), ("may", "mayest"), ("must", "must")]
PLURALS = ("they", "we", "I", "the others", "my parents", "the workers")


@dataclass
class Verb:
    plain: str
    stem: str
    past: str
    rest: Pair

    def third(self) -> Pair:
        """As in "he plans" and "he planneth"."""
        takes_e = re.search(r"(s|x|z|ch|sh|[^aeiou][oy])$", self.plain)
        return (f"{self.stem}es" if takes_e else f"{self.plain}s"), f"{self.stem}eth"

    def second(self) -> Pair:
        """As in "you plan" and "thou plannest"."""
        return self.plain, f"{self.stem}est"


@dataclass
class Kind:
    subjects: list[Pair]
    verbs: list[Verb]


def both(words: str) -> Pair:
    """A phrase without a verb, and the same in the old manner."""
    old = re.sub(r"\byour (?=[aeiou])", "thine ", words).replace("your ", "thy ")
    return words, re.sub(r"\bto (?=the )", "unto ", re.sub(r"\bon (?=the )", "upon ", old))


def verb(entry: str) -> Verb:
    head, rest = entry.split(" ", 1)
    marked, _, past = head.partition("/")
    plain = marked.removesuffix("+")
    stem = plain + plain[-1] if marked != plain else re.sub(r"(?<=[^aeiou])y$", "i", plain).removesuffix("e")
    return Verb(plain, stem, past or f"{stem}ed", both(rest))


def read(path: Path) -> list[Kind]:
    return [
        Kind([both(subject) for subject in block["subjects"].split(", ")], list(map(verb, block["verbs"].split("; "))))
        for block in blocks(path)
    ]


def of_another(kind: Kind, said: Verb, chance: random.Random) -> Pair:
    subject, draw = chance.choice(kind.subjects), chance.random()
    if draw < 0.2 and not subject[0].endswith("one"):
        denial = chance.choice(("doesn't", "does not"))
        return each("{} {} {}", subject, (f"{denial} {said.plain}", f"{said.third()[1]} not"), said.rest)
    clause = each("{} {}{} {}", subject, chance.choice(ADVERBS), said.third(), said.rest)
    also = chance.choice(kind.verbs)
    return each("{} and {} {}", clause, also.third(), also.rest) if draw > 0.75 else clause


def of_you(said: Verb, chance: random.Random) -> Pair:
    forms = [
        *4 * [each("{}{}", chance.choice(ADVERBS), said.second())],
        (said.past, f"didst {said.plain}"),
        (f"don't {said.plain}", f"{said.second()[1]} not"),
        each(f"{{}} {said.plain}", chance.choice(MODALS)),
    ]
    # "You put" is past or present.
    form = chance.choice([form for form in forms if form != (said.plain, f"didst {said.plain}")])
    return each("{} {} {}", ("you", "thou"), form, said.rest)


def sentence(people: Kind, kind: Kind, said: Verb, chance: random.Random) -> Pair:
    """A sentence with the verb. Some have a second clause, which is about `people`."""

    def clause(kind: Kind, said: Verb) -> Pair:
        return of_you(said, chance) if kind is people and chance.random() < 0.45 else of_another(kind, said, chance)

    first, other, draw = clause(kind, said), chance.choice(people.verbs), chance.random()
    if draw < 0.3:
        plural = each(f"{chance.choice(PLURALS)} {other.plain} {{}}", other.rest)
        clauses = chance.sample([first, plural if draw < 0.08 else clause(people, other)], 2)
        new, old = each("{}{}{}.", clauses[0], chance.choice(JOINS), clauses[1])
    elif draw < 0.36:
        new, old = each("{}{}.", chance.choice(OPENERS), first)
    elif draw < 0.41:
        new, old = each(f"{{}} {{}} {said.plain} {{}}?", ("does", "doth"), chance.choice(kind.subjects), said.rest)
    elif draw < 0.45 and kind is people:
        new, old = each("{} {} {}.", (f"don't {said.plain}", f"{said.plain} not"), said.rest, ("today", "this day"))
    else:
        new, old = each("{}.", first)
    return capitalized(new), capitalized(old)


def pairs(kinds: list[Kind], count: int, chance: random.Random) -> list[Pair]:
    """`count` sentences for each verb. The first of the `kinds` has people as its subjects."""
    return [sentence(kinds[0], kind, said, chance) for kind in kinds for said in kind.verbs for _ in range(count)]


def pasts(people: Kind) -> list[Pair]:
    """A sentence in which "you" did each verb, whose past must then give way to its plain form."""
    told = (said for said in people.verbs if said.past != said.plain)
    return [each("{} {}.", (f"You {said.past}", f"Thou didst {said.plain}"), said.rest) for said in told]
