"""Puts into a sentence the slips of hasty writing, in grammar and in spelling."""

import random
import re
from collections import Counter

# Each pattern, and what a hasty writer puts in its place.
GRAMMAR = [
    (r"\btheir\b", "there"),
    (r"\b([Tt])here (is|are|was)\b", r"\1heir \2"),
    (r"\b([Tt])hey are\b", r"\1here"),
    (r"\b([Tt])here are\b", r"\1heres"),
    (r"\byour\b", "you're"),
    (r"\bits\b", "it's"),
    (r"\btoo (?=\w)", "to "),
    (r"\bthan\b", "then"),
    (r"\bwhether\b", "weather"),
    (r"\bwhere\b", "were"),
    (r"\blos(e|ing)\b", r"loos\1"),
    (r"\b(use|suppose)d to\b", r"\1 to"),
    (r"\b([Aa])n (?=[aeiou])", r"\1 "),
    (r"\b([a-z]{3,})'s\b", r"\1s"),
    (r"\b([Hh]e|[Ss]he|[Ii]t) does not\b", r"\1 don't"),
    (r"\b([Ww]e|[Tt]hey|[Yy]ou) were\b", r"\1 was"),
    (r"\b([Hh]e|[Ss]he|[Tt]hey|[Yy]ou|[Ww]e) (?:is|are) (?=(not )?[a-z]{2,}ing )", r"\1 "),
    (r"^Does (?=he |she |it )", "Do "),
    (r"^(?:Are|Do|Does) (?=(you|anyone) .*\?$)", ""),
    (r"^The (?=(best|easiest|only|first|last|same|problem) )", ""),
    (r"\b([a-z]{2,}(?<!th))ing\b(?= (to|a|the|for|about|on|with) )", r"\1in"),
    (r"\b([Hh]e|[Ss]he|[Ii]t) (like|want|need|love|seem|work|mean|make|take|help|know|say|look|sound)s\b", r"\1 \2"),
    (r"\b([Hh]e|[Ss]he|[Ii]t) has\b", r"\1 have"),
    (r"\b(should|could|would|must) have (?=\w+(ed|en)\b)", r"\1 of "),
    (r"\b(want|need|going|trying) to (?=[a-z]+ )", r"\1 "),
    (r"(?<=\b(?:is|to|in) )(?:a|the) (?=[a-z]+\b(?!-))(?=.{0,16}$)", ""),
    (r"^((?:My )?\w+) and I\b", r"Me and \1"),
    (r"\bknow\b", "no"),
    (r"\bthrough\b", "threw"),
    (r"\baffect", "effect"),
    (r"\bwere\b(?= \w+ing)", "we're"),
    (r", (?=but |so |and |or |because )", "... "),
]
SPELLING = [
    ("ie", "ei"),
    ("ei", "ie"),
    (r"([b-z])\1", r"\1"),
    (r"(?<=[aeiou])([cflmnprst])(?=[aeiou])", r"\1\1"),
    ("ely$", "ly"),
    ("ely$", "ley"),
    ("ally$", "ly"),
    ("ful$", "full"),
    (r"en(?=(t|ce)s?$)", "an"),
    (r"an(?=(t|ce)s?$)", "en"),
    ("ible$", "able"),
    (r"(?<=\w{3})e(?=[^aeiou]\w{2})", ""),
    (r"(?<=\w{3})[eio](?=[^aeiou]\w)", "a"),
    (r"(?<=\w{3})[ai](?=[^aeiou]\w)", "e"),
    (r"(?<=\w{3})\w(?=\w{2})", ""),
    (r"(?<=\w{2})(\w)(\w)(?=\w)", r"\2\1"),
    (r"([aeo])(?=[^aeiou]*$)", r"\1\1\1\1"),
]
# A shorter word, misspelled, too often could be another. A rarer one is seen too seldom to be learned.
SHORTEST = 6
FEWEST_USES = 4


def garble(sentence: str, chance: random.Random) -> str:
    for pattern, slip in GRAMMAR:
        if chance.random() < 0.2:
            sentence = re.sub(pattern, slip, sentence, count=1)
    return sentence


def misspell(sentence: str, uses: Counter[str], chance: random.Random) -> str:
    """Misspells one common word, if it has one, but never as another word that `uses` counts."""
    words = [word for word in re.findall(rf"\b[a-z]{{{SHORTEST},}}\b", sentence) if uses[word] >= FEWEST_USES]
    if not words:
        return sentence
    word = chance.choices(words, [len(word) - SHORTEST + 1 for word in words])[0]
    slips = [
        word[: found.start()] + found.expand(slip) + word[found.end() :]
        for pattern, slip in SPELLING
        if (places := list(re.finditer(pattern, word))) and (found := chance.choice(places))
    ]
    slips = [slip for slip in slips if slip not in uses]
    return re.sub(rf"\b{word}\b", chance.choice(slips), sentence, count=1) if slips else sentence
