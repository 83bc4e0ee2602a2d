"""Tunes all of a model's weights on prompts and their answers."""

import random

import torch
from llama import MOST_TOKENS, Llama

BATCH = 192
RATE = 8e-5
WARM_UP = 20
# A batch is done in this many passes, each over examples of like length.
PASSES = 2


def learn(model: Llama, lessons: list[tuple[str, str]], chance: random.Random) -> None:
    prompts = model.encode([prompt for prompt, _ in lessons])
    answers = [[*tokens, model.end] for tokens in model.encode([f" {answer}" for _, answer in lessons])]
    examples = [pair for pair in zip(prompts, answers, strict=True) if sum(map(len, pair)) <= MOST_TOKENS * 3 // 4]
    chance.shuffle(examples)
    examples.sort(key=lambda pair: sum(map(len, pair)))
    passes = [examples[start : start + BATCH // PASSES] for start in range(0, len(examples), BATCH // PASSES)]
    chance.shuffle(passes)
    optimizer = torch.optim.AdamW(model.parameters(), betas=(0.9, 0.98), weight_decay=0, fused=True)
    steps, recent = len(passes) // PASSES, 0.0
    for step in range(steps):
        for part in passes[step * PASSES :][:PASSES]:
            loss = model.losses(part).sum() / BATCH
            loss.backward()
            recent += loss.detach()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.param_groups[0]["lr"] = RATE * min((step + 1) / WARM_UP, 1 - step / steps)
        optimizer.step()
        optimizer.zero_grad()
        if step % 100 == 99:
            print(f"step {step + 1} of {steps}: {recent / 100:.2f} nats an answer", flush=True)
            recent = 0.0
