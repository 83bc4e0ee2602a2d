"""Writes the pairs that the shipped packs learn from, and what their teacher needs.

    python3 data/prepare.py CORPORA OUT

CORPORA holds the folders yelp, amazon, reframing, paradetox, formality and bible. Only their training splits are read.
"""

import random
import re
import sys
from pathlib import Path

import denials
import detox
import edits
import emphasis
import extra
import idioms
import insults
import lessons
import literal
import opposites
import phrases
import roughen
import swearing
import verbs
import verses
from lessons import Tables
from verses import Pair

OWN = Path(__file__).parent / "pairs"
# The project's own pairs are cleaner than a corpus's and nearer to what users type, so they count this many times.
OWN_WEIGHT = 3
# Pairs for what the teachers get wrong count this many times more, to outweigh their answers.
CORRECTION_WEIGHT = 9
# Enough to use each entry of the table of opposites about a dozen times.
COMPOSED = 7000
# How many sentences deny a word of that table, for each of blame and praise.
DENIED = 2400
# How many put such a word more strongly by a negation.
EMPHASIZED = 1600
# How many sentences are given an oath for each of civil and formal to take out.
SWORN = 2500
# How many sentences are made for each entry of the table of verbs.
PER_VERB = 10
# And for each clause of the table of literal ones.
PER_CLAUSE = 9
MIXED = re.compile(r"\b(but|though|although|however|yet|except|only)\b")


def lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").splitlines()


def table(path: Path) -> list[Pair]:
    rows = (line.split("\t") for line in lines(path)[1:])
    return [(source, target) for source, target in rows]


def own(prefix: str) -> list[Pair]:
    return [pair for path in sorted(OWN.glob(f"{prefix}-*.tsv")) for pair in table(path)]


def staying(sentences: list[str]) -> list[Pair]:
    return [(sentence, sentence) for sentence in sentences]


def is_polished(sentence: str) -> bool:
    """Whether it is one short sentence with no contraction, quotation or aside."""
    is_plain = re.fullmatch(r"[A-Z]([\w ,-]|'s )+[.?]", sentence) and not only_looks_casual(sentence)
    return bool(is_plain) and len(sentence.split()) <= 28


def is_careful(sentence: str) -> bool:
    """Whether a sentence that was not written as a formal one can pass for one. A fragment cannot."""
    return bool(roughen.OPENING.match(sentence)) and is_polished(sentence) and not roughen.LAX.search(sentence)


def only_looks_casual(sentence: str) -> bool:
    """Whether a formal sentence has a contraction or no last mark, as quotations and headings do."""
    return bool(re.search(r"n't|'(re|ll|ve|m|d)\b|\b(it|that|there|he)'s|[^.?!\")]$", sentence, re.IGNORECASE))


def changing(pattern: re.Pattern[str], pairs: list[Pair]) -> list[Pair]:
    """The pairs that change a source which has the pattern."""
    return [(source, target) for source, target in pairs if pattern.search(source) and source != target]


def held(pairs: list[Pair]) -> list[Pair]:
    """Each distinct source, to be left as it is toward its own style."""
    return staying(list(dict.fromkeys(source for source, _ in pairs)))


def backward(pairs: list[Pair]) -> list[Pair]:
    """The rewrites as sources, so that real text is what is learned. A real line of mixed opinion is no target."""
    return [(rewrite, real) for real, rewrite in pairs if real != rewrite and not MIXED.search(real)]


def sentiment_tables(train: extra.Reader, neutral: list[str], lookalikes: list[str]) -> Tables:
    opinions = own("sentiment") + staying(neutral)
    brightened, darkened = (
        edits.pairs(OWN / f"yelp-{style}.edits", train("yelp", style)) for style in ("negative", "positive")
    )
    doubted = CORRECTION_WEIGHT * edits.pairs(OWN / "yelp-doubted.edits", train("yelp", "negative"))
    topics = opposites.read(OWN / "opposites.txt")
    composed = opposites.pairs(topics, neutral + lookalikes, COMPOSED, random.Random(0))
    unblamed, unpraised = (denials.pairs(topics, side, DENIED, random.Random(side)) for side in (0, 1))
    denied = changing(denials.NEGATION, darkened + [pair[::-1] for pair in own("sentiment")])
    complaints = changing(denials.NEGATION, brightened)
    still_praise = held(unblamed)[::2] + held([pair for pair in denied if not MIXED.search(pair[0])])
    still_blame = held(unpraised) + held(complaints)[::2]
    emphatic = emphasis.pairs(topics, EMPHASIZED, random.Random(0)) + OWN_WEIGHT * table(OWN / "sentiment-emphasis.tsv")
    # Praise that stays has taught the generator to spare a negation, so complaints with one count more.
    negated = unpraised + complaints + OWN_WEIGHT * changing(emphasis.EMPHATIC, brightened)
    toward_positive = 3 * brightened + backward(darkened) + opinions + composed + emphatic + negated + still_praise
    turned = [pair[::-1] for pair in opinions + composed[::2] + emphatic[::2]]
    toward_negative = darkened + turned + unblamed + denied + still_blame
    news = opposites.without_opinion(train("formality", "formal"), opinions + composed + 2 * staying(lookalikes))
    plain = staying(news + OWN_WEIGHT * lookalikes)
    return {
        ("negative", "positive"): toward_positive + doubted + plain,
        ("positive", "negative"): toward_negative + plain[::3],
    }


def sentiment_drills(facts: list[str]) -> Tables:
    """Only set phrases are drilled. A plain opinion has many right opposites, and to learn one by heart is no gain."""
    phrases = [pair for kind in ("sayings", "denials", "emphasis") for pair in table(OWN / f"sentiment-{kind}.tsv")]
    turned = [pair[::-1] for pair in phrases]
    return {
        ("negative", "positive"): phrases + held(turned) + staying(facts),
        ("positive", "negative"): turned + held(phrases) + staying(facts[::3]),
    }


def literally(prose: list[str]) -> list[Pair]:
    """Pairs toward formal in which words keep their plain sense. `prose` tells what is a word."""
    clauses, chance = literal.read(OWN / "literal.txt"), random.Random(0)
    meant = literal.sentences(clauses, PER_CLAUSE, chance)
    casual = roughen.pairs(meant[::2], prose, chance) + literal.shortened(clauses, chance)
    typed = [(chance.choice((line, line.lower()[:-1])), line) for line in meant[1::2]]
    return casual + typed + 2 * OWN_WEIGHT * table(OWN / "formal-senses.tsv")


def sentiment_lessons(train: extra.Reader, facts: list[str]) -> Tables:
    complaints, praise = train("yelp", "negative"), train("yelp", "positive")
    brightened = [
        pair for kind in ("negative", "doubted") for pair in edits.pairs(OWN / f"yelp-{kind}.edits", complaints)
    ]
    darkened = edits.pairs(OWN / "yelp-positive.edits", praise)
    return {
        ("negative", "positive"): brightened + own("sentiment") + staying(facts),
        ("positive", "negative"): darkened + [pair[::-1] for pair in own("sentiment")[::2]] + staying(facts[::2]),
    }


def seeds(train: extra.Reader, plain: list[str]) -> str:
    """The rows of a style, a kind and a sentence that invent.py imitates."""
    kinds = {
        ("informal", "forum"): train("formality", "informal"),
        ("informal", "own"): [casual for casual, _ in own("formal")],
        ("informal", "posts"): train("paradetox", "neutral")[::3],
        ("toxic", "posts"): train("paradetox", "toxic")[::2],
        ("toxic", "own"): [rude for rude, _ in own("civil")],
        ("negative", "own"): [blame for blame, _ in own("sentiment")],
        ("positive", "own"): [praise for _, praise in own("sentiment")],
        ("modern", "own"): [line for line, _ in own("archaic")] + plain,
    }
    return "".join(f"{style}\t{kind}\t{line}\n" for (style, kind), text in kinds.items() for line in text)


def write_table(path: Path, rows: list[Pair]) -> None:
    path.write_text("".join(f"{source}\t{target}\n" for source, target in rows), encoding="utf-8")


def write(tables: Tables, out: Path, ending: str) -> None:
    for styles, pairs in tables.items():
        write_table(out / f"{styles[1]}{ending}", [styles, *pairs])


def main(corpora: Path, out: Path) -> None:
    def train(corpus: str, style: str) -> list[str]:
        return lines(corpora / corpus / f"train.{style}.txt")

    chance = random.Random(0)
    neutral = lines(OWN / "neutral.txt")
    lookalikes = lines(OWN / "neutral-lookalikes.txt")
    unchanged = staying(neutral)
    toxic = train("paradetox", "toxic")
    civilized = own("civil") + edits.pairs(OWN / "paradetox-toxic.edits", toxic)
    detoxified = detox.pairs(list(zip(toxic, train("paradetox", "neutral"), strict=True)), civilized)
    # To drop these oaths, as one drops most, reverses the meaning.
    reversing = 2 * OWN_WEIGHT * table(OWN / "civil-senses.tsv")
    varied = insults.varied(civilized + detoxified, chance)
    formal = train("formality", "formal")
    formalized = (
        own("formal")
        + edits.pairs(OWN / "formality-informal.edits", train("formality", "informal"))
        + edits.pairs(OWN / "paradetox-neutral.edits", train("paradetox", "neutral"))
    )
    everyday = lookalikes + [line for pair in own("sentiment") for line in pair] + [line for line, _ in own("archaic")]
    rewrites = [rewrite for _, rewrite in formalized]
    careful = idioms.free_of(formalized, formal + rewrites, list(filter(is_careful, everyday)))
    polished = list(dict.fromkeys(filter(is_polished, formal + neutral + rewrites + careful)))
    roughened = roughen.pairs(polished, formal, chance)
    formal_enough = staying(list(filter(only_looks_casual, formal)))
    idiomatic = idioms.pairs(formalized, polished, chance)
    # What civil takes out has no place in formal either.
    in_formal = dict(formalized + staying([line for _, line in own("civil") if is_careful(line)]))
    rude = [(line, in_formal[civil]) for line, civil in civilized + detoxified if civil in in_formal]
    rude += swearing.pairs(chance.sample(formalized, SWORN), chance)
    prose = chance.sample(polished, SWORN)
    calm = swearing.pairs(staying(prose), chance) + staying(prose[::3])
    unidiomatic = literally(formal + polished)
    composed = roughened + idiomatic + unidiomatic + rude
    scripture = verses.pairs(train("bible", "web"), train("bible", "kjv"))
    kinds = verbs.read(OWN / "verbs.txt")
    conjugated = verbs.pairs(kinds, PER_VERB, random.Random(0))
    aged = scripture + conjugated + OWN_WEIGHT * own("archaic")
    tables = sentiment_tables(train, neutral, lookalikes) | {
        ("toxic", "civil"): detoxified + OWN_WEIGHT * civilized + reversing + varied + calm + unchanged,
        ("informal", "formal"): composed + OWN_WEIGHT * (formalized + formal_enough),
        ("modern", "archaic"): aged,
        # The Bible has none of the old words in these pairs, so they count double.
        ("archaic", "modern"): [pair[::-1] for pair in aged] + 2 * OWN_WEIGHT * own("modern"),
    }
    drills = sentiment_drills(neutral + lookalikes) | {
        ("toxic", "civil"): own("civil"),
        # Literal phrases are drilled beside the idioms, or the generator would see an idiom everywhere.
        ("informal", "formal"): own("formal") + unidiomatic[::2],
        ("modern", "archaic"): own("archaic") + verbs.pasts(kinds[0]),
        ("archaic", "modern"): own("modern"),
    }
    out.mkdir(parents=True, exist_ok=True)
    write(tables, out, ".tsv")
    write(drills, out, ".drill.tsv")
    for style in ("archaic", "civil", "formal", "modern", "negative", "positive"):
        write_table(out / f"{style}.phrases.tsv", [("phrase", "replacement"), *phrases.rows(style)])
    for style, text in extra.texts(train, chance).items():
        (out / f"{style}.txt").write_text("".join(f"{line}\n" for line in text), encoding="utf-8")
    for style in ("negative", "positive"):
        pile = "".join(f"{lessons.typed(line)}\n" for line in dict.fromkeys(train("yelp", style)))
        (out / f"pile.{style}.txt").write_text(pile, encoding="utf-8")
    written = sentiment_lessons(train, neutral + lookalikes) | {
        ("toxic", "civil"): civilized + unchanged[::2],
        # Real posts are few, and the nearest to what it will be asked, so it reads them twice.
        ("informal", "formal"): formalized + formalized[len(own("formal")) :],
        ("modern", "archaic"): own("archaic"),
        ("archaic", "modern"): own("modern") + [pair[::-1] for pair in own("archaic")[::2]],
    }
    (out / "lessons.tsv").write_text(lessons.pairs(written, tables, chance), encoding="utf-8")
    by_prefix = {prefix: own(prefix) for prefix in ("formal", "civil", "sentiment", "archaic", "modern")}
    (out / "seeds.tsv").write_text(seeds(train, neutral + lookalikes), encoding="utf-8")
    (out / "kinds.tsv").write_text(lessons.seeds(train, by_prefix, neutral + lookalikes), encoding="utf-8")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]))
