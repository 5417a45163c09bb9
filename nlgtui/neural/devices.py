"""Picks a device, and the fastest number format that is safe on it."""

import torch

from nlgtui.core.errors import ModelError
from nlgtui.neural import int8


def pick_device(name: str | None) -> torch.device:
    available = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
    name = name or next(kind for kind, is_there in available.items() if is_there)
    kind, _, number = name.partition(":")
    if kind not in available or (number and not number.isdecimal()):
        raise ModelError(f"unknown device {name!r}: use cpu, cuda, cuda:N or mps")
    if not available[kind] or (kind == "cuda" and int(number or 0) >= torch.cuda.device_count()):
        raise ModelError(f"device {name!r} is not available here")
    return torch.device(name)


def fast_format(device: torch.device) -> torch.dtype:
    """T5's feed-forward outputs overflow float16, so half precision means bfloat16."""
    if device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False):
        return torch.bfloat16
    return torch.int8 if device.type == "cpu" and int8.is_fast_here() else torch.float32
