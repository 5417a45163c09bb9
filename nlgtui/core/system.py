"""What every system offers. The explorer, the writers and the commands know no more than this."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple, Protocol

from nlgtui.core.plan import Plan, PlanFilter, PlanSpace
from nlgtui.core.realization import Alternative, Audit, Realization
from nlgtui.core.source import Source
from nlgtui.core.views import Branch, Marked

Checkpoint = Callable[[], None]
"""Called between decoding steps. It may raise `Cancelled`."""


def carry_on() -> None:
    """The checkpoint of work that is never cancelled."""


@dataclass(frozen=True)
class Settings:
    """The options that mean the same everywhere."""

    system: str | None = None
    model: Path | None = None
    device: str | None = None
    seed: int = 0
    rerank: bool = False
    strict: bool = False
    """A source fails if any of its texts has a fault."""


@dataclass(frozen=True)
class Schedule:
    epochs: int | None = None
    """None, here and for the rate, leaves it to the system."""
    minutes: float | None = None
    """If set, the rate falls to zero within this time even when the epochs are not done."""
    rate: float | None = None
    batch_tokens: int = 800
    batches_per_step: int = 2
    """A batch holds sentences of one length, so a step mixes a few."""
    from_base: bool = False
    """Start from the published base model, not from a trained one."""

    def or_else(self, epochs: int, rate: float) -> "Schedule":
        return replace(self, epochs=epochs if self.epochs is None else self.epochs, rate=self.rate or rate)


class Progress(NamedTuple):
    done: float
    """From 0 to 1."""
    step: int
    loss: float


class System(Protocol):
    """Made from `Settings`. Planning may run beside realizing on another thread."""

    @property
    def name(self) -> str: ...

    @property
    def notice(self) -> str:
        """What users must know before they trust a text, if anything."""

    @property
    def draws_plans(self) -> bool:
        """Whether its plans are sampled, so that each `draw` of a space gives others."""

    def model_name(self, source: Source) -> str:
        """The model that this source is given to."""

    def space(self, source: Source, only: PlanFilter | None = None, draw: int = 0) -> PlanSpace: ...

    def restore(self, source: Source, structure: object) -> Plan:
        """The plan whose `structure` was stored as JSON."""

    def edits(self, source: Source, plan: Plan, fact: int) -> Mapping[str, Plan]:
        """The plans one edit away from this one at this fact, by the edit's name."""

    def notation(self, source: Source, plan: Plan) -> Marked: ...

    def outline(self, source: Source, plan: Plan | None = None, text: Realization | None = None) -> Sequence[Branch]:
        """The source as trees, with whatever the plan and its text add to it."""

    def load(self) -> str:
        """Makes the model ready, if it is not, and says where it runs."""

    def realize(self, jobs: Sequence[tuple[Source, Plan]], checkpoint: Checkpoint = carry_on) -> list[Realization]: ...

    def alternatives(
        self, source: Source, plan: Plan, rerank: bool, checkpoint: Checkpoint = carry_on
    ) -> list[Alternative]:
        """Candidate wordings of each sentence, best first."""

    def audit(self, source: Source, text: str) -> Audit:
        """Counts the errors in any system's text for this source."""

    def train(
        self, sources: Iterable[Source], out: Path, schedule: Schedule, report: Callable[[Progress], None]
    ) -> None:
        """Learns from the sources' references and writes a model folder, resuming if `out` holds a run.

        Sources without references are for self-training; references without a source, for paired training.
        """
