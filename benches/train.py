"""PyTorch's side of the training benchmark: does the job in the file given and prints a measurement.

trainer/benches/train/job.rs describes both.
"""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
import transformers

Batch = list[dict[str, list[int]]]
PAD, IGNORED = 0, -100


def padded(batch: Batch, side: str, filler: int, device: str) -> Any:
    longest = max(len(example[side]) for example in batch)
    return torch.tensor([e[side] + [filler] * (longest - len(e[side])) for e in batch], device=device)


def autocast(device: str) -> Any:
    return torch.autocast(device, torch.bfloat16, enabled=device == "cuda")


def trainer(model: Any, work: dict[str, Any], device: str) -> Callable[[Batch], Any]:
    model.train()
    optimizer = torch.optim.AdamW(model.parameters(), lr=work["rate"], weight_decay=0.01, fused=True)

    def step(batch: Batch) -> Any:
        ids, labels = padded(batch, "source", PAD, device), padded(batch, "target", IGNORED, device)
        with autocast(device):
            loss = model(input_ids=ids, attention_mask=ids != PAD, labels=labels, use_cache=False).loss
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0, foreach=True)
        optimizer.step()
        optimizer.zero_grad()
        return loss.detach()

    return step


def sampler(model: Any, work: dict[str, Any], device: str) -> Callable[[Batch], Any]:
    def sample(batch: Batch) -> Any:
        ids = padded(batch, "source", PAD, device)
        with torch.inference_mode(), autocast(device):
            drawn = model.generate(
                input_ids=ids,
                attention_mask=ids != PAD,
                do_sample=True,
                top_k=0,
                num_return_sequences=work["samples"],
                max_new_tokens=ids.shape[1] + work["extra"],
            )
        return (drawn != PAD).sum() / len(drawn)

    return sample


def peak_mb() -> float:
    status = Path("/proc/self/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e6


def main() -> None:
    job = json.loads(Path(sys.argv[1]).read_text())
    work, device = job["work"], "cuda" if job["cuda"] else "cpu"
    torch.set_num_threads(job["threads"])
    torch.manual_seed(0)
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    model = transformers.T5ForConditionalGeneration.from_pretrained(job["model"]).to(device)
    run = (trainer if work["kind"] == "train" else sampler)(model, work, device)

    # Reading a result waits for the GPU.
    warm_up, timed = work["batches"][: job["warm_up"]], work["batches"][job["warm_up"] :]
    float(sum(map(run, warm_up)))
    start = time.perf_counter()
    check = float(sum(map(run, timed))) / len(timed)
    items = work.get("samples", 1) * sum(map(len, timed))
    print(json.dumps({"per_second": items / (time.perf_counter() - start), "peak_mb": peak_mb(), "check": check}))


if __name__ == "__main__":
    main()
