"""How likely a language model finds sentences. Those that open alike share the work on their opening."""

from dataclasses import dataclass

import torch
import transformers

MODEL = "HuggingFaceTB/SmolLM2-135M"
BATCH = 24

Tokens = tuple[int, ...]


@dataclass
class Tree:
    """The tokens of a few sentences, with each opening once."""

    sentences: list[Tokens]
    # The row of the last token of each opening.
    rows: dict[Tokens, int]

    @classmethod
    def of(cls, sentences: list[Tokens]) -> "Tree":
        openings = dict.fromkeys(tokens[:end] for tokens in sentences for end in range(1, len(tokens)))
        return cls(sentences, {opening: row for row, opening in enumerate(openings)})

    def path(self, tokens: Tokens) -> list[int]:
        return [self.rows[tokens[: end + 1]] for end in range(len(tokens))]


class Reader:
    def __init__(self) -> None:
        self.tokenizer = transformers.AutoTokenizer.from_pretrained(MODEL)
        self.model = transformers.AutoModelForCausalLM.from_pretrained(MODEL, dtype=torch.bfloat16).eval()

    @torch.no_grad()
    def read(self, trees: list[Tree]) -> list[list[float]]:
        width = max(len(tree.rows) for tree in trees)
        tokens, places = torch.zeros(2, len(trees), width, dtype=torch.long)
        sees = torch.eye(width, dtype=torch.bool).repeat(len(trees), 1, 1, 1)
        for number, tree in enumerate(trees):
            for sentence in tree.sentences:
                path = torch.tensor(tree.path(sentence[:-1]))
                tokens[number, path], places[number, path] = torch.tensor(sentence[:-1]), torch.arange(len(path))
                sees[number, 0, path[:, None], path] = torch.ones(len(path), len(path), dtype=torch.bool).tril()
        states = self.model.base_model(tokens, attention_mask=sees, position_ids=places).last_hidden_state
        scores = []
        for tree, own in zip(trees, states, strict=True):
            log_probs = self.model.lm_head(own[: len(tree.rows)]).log_softmax(-1, dtype=torch.float32)
            chosen = (log_probs[tree.path(sentence[:-1]), list(sentence[1:])] for sentence in tree.sentences)
            scores.append([each.sum().item() for each in chosen])
        return scores

    def log_probs(self, groups: list[list[str]]) -> list[list[float]]:
        """For each sentence of each group."""
        start = self.tokenizer.bos_token_id
        trees = [Tree.of([(start, *tokens) for tokens in self.tokenizer(group).input_ids]) for group in groups]
        order = sorted(range(len(trees)), key=lambda number: len(trees[number].rows))
        scores: dict[int, list[float]] = {}
        for first in range(0, len(order), BATCH):
            numbers = order[first : first + BATCH]
            scores.update(zip(numbers, self.read([trees[number] for number in numbers]), strict=True))
        return [scores[number] for number in range(len(trees))]
