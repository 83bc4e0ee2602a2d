"""Attention over keys and values anywhere in one store, so that beams share their past and nothing is padded."""

import torch
import triton
import triton.language as tl
from torch import Tensor


@triton.jit
def kernel(
    out: tl.tensor,
    queries: tl.tensor,
    keys: tl.tensor,
    values: tl.tensor,
    pasts: tl.tensor,
    places: tl.tensor,
    longest: tl.constexpr,
    heads: tl.constexpr,
    key_heads: tl.constexpr,
    width: tl.constexpr,
    scale: tl.constexpr,
) -> None:
    own, across = tl.program_id(0), tl.arange(0, width)
    row, key_head = own // heads, own % heads // (heads // key_heads)
    query = tl.load(queries + own * width + across).to(tl.float32) * scale
    length = tl.load(places + row).to(tl.int32) + 1
    peak, total, blend = tl.full([1], -1e9, tl.float32), tl.zeros([1], tl.float32), tl.zeros([width], tl.float32)
    for start in range(0, length, 16):
        along = start + tl.arange(0, 16)
        seen = along < length
        slots = tl.load(pasts + row * longest + along, seen, 0)
        where = (slots[:, None] * key_heads + key_head) * width + across[None, :]
        key = tl.load(keys + where, seen[:, None], 0.0).to(tl.float32)
        value = tl.load(values + where, seen[:, None], 0.0).to(tl.float32)
        scores = tl.where(seen, tl.sum(key * query[None, :], 1), -1e9)
        higher = tl.maximum(peak, tl.max(scores, 0))
        shares, kept = tl.exp(scores - higher), tl.exp(peak - higher)
        total = total * kept + tl.sum(shares, 0)
        blend = blend * kept + tl.sum(shares[:, None] * value, 0)
        peak = higher
    tl.store(out + own * width + across, (blend / total).to(out.dtype.element_ty))


def recall(queries: Tensor, keys: Tensor, values: Tensor, pasts: Tensor, places: Tensor) -> Tensor:
    """Each row of `queries` attends to the slots that its row of `pasts` names, up to and with its place."""
    queries = queries.contiguous()
    out, (rows, heads, width) = torch.empty_like(queries), queries.shape
    sizes = pasts.shape[1], heads, keys.shape[1], width, width**-0.5
    kernel[(rows * heads,)](out, queries, keys, values, pasts, places, *sizes, num_warps=1)
    return out
