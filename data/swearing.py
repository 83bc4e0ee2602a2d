"""Makes rude lines of plain ones, as pairs and for a teacher to rewrite. ParaDetox has few on everyday subjects."""

import random
import re

from insults import OTHERS, vary
from verses import Pair, words

RUDE = re.compile(
    r"\b(fuck\w*|shit\w*|ass|assholes?|idiot\w*|stupid|crap\w*|damn\w*|bitch\w*|suck(s|ed)|morons?|dumb|bullshit"
    r"|hell|pissed|jerks?|wtf)\b",
    re.IGNORECASE,
)
# Where a line can take an oath, and the oaths that fit there.
PLACES = {
    r"\b(?:the|this|that|my|your|his|their|these|those) (?=[a-z]{4})(?!(?:would|will|have|they|this|that)\b)": [
        *("fucking ", "fucking ", "damn ", "goddamn ", "fuckin ", "stupid ", "bloody "),
    ],
    r"\b(?:so|too|really|very|never|just) (?=[a-z]{3})": ["fucking ", "damn ", "fuckin "],
    r"^(?:[Ww]hat|[Ww]hy|[Hh]ow|[Ww]ho|[Ww]here) (?=(?:is|are|do|does|did|would|was)\b)": ["the fuck ", "the hell "],
    r"^": ["shit, ", "damn, ", "holy shit, ", "for fuck's sake, ", "listen, idiot, ", "wtf, "],
    r"(?<=[a-z])(?=[.?!]$)": [", you idiot", ", moron", ", asshole", ", dammit", " and shit", ", dumbass"],
}


def sworn(line: str, chance: random.Random) -> str:
    """The line with an oath in it."""
    places = [(found.end(), oaths) for pattern, oaths in PLACES.items() for found in re.finditer(pattern, line)]
    place, oaths = chance.choice(places)
    return line[:place] + chance.choice(oaths) + line[place:]


def pairs(given: list[Pair], chance: random.Random) -> list[Pair]:
    """The pairs with an oath in their sources."""
    return [(sworn(source, chance), target) for source, target in given]


def reworded(lines: list[str], chance: random.Random) -> list[str]:
    """For each listed insult in a line, a copy with another of its kind."""
    return [vary(line, word, chance) for line in lines for word in words(line) if word in OTHERS]


def remarked(line: str) -> str:
    """The line with its last mark taken off or put on, so that a teacher does not skip it as one of the pairs."""
    bare = line.rstrip(" .!")
    return f"{line}." if bare == line else bare
