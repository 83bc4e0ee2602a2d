"""A classifier of tokens and their pairs, which judges a sentence and each of its clauses while they are written."""

import torch
from llama import DEVICE, Llama
from torch import Tensor
from torch.nn import functional

BUCKETS = 1 << 22
STEPS = 150
RATE = 0.15
DECAY = 3e-7
# Log-odds for the target style beyond these earn and lose nothing more: for a sentence, and for a clause.
OF_SENTENCE = (-3.0, 2.0)
OF_CLAUSE = (-4.0, -0.5)
PARTING = [",", ";", " and", " but"]

# The last token; a sum of weights and its count, for the sentence and for its open clause; and what other clauses lost.
Tally = tuple[Tensor, ...]


def strength(total: Tensor, count: Tensor) -> Tensor:
    """Log-odds. A word counts for less in a longer text."""
    return total * count.clamp(min=2).rsqrt()


def bucket(last: Tensor, tokens: Tensor) -> Tensor:
    return ((last + 1) * 1_000_003 + tokens * 7919) % BUCKETS


class Critic:
    def __init__(self, weights: Tensor, parting: Tensor) -> None:
        self.weights, self.parting = weights, parting

    @classmethod
    def fit(cls, model: Llama, source: list[str], target: list[str]) -> "Critic":
        """Toward the style of `target`."""
        size = min(len(source), len(target))
        lines = model.encode([f" {line}" for line in source[:size] + target[:size]])
        tokens = torch.tensor([token for line in lines for token in line], device=DEVICE)
        last = torch.tensor([token for line in lines for token in [0, *line[:-1]]], device=DEVICE)
        counts = torch.tensor([len(line) for line in lines], device=DEVICE)
        owners, pairs = torch.repeat_interleave(counts), bucket(last, tokens)
        labels = (torch.arange(2 * size, device=DEVICE) >= size).float()
        weights = torch.zeros(BUCKETS, device=DEVICE, requires_grad=True)
        optimizer = torch.optim.Adam([weights], RATE, weight_decay=DECAY)
        for _ in range(STEPS):
            own = weights.index_select(0, tokens) + weights.index_select(0, pairs)
            totals = torch.zeros_like(labels).index_add(0, owners, own)
            functional.binary_cross_entropy_with_logits(strength(totals, counts.float()), labels).backward()
            optimizer.step()
            optimizer.zero_grad()
        return cls(weights.detach(), torch.tensor([ids[0] for ids in model.encode(PARTING)], device=DEVICE))

    def opposite(self) -> "Critic":
        return Critic(-self.weights, self.parting)

    def start(self, rows: int) -> Tally:
        return torch.zeros(rows, dtype=torch.long, device=DEVICE), *torch.zeros(5, rows, device=DEVICE)

    def after(self, tally: Tally, tokens: Tensor) -> Tally:
        """Each row of `tokens` has the choices for one row of `tally`."""
        last, total, count, clause, length, lost = (part[:, None].expand_as(tokens) for part in tally)
        weight = self.weights[tokens] + self.weights[bucket(last, tokens)]
        parts = torch.isin(tokens, self.parting)
        lost = lost + parts * self.shortfall(clause, length)
        return tokens, total + weight, count + 1, ~parts * (clause + weight), ~parts * (length + 1), lost

    def shortfall(self, clause: Tensor, length: Tensor) -> Tensor:
        return strength(clause, length).clamp(*OF_CLAUSE) - OF_CLAUSE[1]

    def score(self, tally: Tally, has_ended: Tensor) -> Tensor:
        """0 for a sentence that is all in the style, and else less. An unfinished one may yet turn."""
        _, total, count, clause, length, lost = tally
        whole = strength(total, count).clamp(*OF_SENTENCE) - OF_SENTENCE[1]
        return torch.where(has_ended, whole, whole / 2) + lost + self.shortfall(clause, length)
