"""Tunes a language model on the written pairs, and has it invent and rewrite sentences for `restyle train --answers`.

    python3 data/teacher/teach.py PACK PAIRS TEACHER READER

PACK is writing or sentiment. PAIRS is the output of prepare.py, and gains PACK.jsonl. TEACHER and READER are the
folders of two SmolLM2 models; the reader judges fluency. It needs PyTorch, Triton and a large GPU.
"""

import json
import random
import sys
from collections import defaultdict
from pathlib import Path

import cues
import torch
from critic import Critic
from learn import learn
from llama import Llama
from search import Found, Searcher, Way

ROUNDS = 7
# For each direction and round: how many lines of the pile, of other text, and of each kind of seed's likeness.
PLAN = {
    ("informal", "formal"): {"other": 9000, "forum": 19_000, "casual": 15_000, "posts": 2000, "news": 2000},
    ("negative", "positive"): {"pile": 11_000, "other": 2500, "complaints": 7000, "facts": 1200, "news": 800},
    ("positive", "negative"): {"pile": 7000, "other": 1500, "praise": 5000, "facts": 800, "news": 600},
    ("toxic", "civil"): {"other": 3000, "abuse": 4000, "rude": 5000, "facts": 500},
    ("modern", "archaic"): {"other": 1200, "everyday": 2500, "facts": 800},
    ("archaic", "modern"): {"other": 800, "tales": 1500},
}
OPINIONS = ("negative", "positive")
PACKS = {
    "sentiment": [styles for styles in PLAN if styles[0] in OPINIONS],
    "writing": [styles for styles in PLAN if styles[0] not in OPINIONS],
}
SEEDS_LEARNED = 2200
INVENTING = Way(cost=2.6, is_sampled=True)
GREEDY = Way(cost=1.0)
NARROW = Way(cost=3.0, beams=4, margin=2.5, choices=4)
GUIDED = Way(cost=8.0, beams=8, margin=8.0, choices=24, advice=2.0)
# With less from the critic, a sentence of the pile is searched again.
WHOLE = -1.0
# What a nat of the reader's counts, beyond its usual loss for as many tokens.
FLUENCY = 0.3
USUAL_LOSS = 4.0
READ_AT_ONCE = 1000
# The share of the GPU's memory for keys and values.
MEMORY = 0.52


def lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").splitlines()


def to_rewrite(source: str, styles: tuple[str, str]) -> str:
    return f"{styles[0]}: {source}\n{styles[1]}:"


def to_invent(kind: str, cue: str) -> str:
    return f'{kind} with "{cue}":'


@torch.no_grad()
def fluencies(reader: Llama, texts: set[str]) -> dict[str, float]:
    order, scores = sorted(texts, key=len), []
    for start in range(0, len(order), READ_AT_ONCE):
        answers = reader.encode([text[:1].upper() + text[1:] or "." for text in order[start : start + READ_AT_ONCE]])
        losses = reader.losses([([0], answer) for answer in answers]).tolist()
        scores += [USUAL_LOSS * len(answer) - loss for answer, loss in zip(answers, losses, strict=True)]
    return dict(zip(order, scores, strict=True))


class Teacher:
    def __init__(self, pairs: Path, directions: list[tuple[str, str]], model: Llama, reader: Llama) -> None:
        self.chance, self.reader = random.Random(0), reader.bfloat16()
        self.texts = {
            (style, kind): lines(pairs / name)
            for (style, _), counts in PLAN.items()
            for kind, name in (("pile", f"pile.{style}.txt"), ("other", f"{style}.txt"))
            if kind in counts
        }
        for text in self.texts.values():
            self.chance.shuffle(text)
        rows = (row.split("\t") for row in lines(pairs / "lessons.tsv"))
        written = [row for row in rows if (row[0], row[1]) in directions]
        lessons = [(to_rewrite(source, (start, end)), target) for start, end, source, target in written]
        seeds = defaultdict(list)
        for kind, seed in (row.split("\t") for row in lines(pairs / "kinds.tsv")):
            if any(kind in PLAN[styles] for styles in directions):
                seeds[kind].append(seed)
        for kind, own in seeds.items():
            some = self.chance.sample(own, min(len(own), SEEDS_LEARNED))
            lessons += [(to_invent(kind, cues.within(seed, self.chance)), seed) for seed in some]
        prose = [line.lower() for text in self.texts.values() for line in text]
        self.words = cues.Cues((word for line in prose for word in cues.words(line) if len(word) > 3), 4)
        self.phrasal = cues.Cues((phrase for line in prose for phrase in cues.PHRASAL.findall(line)), 2)
        changed: dict[str, list[str]] = defaultdict(list)
        for start, _, source, target in written:
            changed[start] += cues.replaced(source, target)
        self.changed = {style: cues.Cues(phrases, 1) for style, phrases in changed.items()}
        brightening = Critic.fit(model, *(self.texts[style, "pile"] for style in OPINIONS))
        self.critics = defaultdict(lambda: brightening, negative=brightening.opposite())
        learn(model, lessons, self.chance)
        model.bfloat16()
        torch.cuda.empty_cache()
        self.searcher = Searcher(model, int(MEMORY * torch.cuda.mem_get_info()[1]))

    def invent(self, style: str, kind: str, count: int) -> list[str]:
        """The prompts for sentences of a kind. Those of a style are written around what its pairs change, too."""
        changed = self.words if kind in ("facts", "news") else self.changed[style]
        shares = ((self.words, 0.5), (changed, 0.35), (self.phrasal, 0.15))
        return [to_invent(kind, cue) for own, share in shares for cue in own.draw(int(share * count), self.chance)]

    def rewrites(self, sources: list[str], styles: tuple[str, str], is_pile: bool) -> list[list[tuple[str, float]]]:
        prompts, critic = [to_rewrite(source, styles) for source in sources], self.critics[styles[1]]
        found = self.searcher.answers(prompts, NARROW if is_pile else GREEDY, critic)
        if not is_pile:
            return [[(text, round(log_prob, 2)) for text, log_prob, _ in own] for own in found]
        hard = [number for number, own in enumerate(found) if all(answer.style < WHOLE for answer in own)]
        for number, more in zip(hard, self.searcher.answers([prompts[n] for n in hard], GUIDED, critic), strict=True):
            found[number] += more
        fluency = fluencies(self.reader, {answer.text for own in found for answer in own})

        def scored(own: list[Found]) -> list[tuple[str, float]]:
            return list({text: round(log_prob + FLUENCY * fluency[text], 2) for text, log_prob, _ in own}.items())

        return list(map(scored, found))

    def answers(self, styles: tuple[str, str], turn: int) -> str:
        """One round's rows for a direction."""
        given: dict[str, list[str]] = defaultdict(list)
        prompts = []
        for kind, count in PLAN[styles].items():
            if (styles[0], kind) in self.texts:
                given[kind] = self.texts[styles[0], kind][turn * count :][:count]
            else:
                prompts += self.invent(styles[0], kind, count)
        found = self.searcher.answers(prompts, INVENTING, self.critics[styles[1]])
        invented = list(dict.fromkeys(answer.text for own in found for answer in own))
        rows = []
        for sources, is_pile in ((given["pile"], True), (given["other"] + invented, False)):
            head = {"from": styles[0], "to": styles[1], "is_typed": True, "is_extra": not is_pile}
            answered = zip(sources, self.rewrites(sources, styles, is_pile), strict=True)
            rows += [head | {"source": source, "rewrites": rewrites} for source, rewrites in answered if rewrites]
        return "".join(f"{json.dumps(row)}\n" for row in rows)


def main(pack: str, pairs: Path, model: Path, reader: Path) -> None:
    torch.manual_seed(0)
    teacher = Teacher(pairs, PACKS[pack], Llama(model), Llama(reader))
    with (pairs / f"{pack}.jsonl").open("w", encoding="utf-8") as answers:
        for turn in range(ROUNDS):
            answers.writelines(teacher.answers(styles, turn) for styles in PACKS[pack])
            print(f"round {turn + 1} of {ROUNDS}", flush=True)


if __name__ == "__main__":
    if len(sys.argv) != 5 or sys.argv[1] not in PACKS:
        sys.exit(__doc__)
    main(sys.argv[1], *map(Path, sys.argv[2:]))
