"""Linear layers in int8, on the oneDNN kernels that torch's own compiler targets.

`torch._int_mm` is 30 times slower than float32 on processors without VNNI, and `torch.ao` is deprecated.
"""

import platform

import torch
from torch import Tensor, nn

# Without VNNI, two products are summed in 16 bits. 2 * 255 * 63 just fits.
_WEIGHT_LEVELS = 63


def is_fast_here() -> bool:
    return platform.machine().lower() in ("x86_64", "amd64") and hasattr(torch.ops.onednn, "qlinear_pointwise")


class Int8Linear(nn.Module):
    """Each row of the input has its own scale, so a text does not depend on the rest of its batch."""

    def __init__(self, weight: Tensor, non_negative_input: bool = False) -> None:
        super().__init__()
        scale = weight.abs().amax(1).clamp_(min=1e-8) / _WEIGHT_LEVELS
        self._weight = torch.ops.onednn.qlinear_prepack((weight / scale[:, None]).round_().to(torch.int8), None)
        self._scale, self._zero_points = scale, torch.zeros(len(scale), dtype=torch.long)
        self._zero, self._levels = (0, 255) if non_negative_input else (128, 127)

    def forward(self, x: Tensor) -> Tensor:
        widest = (x.abs() if self._zero else x).amax(-1, keepdim=True).clamp_(min=1e-8).div_(self._levels)
        # torch has no vector code for floats to bytes; by way of int16 is three times as fast.
        codes = x.mul(widest.reciprocal()).add_(self._zero + 0.5).to(torch.int16).to(torch.uint8)
        result: Tensor = torch.ops.onednn.qlinear_pointwise.default(
            *(codes, 1.0, self._zero, self._weight, self._scale, self._zero_points),
            *(None, 1.0, 0, torch.float32, "none", [], ""),
        )
        return result.mul_(widest)
