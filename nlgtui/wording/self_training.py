"""Frames without texts -> sentences to train on, written by the model itself and picked by reading them back."""

import math
import random
from collections.abc import Sequence

from nlgtui.core.system import carry_on
from nlgtui.wording.examples import is_exemplary
from nlgtui.wording.frames import Frame, Pair
from nlgtui.wording.realizer import Realizer

_WIDTH = 5
_EASY_SHARE = 0.3
"""Of the sentences that greedy search already gets right. The others teach more."""


def self_labelled(realizer: Realizer, frames: Sequence[Frame], rng: random.Random) -> list[Pair]:
    def best(frames: Sequence[Frame], width: int) -> dict[Frame, Pair]:
        found = realizer.candidates(frames, width, math.inf, carry_on)
        return {
            frame: (frame, candidate.template)
            for frame, candidates in zip(frames, found, strict=True)
            for candidate in reversed(candidates)
            if is_exemplary(frame, candidate.template, realizer.lexicon)
        }

    frames = [frame for frame in dict.fromkeys(frames) if not any(link.verbatim for link in frame.links)]
    easy = best(frames, 1)
    hard = best([frame for frame in frames if frame not in easy], _WIDTH)
    return [*hard.values(), *(pair for pair in easy.values() if rng.random() < _EASY_SHARE)]
