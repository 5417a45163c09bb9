"""A colour for each entity, the same wherever the entity appears."""

import math
from functools import cache
from typing import Literal

Ground = Literal["dark", "light", "either"]

_LIGHTNESS: dict[Ground, tuple[float, float]] = {"dark": (0.80, 0.70), "light": (0.48, 0.38), "either": (0.64, 0.57)}
_CHIP_LIGHTNESS = {"dark": 0.29, "light": 0.94}
_FIRST_HUE, _GOLDEN_ANGLE = 245.0, 137.508


@cache
def colour(number: int, ground: Ground, as_chip: bool = False) -> str:
    """Hues a golden angle apart in Oklch never repeat. Each eighth comes close, so the lightness changes then."""
    light, chroma = (_CHIP_LIGHTNESS[ground], 0.035) if as_chip else (_LIGHTNESS[ground][number // 8 % 2], 0.15)
    hue = math.radians(_FIRST_HUE + number * _GOLDEN_ANGLE)
    a, b = chroma * math.cos(hue), chroma * math.sin(hue)
    long, medium, short = (
        (light + 0.3963377774 * a + 0.2158037573 * b) ** 3,
        (light - 0.1055613458 * a - 0.0638541728 * b) ** 3,
        (light - 0.0894841775 * a - 1.2914855480 * b) ** 3,
    )
    linear = (
        4.0767416621 * long - 3.3077115913 * medium + 0.2309699292 * short,
        -1.2684380046 * long + 2.6097574011 * medium - 0.3413193965 * short,
        -0.0041960863 * long - 0.7034186147 * medium + 1.7076147010 * short,
    )
    channels = (12.92 * c if c <= 0.0031308 else 1.055 * c ** (1 / 2.4) - 0.055 for c in linear)
    return "#" + "".join(f"{round(255 * min(1.0, max(0.0, channel))):02x}" for channel in channels)


def shade(heat: float, ground: Ground) -> str:
    """From near the background at 0 to amber at 1."""
    cold, hot = (
        ((0xF0, 0xF0, 0xF0), (0xFF, 0xC8, 0x50)) if ground == "light" else ((0x1E, 0x1E, 0x1E), (0x8A, 0x52, 0x00))
    )
    return "#" + "".join(f"{round(low + (high - low) * heat):02x}" for low, high in zip(cold, hot, strict=True))
