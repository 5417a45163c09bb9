"""Source -> plans -> texts. The commands, the explorer and users' own programs all go through here."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from importlib import import_module
from typing import Any

from nlgtui.core.errors import InputError, ModelError
from nlgtui.core.folders import read_manifest, shipped
from nlgtui.core.pair import Pair
from nlgtui.core.plan import Plan, PlanSpace
from nlgtui.core.selection import Selection
from nlgtui.core.source import Source
from nlgtui.core.system import Checkpoint, Settings, System, carry_on

SYSTEMS = ("graph", "phvm", "records", "rst", "eds", "amr", "code")
"""Each is the class `NameSystem` in `nlgtui.systems.name.system`."""

_FACTS_PER_BATCH = 3000

Outcome = list[Pair] | InputError
"""What became of one source."""


class Pipeline:
    def __init__(self, settings: Settings | None = None, notify: Callable[[str], None] = lambda _: None) -> None:
        self.settings, self._notify = settings or Settings(), notify
        self._systems: dict[str, System] = {}
        trained = read_manifest(self.settings.model)["system"] if self.settings.model else None
        self.chosen: str | None = self.settings.system or trained
        """The system that takes every source, if the settings name one."""
        if trained not in (None, self.chosen):
            raise ModelError(f"{self.settings.model} is a model of the {trained} system, not of {self.chosen}")
        self._told_of_depth = False
        if self.chosen:
            self.system(self.chosen)

    def system(self, name: str) -> System:
        if name not in SYSTEMS:
            raise ModelError(f"there is no system {name!r}; choose from {', '.join(SYSTEMS)}")
        if name not in self._systems:
            system = getattr(import_module(f"nlgtui.systems.{name}.system"), f"{name.title()}System")(self.settings)
            if self._systems.setdefault(name, system) is system and system.notice:
                self._notify(system.notice)
        return self._systems[name]

    def system_for(self, source: Source) -> System:
        return self.system(self.chosen or source.system)

    def fingerprint(self) -> object:
        """Changes whenever the same source might get another text."""
        files = sorted((self.settings.model or shipped("assets")).rglob("*"))
        return self.settings, [(file.name, file.stat().st_mtime_ns) for file in files if file.is_file()]

    def pair(self, source: Source, plan: Plan, space: PlanSpace) -> Pair:
        system = self.system_for(source)
        notation = system.notation(source, plan)
        return Pair(source, plan, notation, system.name, system.model_name(source), space.count, space.exact)

    def plan(self, item: Source | InputError, selection: Selection) -> Outcome:
        if isinstance(item, InputError):
            return item
        try:
            space = self.system_for(item).space(item)
        except InputError as error:
            return error
        wanted = min(selection.count, selection.reach(space)) if selection.way == "top" else selection.reach(space)
        if (wanted > space.depth or (space.count is None and selection.way != "top")) and not self._told_of_depth:
            self._told_of_depth = True
            self._notify(f"{item.file}: source {item.id}: only the best {space.depth:,} plans can be drawn on")
        return [self.pair(item, plan, space) for plan in space.at(selection.ranks(space))]

    def realize(self, pairs: Sequence[Pair], checkpoint: Checkpoint = carry_on) -> list[Pair]:
        realized = list(pairs)
        for name in dict.fromkeys(pair.system for pair in pairs):
            places = [place for place, pair in enumerate(pairs) if pair.system == name]
            texts = self.system(name).realize([(pairs[n].source, pairs[n].plan) for n in places], checkpoint)
            for place, text in zip(places, texts, strict=True):
                realized[place] = replace(pairs[place], realization=text)
        return realized

    def run_batch(self, items: Iterable[Source | InputError], selection: Selection) -> list[Outcome]:
        outcomes = [self.plan(item, selection) for item in items]
        texts = iter(self.realize([pair for outcome in outcomes if isinstance(outcome, list) for pair in outcome]))
        return [self._vetted([next(texts) for _ in pairs]) if isinstance(pairs, list) else pairs for pairs in outcomes]

    def _vetted(self, pairs: list[Pair]) -> Outcome:
        for pair in pairs if self.settings.strict else ():
            for kind, detail, start, end in pair.realization.faults if pair.realization else ():
                cause = f"source {pair.source.id}: {kind}: {detail}: {pair.text[start:end]}"
                return InputError(cause, pair.source.file, pair.source.line)
        return pairs

    def run(self, items: Iterable[Source | InputError], selection: Selection) -> Iterator[Outcome]:
        """An outcome for each item, in order. Batches are filled across sources."""
        for batch in in_batches(items, selection):
            yield from self.run_batch(batch, selection)


def in_batches(items: Iterable[Source | InputError], selection: Selection) -> Iterator[list[Source | InputError]]:
    batch, size = [], 0
    for item in items:
        batch.append(item)
        size += 1 if isinstance(item, InputError) else max(1, len(item.facts or item.entities)) * selection.count
        if size >= _FACTS_PER_BATCH:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _sources(data: Any) -> Iterator[Source | InputError]:
    if isinstance(data, Source | InputError):
        yield data
    elif isinstance(data, str | os.PathLike):
        from nlgtui.readers.files import read

        yield from read(os.fspath(data))
    elif hasattr(data, "edges"):
        from nlgtui.readers.networks import source_from_networkx

        yield source_from_networkx(data)
    elif (items := list(data)) and all(isinstance(item, tuple | list) for item in items):
        from nlgtui.readers.triples import source_from_triples

        if any(len(item) != 3 or not all(str(part).strip() for part in item) for item in items):
            raise InputError("each triple must be (subject, relation, object)")
        yield source_from_triples("1", [(str(s), str(r), str(o)) for s, r, o in items])
    else:
        yield from (source for item in items for source in _sources(item))


def _flatten(outcomes: Iterable[Outcome]) -> list[Pair]:
    pairs = []
    for outcome in outcomes:
        if isinstance(outcome, InputError):
            raise outcome
        pairs += outcome
    return pairs


_pipeline = cache(Pipeline)
_turn = threading.Lock()


def run_shared(settings: Settings, items: Iterable[Source | InputError], selection: Selection) -> list[Outcome]:
    """Runs on this process's own pipeline, one caller at a time. Its model stays loaded."""
    with _turn:
        return list(_pipeline(settings).run(items, selection))


def plans(data: Any, n: int = 1, settings: Settings | None = None) -> list[Pair]:
    """The `n` best plans of each source in `data`: a path, a networkx graph, a list of triples, or sources."""
    return _flatten(_pipeline(settings or Settings()).plan(item, Selection(n)) for item in _sources(data))


def generate(data: Any, n: int = 1, settings: Settings | None = None) -> list[Pair]:
    """As `plans`, with the texts. The model stays loaded between calls."""
    return _flatten(run_shared(settings or Settings(), _sources(data), Selection(n)))
