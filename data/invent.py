"""Has GPT-2 write more sentences like those in `seeds.tsv`, for the teachers to rewrite.

    python3 data/invent.py PAIRS [MODEL]

PAIRS is the output of prepare.py, and gains `STYLE.invented.txt`. It needs PyTorch, transformers and a GPU's speed.
"""

import random
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

import torch
import transformers

# How many sentences to sample for each style and kind of seed.
COUNTS = {
    ("informal", "forum"): 75_000,
    ("informal", "own"): 75_000,
    ("informal", "posts"): 15_000,
    ("toxic", "posts"): 25_000,
    ("toxic", "own"): 25_000,
    ("negative", "own"): 40_000,
    ("positive", "own"): 25_000,
    ("modern", "own"): 8000,
}
# Few, so that it keeps the words that the seeds lack.
EPOCHS = 2
RATE = 1e-4
BATCH = 128
SAMPLED_AT_ONCE = 5000
MOST_TOKENS = 32
TOP_K = 300
IGNORED = -100
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"


def prompt(style: str, kind: str) -> str:
    return f"{style} {kind}:"


def learn(model: Any, examples: list[list[int]]) -> None:
    chance = random.Random(0)
    order = [example for _ in range(EPOCHS) for example in chance.sample(examples, len(examples))]
    optimizer = torch.optim.AdamW(model.train().parameters(), lr=RATE, fused=True)
    for start in range(0, len(order), BATCH):
        batch = [torch.tensor(example) for example in order[start : start + BATCH]]
        labels = torch.nn.utils.rnn.pad_sequence(batch, batch_first=True, padding_value=IGNORED).to(DEVICE)
        with torch.autocast(DEVICE, torch.bfloat16, enabled=DEVICE == "cuda"):
            loss = model(input_ids=labels.clamp(min=0), labels=labels).loss
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.param_groups[0]["lr"] = RATE * (1 - start / len(order))
        optimizer.step()
        optimizer.zero_grad()


def sample(model: Any, tokenizer: Any, opening: str, count: int) -> list[str]:
    """At most `count` sentences: those that end in time."""
    end, sentences = tokenizer.eos_token_id, []
    for start in range(0, count, SAMPLED_AT_ONCE):
        ids = torch.tensor([tokenizer.encode(opening)] * min(SAMPLED_AT_ONCE, count - start), device=DEVICE)
        rows = model.generate(
            ids,
            attention_mask=torch.ones_like(ids),
            do_sample=True,
            top_k=TOP_K,
            max_new_tokens=MOST_TOKENS,
            pad_token_id=end,
        )
        ended = [row[: row.index(end)] for row in rows[:, ids.shape[1] :].tolist() if end in row]
        sentences += [" ".join(text.split()) for text in tokenizer.backend_tokenizer.decode_batch(ended)]
    return sentences


def main(pairs: Path, name: str = "openai-community/gpt2") -> None:
    torch.manual_seed(0)
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    model = transformers.AutoModelForCausalLM.from_pretrained(name).to(DEVICE)
    seeds = [row.split("\t") for row in (pairs / "seeds.tsv").read_text(encoding="utf-8").splitlines()]
    examples = tokenizer([f"{prompt(style, kind)} {line}{tokenizer.eos_token}" for style, kind, line in seeds])
    learn(model, [example for example in examples.input_ids if len(example) <= MOST_TOKENS])
    model.eval().to(torch.bfloat16 if DEVICE == "cuda" else torch.float32)
    texts: dict[str, list[str]] = defaultdict(list)
    for (style, kind), count in COUNTS.items():
        texts[style] += sample(model, tokenizer, prompt(style, kind), count)
    for style, text in texts.items():
        (pairs / f"{style}.invented.txt").write_text("".join(f"{line}\n" for line in text), encoding="utf-8")


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(Path(sys.argv[1]), *sys.argv[2:])
