"""Which of a source's plans to take."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from nlgtui.core.plan import PlanSpace


@dataclass(frozen=True)
class Selection:
    """The best plans, every k-th one, or a random sample, from the top share `within` of the space."""

    count: int = 1
    way: Literal["top", "spread", "sample"] = "top"
    within: float = 1.0
    seed: int = 0

    def reach(self, space: PlanSpace) -> int:
        """The last rank in the share, before the limit on depth."""
        return math.ceil(round((space.count or space.depth) * self.within, 6))

    def ranks(self, space: PlanSpace) -> Sequence[int]:
        last = min(space.depth, self.reach(space))
        count = min(self.count, last)
        if self.way == "sample":
            return sorted(random.Random(self.seed).sample(range(1, last + 1), count))
        if self.way == "spread" and count > 1:
            # As in the Step-by-Step appendix: a whole stride, then the share's last plan.
            stride = min(round(last / (count - 1)), (last - 2) // (count - 2)) if count > 2 else 1
            return [*range(1, 1 + stride * (count - 1), stride), last]
        return range(1, count + 1)
