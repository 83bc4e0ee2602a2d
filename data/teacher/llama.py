"""A Llama with tied embeddings, such as SmolLM2. One forward pass serves both learning and searching."""

import json
from collections.abc import Callable
from pathlib import Path

import torch
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional

DEVICE = "cuda"
MOST_TOKENS = 128
IGNORED = -100
# Each of a layer's weights, and those of the checkpoint that it stacks.
PARTS = {
    "first_norm": ["input_layernorm"],
    "qkv": ["self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"],
    "out": ["self_attn.o_proj"],
    "second_norm": ["post_attention_layernorm"],
    "wide": ["mlp.gate_proj", "mlp.up_proj"],
    "narrow": ["mlp.down_proj"],
}

# Takes a layer's number and its queries, keys and values, each as [..., heads, width].
Attention = Callable[[int, Tensor, Tensor, Tensor], Tensor]


def causal(_: int, *qkv: Tensor) -> Tensor:
    queries, keys, values = (part.transpose(1, 2) for part in qkv)
    keys, values = (part.repeat_interleave(queries.shape[1] // part.shape[1], 1) for part in (keys, values))
    return functional.scaled_dot_product_attention(queries, keys, values, is_causal=True).transpose(1, 2)


def padded(rows: list[list[int]], filler: int) -> Tensor:
    width = max(map(len, rows))
    return torch.tensor([row + [filler] * (width - len(row)) for row in rows], device=DEVICE)


class Llama(torch.nn.Module):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
        weights = load_file(folder / "model.safetensors", device=DEVICE)

        def stacked(*names: str) -> Tensor:
            return torch.nn.Parameter(torch.cat([weights[f"model.{name}.weight"] for name in names]).float())

        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.end, self.epsilon = config["eos_token_id"], config["rms_norm_eps"]
        self.heads, self.key_heads = config["num_attention_heads"], config["num_key_value_heads"]
        self.width = config["hidden_size"] // self.heads
        self.embedding, self.last_norm = stacked("embed_tokens"), stacked("norm")
        self.layers = torch.nn.ModuleList(
            torch.nn.ParameterDict({part: stacked(*(f"layers.{n}.{own}" for own in PARTS[part])) for part in PARTS})
            for n in range(config["num_hidden_layers"])
        )
        speeds = config["rope_theta"] ** -(torch.arange(0, self.width, 2) / self.width)
        angles = torch.outer(torch.arange(MOST_TOKENS), speeds)[:, None].to(DEVICE)
        self.cosines = torch.cat([angles.cos(), angles.cos()], -1).bfloat16()
        self.sines = torch.cat([-angles.sin(), angles.sin()], -1).bfloat16()

    def encode(self, texts: list[str]) -> list[list[int]]:
        return [encoding.ids for encoding in self.tokenizer.encode_batch_fast(texts, add_special_tokens=False)]

    def norm(self, x: Tensor, weight: Tensor) -> Tensor:
        return functional.rms_norm(x, weight.shape, weight, self.epsilon).bfloat16()

    def states(self, tokens: Tensor, places: Tensor, attend: Attention) -> Tensor:
        x, cosines, sines = functional.embedding(tokens, self.embedding), self.cosines[places], self.sines[places]
        for number, layer in enumerate(self.layers):
            qkv = functional.linear(self.norm(x, layer["first_norm"]), layer["qkv"]).unflatten(-1, (-1, self.width))
            both, values = qkv.split([self.heads + self.key_heads, self.key_heads], -2)
            turned = both * cosines + both.roll(self.width // 2, -1) * sines
            queries, keys = turned.split([self.heads, self.key_heads], -2)
            x = x + functional.linear(attend(number, queries, keys, values).flatten(-2), layer["out"])
            gate, up = functional.linear(self.norm(x, layer["second_norm"]), layer["wide"]).chunk(2, -1)
            x = x + functional.linear(functional.silu(gate) * up, layer["narrow"])
        return self.norm(x, self.last_norm)

    def logits(self, states: Tensor) -> Tensor:
        return functional.linear(states, self.embedding)

    def losses(self, examples: list[tuple[list[int], list[int]]]) -> Tensor:
        """For each prompt, the nats of its answer."""
        tokens = padded([prompt + answer[:-1] for prompt, answer in examples], 0)
        labels = padded([[IGNORED] * (len(prompt) - 1) + answer for prompt, answer in examples], IGNORED)
        counted = (labels != IGNORED).nonzero(as_tuple=True)
        with torch.autocast(DEVICE, torch.bfloat16):
            logits = self.logits(self.states(tokens, torch.arange(tokens.shape[1], device=DEVICE), causal)[counted])
            losses = functional.cross_entropy(logits, labels[counted], reduction="none")
        return losses.new_zeros(len(examples)).index_add(0, counted[0], losses)
