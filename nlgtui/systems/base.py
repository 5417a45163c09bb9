"""What the systems with a short list of plans and a small model of their own have in common."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

from nlgtui.core.errors import InputError
from nlgtui.core.folders import CHECKPOINT, read_manifest, shipped, write_manifest
from nlgtui.core.plan import Plan, PlanFilter, PlanSpace
from nlgtui.core.realization import Alternative, Realization
from nlgtui.core.source import Source
from nlgtui.core.system import Checkpoint, Progress, Schedule, Settings, carry_on

if TYPE_CHECKING:
    import torch

    from nlgtui.neural.trainer import Example, Objective

Model = TypeVar("Model")
Job = tuple[Source, Plan]


@dataclass(frozen=True, eq=False)
class Listed:
    """The plans that a search or a sampler found, best first."""

    plans: Sequence[Plan]
    count: int | None = None
    exact: bool = False

    @property
    def depth(self) -> int:
        return len(self.plans)

    def at(self, ranks: Sequence[int]) -> list[Plan]:
        return [replace(self.plans[rank - 1], rank=rank) for rank in ranks]


def _fits(source: Source, plan: Plan, only: PlanFilter) -> bool:
    def are_together(pair: tuple[int, int]) -> bool:
        return any(set(pair) <= set(sentence) for sentence in plan.sentences)

    opening = next((source.facts[sentence[0]][::2] for sentence in plan.sentences if sentence), ())
    return (
        only.first in (None, *opening)
        and only.sentences in (None, len(plan.sentences))
        and all(map(are_together, only.together))
        and not any(map(are_together, only.apart))
    )


def _frozen(stored: Any) -> Hashable:
    return tuple(map(_frozen, stored)) if isinstance(stored, list | tuple) else stored


@contextmanager
def blaming(source: Source) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(error.cause, source.file, source.line) from error


@dataclass(frozen=True)
class Run:
    """One training run, as a system's own code sees it."""

    out: Path
    schedule: Schedule
    seed: int
    device: "torch.device"
    report: Callable[[Progress], None]

    def fit(self, network: "torch.nn.Module", examples: Sequence["Example"], loss: "Objective | None" = None) -> None:
        from nlgtui.neural.trainer import train

        if not examples:
            raise InputError("nothing to train on: no text could be matched with its source")
        train(network.to(self.device), examples, self.schedule, self.seed, self.out / CHECKPOINT, self.report, loss)


class LearntSystem(ABC, Generic[Model]):
    name: ClassVar[str]
    reads: ClassVar[str]
    """What its input is called, for a message."""
    notice: ClassVar[str] = ""
    draws_plans: ClassVar[bool] = False
    pairs_texts: ClassVar[bool] = False
    """Whether it can find a source for a text that has none."""
    epochs: ClassVar[int]
    rate: ClassVar[float] = 4e-3
    batch_tokens: ClassVar[int] = 1500

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        folders = [settings.model] if settings.model else sorted(shipped("assets").glob(f"{self.name}*"))
        self.manifests = {folder: read_manifest(folder) for folder in folders}
        self._models: dict[Path, Model] = {}
        self._loading = threading.Lock()

    @abstractmethod
    def load_model(self, folder: Path) -> Model: ...

    @abstractmethod
    def ranked(self, source: Source, draw: int) -> Listed: ...

    @abstractmethod
    def plan_of(self, source: Source, structure: Any) -> Plan:
        """Scores a structure. One that does not fit raises what Python raises, or `ValueError`."""

    @abstractmethod
    def say(self, model: Model, jobs: Sequence[Job], checkpoint: Checkpoint) -> list[Realization]: ...

    @abstractmethod
    def learn(self, sources: Sequence[Source], run: Run) -> Mapping[str, object]:
        """Writes the model's files, and gives what its manifest should add."""

    def takes(self, source: Source) -> bool:
        return source.system == self.name

    def fitness(self, source: Source, manifest: Mapping[str, Any]) -> float:
        """Among several shipped models, the fittest gets the source."""
        return 0

    def folder_for(self, source: Source) -> Path:
        return max(self.manifests, key=lambda folder: self.fitness(source, self.manifests[folder]))

    def model_name(self, source: Source) -> str:
        return str(self.manifests[self.folder_for(source)]["name"])

    def model(self, source: Source) -> Model:
        folder = self.folder_for(source)
        with self._loading:
            if folder not in self._models:
                self._models[folder] = self.load_model(folder)
        return self._models[folder]

    @cached_property
    def device(self) -> "torch.device":
        from nlgtui.neural.devices import pick_device

        return pick_device(self.settings.device)

    def load(self) -> str:
        return str(self.device)

    def _check(self, source: Source) -> None:
        if not self.takes(source):
            raise InputError(f"the {self.name} system needs {self.reads}", source.file, source.line)

    def space(self, source: Source, only: PlanFilter | None = None, draw: int = 0) -> PlanSpace:
        self._check(source)
        with blaming(source):
            found = self.ranked(source, draw)
        if only in (None, PlanFilter()):
            return found
        return Listed([plan for plan in found.plans if only and _fits(source, plan, only)])

    def restore(self, source: Source, structure: object) -> Plan:
        try:
            with blaming(source):
                return self.plan_of(source, _frozen(structure))
        except (TypeError, ValueError, LookupError, RecursionError) as error:
            raise InputError("the stored plan does not fit its source", source.file, source.line) from error

    def edits(self, source: Source, plan: Plan, fact: int) -> Mapping[str, Plan]:
        return {}

    def realize(self, jobs: Sequence[Job], checkpoint: Checkpoint = carry_on) -> list[Realization]:
        places: dict[Path, list[int]] = {}
        for place, (source, _) in enumerate(jobs):
            places.setdefault(self.folder_for(source), []).append(place)
        texts: dict[int, Realization] = {}
        for batch in places.values():
            said = self.say(self.model(jobs[batch[0]][0]), [jobs[place] for place in batch], checkpoint)
            texts.update(zip(batch, said, strict=True))
        return [texts[place] for place in range(len(jobs))]

    def alternatives(
        self, source: Source, plan: Plan, rerank: bool, checkpoint: Checkpoint = carry_on
    ) -> list[Alternative]:
        return []

    def with_text(self, source: Source, text: Realization) -> Source:
        return replace(source, references=(text.text,))

    def _self_labelled(self, pool: Sequence[Source]) -> list[Source]:
        """The sources whose best plan gets a text without a fault, with that text."""
        texts = self.realize([(source, self.space(source).at([1])[0]) for source in pool])
        return [self.with_text(source, text) for source, text in zip(pool, texts, strict=True) if not text.faults]

    def train(
        self, sources: Iterable[Source], out: Path, schedule: Schedule, report: Callable[[Progress], None]
    ) -> None:
        import torch

        sources = list(sources)
        for source in sources:
            self._check(source)
            if not (source.facts or source.content or self.pairs_texts):
                raise InputError(f"the {self.name} system cannot learn from texts alone; leave out --unlabelled-text")
        if schedule.epochs == 0:
            raise InputError(f"the {self.name} system has no planner to learn alone; give --epochs 1 or more")
        labelled = [source for source in sources if source.references]
        labelled += self._self_labelled([source for source in sources if not source.references])
        schedule = replace(schedule.or_else(self.epochs, self.rate), batch_tokens=self.batch_tokens, batches_per_step=1)
        torch.manual_seed(self.settings.seed)
        fields = self.learn(labelled, Run(out, schedule, self.settings.seed, self.device, report))
        write_manifest(out, name=out.resolve().name, system=self.name, **fields)
