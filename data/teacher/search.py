"""Greedy decoding, sampling and a beam that a critic guides, for thousands of prompts at once."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import torch
from critic import Critic
from llama import DEVICE, MOST_TOKENS, Llama, padded
from recall import recall
from torch import Tensor

# A sample is drawn from this many of the likeliest tokens.
SAMPLED = 250
LONGEST_PROMPT = 56
LONGEST_ANSWER = 48


@dataclass(frozen=True)
class Way:
    # About how many tokens an answer and its rivals take, for each token of its prompt.
    cost: float
    beams: int = 1
    # A beam ends when it is this many nats behind the best.
    margin: float = 0.0
    # How many tokens are tried after each beam.
    choices: int = 1
    # What a nat of the critic's counts.
    advice: float = 0.0
    is_sampled: bool = False


class Found(NamedTuple):
    text: str
    log_prob: float
    # The critic's score.
    style: float


class Searcher:
    def __init__(self, model: Llama, memory: int) -> None:
        """`memory` is the bytes for keys and values."""
        self.model, self.used = model, 0
        self.slots = memory // (4 * len(model.layers) * model.key_heads * model.width)
        shape = len(model.layers), self.slots, model.key_heads, model.width
        self.keys, self.values = (torch.empty(shape, dtype=torch.bfloat16, device=DEVICE) for _ in range(2))

    def read(self, tokens: Tensor, pasts: Tensor, places: Tensor) -> Tensor:
        """The states of tokens that take the next free slots."""
        new = slice(self.used, self.used + len(tokens))
        self.used = new.stop

        def attend(layer: int, queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
            self.keys[layer, new], self.values[layer, new] = keys, values
            return recall(queries, self.keys[layer], self.values[layer], pasts, places)

        return self.model.states(tokens, places, attend)

    def begin(self, prompts: list[list[int]]) -> tuple[Tensor, Tensor, Tensor]:
        """Each prompt's last state, its slots and its length."""
        self.used, tokens = 0, padded(prompts, -1)
        lengths = (tokens >= 0).sum(1)
        ends = lengths.cumsum(0)
        pasts = ((ends - lengths)[:, None] + torch.arange(MOST_TOKENS, device=DEVICE)).int()
        rows, places = (tokens >= 0).nonzero(as_tuple=True)
        return self.read(tokens[rows, places], pasts[rows], places.contiguous())[ends - 1], pasts, lengths

    def choices(self, states: Tensor, way: Way) -> tuple[Tensor, Tensor]:
        log_probs = self.model.logits(states).log_softmax(-1, dtype=torch.float32)
        if not way.is_sampled:
            return log_probs.max(-1, keepdim=True) if way.choices == 1 else log_probs.topk(way.choices)
        log_probs, tokens = log_probs.topk(SAMPLED, sorted=False)
        drawn = log_probs.softmax(-1).multinomial(1)
        return log_probs.gather(1, drawn), tokens.gather(1, drawn)

    @torch.no_grad()
    def batch(self, prompts: list[list[int]], way: Way, critic: Critic) -> list[list[Found]]:
        """The answers that end before the slots do."""
        states, pasts, places = self.begin(prompts)
        count, nothing = len(prompts), float("-inf")
        owners, tally = torch.arange(count, device=DEVICE), critic.start(count)
        ranks, so_far = torch.zeros_like(owners), torch.zeros(count, device=DEVICE)
        written, best, ended = owners.new_zeros(count, 0), so_far + nothing, []
        for _ in range(LONGEST_ANSWER):
            log_probs, tokens = self.choices(states, way)
            log_probs, ends = log_probs + so_far[:, None], tokens == self.model.end
            tallies = critic.after(tally, tokens)
            styles = critic.score(tallies, ends)
            scores = so_far.new_full((count, way.beams, way.choices), nothing)
            scores[owners, ranks] = log_probs + way.advice * styles
            rows_of = owners.new_zeros(count, way.beams)
            rows_of[owners, ranks] = torch.arange(len(owners), device=DEVICE)
            scores, picks = scores.flatten(1).topk(way.beams)
            least = torch.maximum(scores[:, 0], best) - way.margin
            owners, ranks = (scores.isfinite() & (scores >= least[:, None])).nonzero(as_tuple=True)
            scores, picks = scores[owners, ranks], picks[owners, ranks]
            rows, columns = rows_of[owners, picks // way.choices], picks % way.choices
            done, going = (mask.nonzero()[:, 0] for mask in (ends[rows, columns], ~ends[rows, columns]))
            last = rows[done], columns[done]
            ended.append((owners[done], written[rows[done]], log_probs[last], styles[last]))
            best.scatter_reduce_(0, owners[done], scores[done], "amax")
            if not 0 < len(going) <= self.slots - self.used:
                break
            owners, ranks, rows, columns = (part[going] for part in (owners, ranks, rows, columns))
            so_far, tokens = log_probs[rows, columns], tokens[rows, columns]
            tally = tuple(part[rows, columns] for part in tallies)
            written, pasts, places = torch.cat([written[rows], tokens[:, None]], 1), pasts[rows], places[rows]
            new = torch.arange(len(rows), device=DEVICE)
            pasts[new, places] = (self.used + new).int()
            states, places = self.read(tokens, pasts, places), places + 1
        found: list[list[Found]] = [[] for _ in prompts]
        for step in ended:
            whose, answers, *figures = (part.tolist() for part in step)
            texts = self.model.tokenizer.decode_batch(answers)
            for owner, text, log_prob, style in zip(whose, texts, *figures, strict=True):
                found[owner].append(Found(" ".join(text.split()), log_prob, style))
        return found

    def batches(self, prompts: list[list[int]], way: Way) -> Iterator[list[int]]:
        """The numbers of the prompts that are not too long. Those of like length end together."""
        batch: list[int] = []
        need = 0.0
        for number in sorted(range(len(prompts)), key=lambda number: len(prompts[number])):
            if len(prompts[number]) > LONGEST_PROMPT:
                break
            batch.append(number)
            need += (1 + way.cost) * len(prompts[number])
            if need > self.slots:
                yield batch
                batch, need = [], 0.0
        if batch:
            yield batch

    def answers(self, prompts: list[str], way: Way, critic: Critic) -> list[list[Found]]:
        encoded = self.model.encode(prompts)
        found: list[list[Found]] = [[] for _ in prompts]
        for numbers in self.batches(encoded, way):
            for number, own in zip(numbers, self.batch([encoded[n] for n in numbers], way, critic), strict=True):
                found[number] = own
        return found
