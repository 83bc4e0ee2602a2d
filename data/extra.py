"""Picks text on other subjects for a teacher to rewrite. Nothing here is a pair."""

import random
import re
from collections import Counter
from collections.abc import Callable

from roughen import roughen
from swearing import RUDE, remarked, reworded, sworn
from verses import words

# Gives the training lines of a corpus and style.
Reader = Callable[[str, str], list[str]]


def product_reviews(lines: list[str]) -> list[str]:
    """Amazon's lines with their apostrophes back, and without those whose numbers it has hidden."""
    clitic = re.compile(r"(?<=n) (?=t\b)|(?<=\w) (?=(s|m|d|re|ve|ll)\b)")
    return [clitic.sub("'", line) for line in lines if "num_" not in line]


def as_typed(line: str) -> str:
    """A tokenized review without the spaces before its marks and clitics."""
    return re.sub(r" (n't|'\w+|[.,!?:;])", r"\1", line)


def texts(train: Reader, chance: random.Random) -> dict[str, list[str]]:
    """By the style to rewrite from."""

    def some(lines: list[str], count: int) -> list[str]:
        return chance.sample(lines, min(count, len(lines)))

    complaints, praise = (product_reviews(train("amazon", style)) for style in ("negative", "positive"))
    tweets, reframed = train("reframing", "negative"), train("reframing", "reframed")
    toxic, polite = train("paradetox", "toxic"), train("paradetox", "neutral")
    prose = train("formality", "formal") + train("formality", "informal")
    dining = train("yelp", "negative") + train("yelp", "positive")
    reviews = [as_typed(line) for line in some(dining, 50_000) + some(complaints + praise, 55_000)]
    chance.shuffle(reviews)

    uses = Counter(word for line in reviews + reframed + prose for word in words(line))
    whole = [line for line in reviews[65_000:] + reframed if line.endswith((".", "?"))]
    roughened = [roughen(line, uses, chance) for line in whole]
    rude = [as_typed(line) for line in dining + complaints + praise + tweets + prose if RUDE.search(line)]
    rude += toxic + [remarked(line) for line in toxic] + some(reworded(toxic, chance), 6000)
    rude += [sworn(line, chance) for line in some(reviews, 3000) + some(polite + prose, 5000)]
    everyday = some(reframed, 4000) + some(polite + prose, 6000) + some(reviews, 4000)
    return {
        "negative": some(complaints, 45_000) + some(tweets, 3000) + prose,
        "positive": some(praise, 30_000) + some(reframed, 2000) + prose,
        "informal": reviews[:65_000] + roughened + tweets + reframed + toxic + polite + prose,
        "toxic": rude + some(polite, 2500) + some(prose, 1500),
        "modern": some(train("bible", "web"), 10_000) + everyday,
        "archaic": some(train("bible", "kjv"), 12_000),
    }
