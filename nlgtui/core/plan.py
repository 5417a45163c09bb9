"""A plan is one arrangement of a source; a plan space ranks them all."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol


@dataclass(frozen=True)
class Plan:
    structure: Hashable
    """The system's own form of the plan: nested tuples of numbers and strings, so that it can be stored."""
    sentences: tuple[tuple[int, ...], ...]
    """For each sentence, its facts' places in the source, in order."""
    score: float
    terms: Mapping[str, float] = field(default_factory=dict, compare=False)
    """The score by expert. The terms add up to it."""
    rank: int | None = None
    """From 1. None for a plan that was edited by hand."""


@dataclass(frozen=True)
class PlanFilter:
    """Narrows a plan space. Facts are given by their places in the source."""

    first: str | None = None
    """The entity that the plan starts from."""
    sentences: int | None = None
    together: tuple[tuple[int, int], ...] = ()
    apart: tuple[tuple[int, int], ...] = ()


class PlanSpace(Protocol):
    @property
    def count(self) -> int | None:
        """How many plans there are, if that is known."""

    @property
    def exact(self) -> bool:
        """Whether the ranking is over all of them."""

    @property
    def depth(self) -> int:
        """The last rank that can be asked for."""

    def at(self, ranks: Sequence[int]) -> list[Plan]:
        """The plans at these ranks. The cost follows the deepest of them, not the size of the space."""
