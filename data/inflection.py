"""The forms of today's English verbs and nouns."""

import re
from typing import NamedTuple

# Words of one syllable that end in one vowel and one consonant, and longer ones that are stressed there.
DOUBLING = re.compile(
    r"(qu|[^aeiou])*[aeiou][^aeiouwxy]|(ad|com|o|per|sub)mit|.*(cur|pel)|(con|de|re)fer|excel|begin|forget|regret"
)


class Forms(NamedTuple):
    plain: str
    third: str
    ongoing: str
    past: str
    participle: str


def plural(word: str) -> str:
    if re.search(r"[^aeiou]y$", word):
        return f"{word[:-1]}ies"
    return word + ("es" if re.search(r"(s|x|z|ch|sh|\b[dg]o)$", word) else "s")


def conjugated(verb: str, irregular: dict[str, str]) -> Forms:
    """`irregular` gives a verb's past, and its participle where that differs."""
    stem = verb + verb[-1] if DOUBLING.fullmatch(verb) else verb
    ongoing = re.sub(r"ie$", "y", re.sub(r"(?<=[^eioy])e$", "", stem)) + "ing"
    regular = re.sub(r"(?<=[^aeiou])y$", "i", stem).removesuffix("e") + "ed"
    pasts = irregular.get(verb, regular).split()
    return Forms(verb, "has" if verb == "have" else plural(verb), ongoing, pasts[0], pasts[-1])
