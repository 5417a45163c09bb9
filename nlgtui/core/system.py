"""What every system offers. The explorer, the writers and the commands know no more than this."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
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
    epochs: int = 2
    minutes: float | None = None
    """If set, the rate falls to zero within this time even when the epochs are not done."""
    rate: float = 8e-4
    batch_tokens: int = 800
    batches_per_step: int = 2
    """A batch holds sentences of one length, so a step mixes a few."""
    from_base: bool = False
    """Start from the published base model, not from a trained one."""


class Progress(NamedTuple):
    done: float
    """From 0 to 1."""
    step: int
    loss: float


class System(Protocol):
    """Made from `Settings`. Planning loads no neural model, and may run beside realizing on another thread."""

    @property
    def name(self) -> str: ...

    def model_name(self, source: Source) -> str:
        """The model that this source is given to."""

    def space(self, source: Source, only: PlanFilter | None = None) -> PlanSpace: ...

    def restore(self, source: Source, structure: object) -> Plan:
        """The plan whose `structure` was stored as JSON."""

    def edits(self, source: Source, plan: Plan, fact: int) -> Mapping[str, Plan]:
        """The plans one edit away from this one at this fact, by the edit's name."""

    def notation(self, source: Source, plan: Plan) -> Marked: ...

    def outline(self, source: Source, plan: Plan | None = None) -> Sequence[Branch]:
        """The source as trees, with whatever the plan adds to it."""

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

        Sources without references are for self-training.
        """
