"""The `amr` system: an anonymised depth-first order of the graph, said by an adapter on T5-small."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from nlgtui.core.errors import InputError
from nlgtui.core.plan import Plan
from nlgtui.core.realization import Alternative, Audit, Fault, Realization
from nlgtui.core.source import Source
from nlgtui.core.system import Checkpoint, carry_on
from nlgtui.core.views import Branch, Marked, Piece
from nlgtui.readers.amr import source_of
from nlgtui.systems.amr.orders import Habits, Order, arranged
from nlgtui.systems.amr.splitting import parts, sentences
from nlgtui.systems.amr.spotting import concepts, is_due, is_negative, negates, value_pattern
from nlgtui.systems.amr.units import Unit, units_of, walk
from nlgtui.systems.base import Job, LearntSystem, Listed, Run
from nlgtui.wording.draft import Draft

if TYPE_CHECKING:
    from nlgtui.systems.amr.model import AmrModel, Candidate

_FOUND_SHARE = 0.75
"""A parse is kept if its sentence has this share of its concepts, and it has one for every fourth word."""


def _tree(source: Source, plan: Plan) -> Unit:
    return arranged(units_of(source), cast(Order, plan.structure))


def _parts(tree: Unit) -> list[Unit]:
    return [part for sentence in sentences(tree) for part in parts(sentence)]


def _plan(tree: Unit, order: Order, score: float) -> Plan:
    return Plan(order, ((),) * len(_parts(tree)), score, {"role order": score})


def _head(unit: Unit) -> Iterator[Piece]:
    yield from [Piece("¬", "syntax")] * unit.is_negated
    yield from [Piece(f"{unit.words} ", "syntax")] if unit.words and unit.value else []
    yield Piece(unit.value or unit.words, "entity" if unit.entity else "plain", unit.entity)


def _literal(tree: Unit) -> Realization:
    draft = Draft()
    for unit in walk(tree):
        if not unit.is_repeat:
            draft.write(" not" * unit.is_negated)
            draft.name(unit.value or unit.words, unit.entity)
    draft.write(".")
    draft.flag("literal", "the model found no sentence, so these are the concepts in order")
    return draft.finish()


def _best(tree: Unit, candidates: Sequence["Candidate"]) -> Realization:
    if not candidates or (is_negative(tree) and not candidates[0].is_true):
        return _literal(tree)
    text = candidates[0].text
    denial = Fault("doubt", "the text negates, and the graph does not", 0, len(text.text))
    return text if candidates[0].is_true else replace(text, faults=(*text.faults, denial))


class AmrSystem(LearntSystem["AmrModel"]):
    name, reads, epochs, batch_tokens, pairs_texts = "amr", "AMR graphs", 5, 700, True
    rate = 3e-3
    anonymises = True

    @cached_property
    def _habits(self) -> Habits:
        return Habits.load(next(iter(self.manifests)))

    def load_model(self, folder: Path) -> "AmrModel":
        from nlgtui.systems.amr.model import AmrModel

        return AmrModel(folder, self.device, self.anonymises)

    def ranked(self, source: Source, draw: int) -> Listed:
        found, are_all = self._habits.ranked(tree := units_of(source))
        first = _plan(tree, found[0][1], found[0][0])
        plans = [Plan(order, first.sentences, score, {"role order": score}) for score, order in found]
        return Listed(plans, len(plans) if are_all else None, are_all)

    def plan_of(self, source: Source, structure: Any) -> Plan:
        tree = units_of(source)
        return _plan(tree, structure, self._habits.score(arranged(tree, structure)))

    def notation(self, source: Source, plan: Plan) -> Marked:
        def spelt(unit: Unit) -> Iterator[Piece]:
            yield from _head(unit)
            for child in unit.children:
                yield Piece(f" :{child.role} ", "relation")
                yield from (
                    (Piece("(", "syntax"), *spelt(child), Piece(")", "syntax")) if child.children else spelt(child)
                )

        return tuple(piece for part in _parts(_tree(source, plan)) for piece in (Piece(" | ", "break"), *spelt(part)))[
            1:
        ]

    def outline(self, source: Source, plan: Plan | None = None, text: Realization | None = None) -> Sequence[Branch]:
        def branch(unit: Unit) -> Branch:
            label = (
                *[Piece(f":{unit.role} ", "relation")] * bool(unit.role),
                *_head(unit),
                Piece(" ↑" * unit.is_repeat, "syntax"),
            )
            return Branch(label, tuple(map(branch, unit.children)))

        return [branch(_tree(source, plan) if plan else units_of(source))]

    def say(self, model: "AmrModel", jobs: Sequence[Job], checkpoint: Checkpoint) -> list[Realization]:
        trees = [_tree(*job) for job in jobs]
        found = iter(
            model.candidates([part for tree in trees for part in _parts(tree)], self.settings.rerank, checkpoint)
        )
        texts = []
        for tree in trees:
            draft, own = Draft(), _parts(tree)
            for part in own:
                draft.add(_best(part, next(found)))
            if len(own) > len(sentences(tree)):
                draft.faults.append(
                    Fault("split", f"the graph is too large for one sentence, and is said in {len(own)}")
                )
            texts.append(draft.finish())
        return texts

    def alternatives(
        self, source: Source, plan: Plan, rerank: bool, checkpoint: Checkpoint = carry_on
    ) -> list[Alternative]:
        found = self.model(source).candidates(_parts(_tree(source, plan)), rerank, checkpoint)
        measure = "read back" if rerank else "fluency"
        return [
            Alternative(number, c.text, {measure: c.score})
            for number, candidates in enumerate(found)
            for c in candidates
        ]

    def audit(self, source: Source, text: str) -> Audit:
        """Names and numbers are the entities; the concepts and negation have classes of their own."""
        tree = units_of(source)
        values = {unit.value for unit in walk(tree) if unit.value}
        named = sum(bool(value_pattern(value).search(text)) for value in values)
        lacks_concept = {u.words for u in walk(tree) if is_due(u)} - {unit.words for unit, _, _ in concepts(tree, text)}
        classes = {
            "negated graphs": is_negative(tree),
            "negation lost": is_negative(tree) and not negates(tree, text),
            "concept not found": bool(lacks_concept),
        }
        return Audit(len(values), named, len(values) - named, 0, 0, tuple(classes.items()))

    def _parsed(self, texts: Sequence[str]) -> Iterator[Source]:
        from nlgtui.systems.amr.training import SILVER_ID

        for text, graph in zip(texts, self.model(Source("", {})).parse(texts) if texts else (), strict=True):
            try:
                tree = units_of(source := source_of(graph, SILVER_ID, (text,)))
            except InputError:
                continue
            due, found = sum(map(is_due, walk(tree))), [unit for unit, _, _ in concepts(tree, text)]
            is_whole = 4 * len(found) >= len(text.split()) and is_negative(tree) == negates(tree, text)
            yield from [source] if is_whole and sum(map(is_due, found)) >= _FOUND_SHARE * due else []

    def learn(self, sources: Sequence[Source], run: Run) -> Mapping[str, object]:
        from nlgtui.systems.amr.training import learn

        paired = [
            *(s for s in sources if s.content),
            *self._parsed([s.references[0] for s in sources if not s.content]),
        ]
        learn(paired, None if run.schedule.from_base else next(iter(self.manifests)), run, self.anonymises)
        return {}
