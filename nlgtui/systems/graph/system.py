"""The `graph` system: Step-by-Step's plans, said by the shared realizer."""

import math
import random
import shutil
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from nlgtui.core.errors import InputError
from nlgtui.core.folders import read_manifest, shipped, write_manifest
from nlgtui.core.plan import Plan, PlanFilter, PlanSpace
from nlgtui.core.realization import Alternative, Audit, Realization
from nlgtui.core.source import Source
from nlgtui.core.system import Checkpoint, Progress, Schedule, Settings, carry_on
from nlgtui.core.views import Branch, Marked
from nlgtui.systems.graph import display, edits
from nlgtui.systems.graph.framing import frames_of
from nlgtui.systems.graph.space import experts_for, plan_of, space_for
from nlgtui.systems.graph.statistics import Statistics
from nlgtui.systems.graph.walks import Step, Walks, is_plan, shape_of
from nlgtui.wording.filling import Narration

if TYPE_CHECKING:
    from nlgtui.wording.realizer import Realizer

_ALTERNATIVES = 6
_SELF_TRAINING_DEPTH = 60


class GraphSystem:
    name, notice, draws_plans = "graph", "", False

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._folder = settings.model or shipped("assets") / self.name
        self._model_name = str(read_manifest(self._folder)["name"])
        self._statistics = Statistics.load(self._folder)

    @cached_property
    def _realizer(self) -> "Realizer":
        from nlgtui.wording.realizer import Realizer

        return Realizer(self._folder, self._settings.device, self._settings.rerank)

    def model_name(self, source: Source) -> str:
        return self._model_name

    def space(self, source: Source, only: PlanFilter | None = None, draw: int = 0) -> PlanSpace:
        if not source.facts:
            raise InputError("the graph system needs a graph or a table; leave out --system", source.file, source.line)
        return space_for(self._statistics, source, only or PlanFilter())

    def restore(self, source: Source, structure: object) -> Plan:
        try:
            walks = tuple(tuple(Step(int(f), bool(forward)) for f, forward in walk) for walk in cast(Any, structure))
        except (TypeError, ValueError):
            walks = ()
        if not walks or not is_plan(shape_of(source), walks):
            raise InputError("the stored plan does not fit its facts", source.file, source.line)
        return plan_of(experts_for(self._statistics, source), walks)

    def edits(self, source: Source, plan: Plan, fact: int) -> Mapping[str, Plan]:
        experts = experts_for(self._statistics, source)
        found = edits.edits(experts.shape, cast(Walks, plan.structure), fact)
        return {name: plan_of(experts, walks) for name, walks in found.items()}

    def notation(self, source: Source, plan: Plan) -> Marked:
        return display.notation(source, cast(Walks, plan.structure))

    def outline(self, source: Source, plan: Plan | None = None, text: Realization | None = None) -> Sequence[Branch]:
        return display.outline(source)

    def load(self) -> str:
        return self._realizer.description

    def realize(self, jobs: Sequence[tuple[Source, Plan]], checkpoint: Checkpoint = carry_on) -> list[Realization]:
        planned = [list(frames_of(source, cast(Walks, plan.structure))) for source, plan in jobs]
        wordings = iter(self._realizer.say([framed.frame for sentences in planned for framed in sentences], checkpoint))
        texts = []
        for (source, _), sentences in zip(jobs, planned, strict=True):
            narration = Narration(source, self._realizer.lexicon.common_nouns)
            for framed in sentences:
                templates, findings = next(wordings)
                narration.add(templates, framed.entities, framed.flags, findings, framed.loops)
            texts.append(narration.finish())
        return texts

    def alternatives(
        self, source: Source, plan: Plan, rerank: bool, checkpoint: Checkpoint = carry_on
    ) -> list[Alternative]:
        sentences = list(frames_of(source, cast(Walks, plan.structure)))
        margin = math.inf if rerank else 0
        found = self._realizer.candidates([framed.frame for framed in sentences], _ALTERNATIVES, margin, checkpoint)
        alternatives = []
        for number, (framed, candidates) in enumerate(zip(sentences, found, strict=True)):
            for candidate in candidates:
                narration = Narration(source, self._realizer.lexicon.common_nouns)
                narration.add([candidate.template], framed.entities, framed.flags, candidate.findings, framed.loops)
                scores = {"fluency": candidate.fluency, "clarity": candidate.clarity}
                scores |= {} if candidate.read_back is None else {"read back": candidate.read_back}
                alternatives.append(Alternative(number, narration.finish(), scores))
        return alternatives

    def audit(self, source: Source, text: str) -> Audit:
        from nlgtui.wording.audit import audit

        return audit(source, text)

    def train(
        self, sources: Iterable[Source], out: Path, schedule: Schedule, report: Callable[[Progress], None]
    ) -> None:
        """Sources without texts are for self-training, each on one of its better plans."""
        from nlgtui.systems.graph.learning import extended, learn
        from nlgtui.wording.training import train_realizer

        sources, rng = list(sources), random.Random(self._settings.seed)
        schedule = schedule.or_else(epochs=2, rate=8e-4 if schedule.from_base else 3e-4)
        if not all(source.facts for source in sources):
            raise InputError("the graph system learns only from graphs and tables, not from texts alone")
        unlabelled = []
        for source in sources:
            if not source.references:
                space = self.space(source)
                [plan] = space.at([rng.randint(1, min(_SELF_TRAINING_DEPTH, space.depth // 10 + 2, space.depth))])
                unlabelled += [framed.frame for framed in frames_of(source, cast(Walks, plan.structure))]
        if schedule.epochs:
            start = None if schedule.from_base else self._folder
            train_realizer(sources, unlabelled, start, out, schedule, self._settings, report)
            extended(self._statistics, sources).save(out)
        else:
            planner = learn(sources, self._settings.seed)
            shutil.copytree(
                self._folder, out, dirs_exist_ok=True, ignore=shutil.ignore_patterns("checkpoint.*", "*.md")
            )
            planner.save(out)
        write_manifest(out, name=out.resolve().name, system=self.name)
