"""Weights at 5 bits (the embedding at 8), so that a whole T5-small fits in the wheel; small networks at 8.

Each run of 64 weights has a float16 scale. The low four bits of a run are stored two to a byte, with
the first half of the run in the low nibbles; the fifth bits follow in 8 more bytes, laid out likewise.
"""

from collections.abc import Mapping

import torch
from torch import Tensor

_RUN = 64
_LEVELS = 32
_MIDDLE = (_LEVELS - 1) / 2
_SHIFTS = torch.arange(8, dtype=torch.uint8)[:, None]


def _pack_five(weight: Tensor) -> dict[str, Tensor]:
    runs = weight.reshape(len(weight), -1, _RUN)
    # Clipping a run's extreme often rounds the rest better: try some scales and keep the best for each run.
    widest = runs.abs().amax(-1, keepdim=True).clamp(min=1e-4) / _MIDDLE
    scale, least = widest, torch.full_like(widest, torch.inf)
    for shrink in torch.linspace(0.8, 1.04, 13):
        trial = (widest * shrink).half().float()
        rounded = ((runs / trial + _MIDDLE).round().clamp(0, _LEVELS - 1) - _MIDDLE) * trial
        error = (rounded - runs).square().sum(-1, keepdim=True)
        scale, least = torch.where(error < least, trial, scale), torch.minimum(error, least)
    codes = (runs / scale + _MIDDLE).round().clamp(0, _LEVELS - 1).to(torch.uint8)
    low, high = (codes & 15).chunk(2, -1)
    fifth = ((codes >> 4).unflatten(-1, (8, 8)) << _SHIFTS).sum(-2).to(torch.uint8)
    return {"five": torch.cat([low | high << 4, fifth], -1), "scale": scale.half()}


def _unpack_five(packed: Tensor, scale: Tensor) -> Tensor:
    nibbles, fifth = packed.split([_RUN // 2, 8], -1)
    codes = torch.cat([nibbles & 15, nibbles >> 4], -1)
    codes |= (fifth[..., None, :] >> _SHIFTS & 1).flatten(-2) << 4
    return codes.float().sub_(_MIDDLE).mul_(scale.float()).flatten(1)


def pack(weights: Mapping[str, Tensor], bits: int = 5) -> dict[str, Tensor]:
    packed: dict[str, Tensor] = {}
    for name, original in weights.items():
        weight = original.detach().float().cpu()
        if name.startswith("embedding") or (bits == 8 and weight.dim() == 2):
            scale = weight.abs().amax(1, keepdim=True).clamp(min=1e-8) / 127
            parts = {"eight": (weight / scale).round().to(torch.int8), "scale": scale}
        elif weight.dim() == 2 and weight.shape[1] % _RUN == 0:
            parts = _pack_five(weight)
        else:
            parts = {"full": weight}
        packed |= {f"{name}:{kind}": part.contiguous() for kind, part in parts.items()}
    return packed


def unpack(packed: Mapping[str, Tensor], name: str) -> Tensor:
    if f"{name}:five" in packed:
        return _unpack_five(packed[f"{name}:five"], packed[f"{name}:scale"])
    if f"{name}:eight" in packed:
        return packed[f"{name}:eight"].float().mul_(packed[f"{name}:scale"])
    return packed[f"{name}:full"]
