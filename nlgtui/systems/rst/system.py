"""The `rst` system: says a content plan's tree, or a table's row against another."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from nlgtui.core.errors import InputError
from nlgtui.core.folders import read_manifest, shipped
from nlgtui.core.plan import Plan
from nlgtui.core.realization import Alternative, Audit, Fault, Realization
from nlgtui.core.source import Source
from nlgtui.core.system import Checkpoint, carry_on
from nlgtui.core.views import Branch, Marked, Piece
from nlgtui.core.words import relation_words
from nlgtui.readers.comparisons import COMPARED, connective_id
from nlgtui.readers.content_plans import ContentPlan, Tree, flattened, leaves, parse
from nlgtui.systems.base import Job, LearntSystem, Listed, Run
from nlgtui.systems.rst import audit
from nlgtui.systems.rst.codec import filled
from nlgtui.systems.rst.orders import Trees, orders, swaps
from nlgtui.systems.rst.row_texts import say_rows
from nlgtui.systems.rst.row_trees import trees_of

if TYPE_CHECKING:
    from nlgtui.systems.rst.model import RstModel
    from nlgtui.wording.realizer import Realizer

_WIDTH, _WIDE = 4, 5
_SAID_ALIKE = {"style_description": "technique_description"}
"""The corpus has no sound sentence with the first."""
_FAULTS = {
    "split": "no one sentence obeyed the plan, so its parts are said in turn",
    "literal": "a fact is stated plainly",
}


def _given(source: Source) -> ContentPlan:
    if source.content == COMPARED:
        return ContentPlan(trees_of(source), source.facts, frozenset(), {}, True)
    plan = parse(source.content)
    return plan._replace(
        facts=tuple(fact._replace(relation=_SAID_ALIKE.get(fact.relation, fact.relation)) for fact in plan.facts)
    )


def _arranged(source: Source, plan: Plan) -> ContentPlan:
    form, trees = cast(tuple[str, Trees], plan.structure)
    return _given(source)._replace(trees=trees, is_rst=form == "RST")


def _plan(source: Source, trees: Trees, is_rst: bool, swapped: int) -> Plan:
    """The given order is the best, and each swap of neighbours costs 1."""
    sentences = tuple(tuple(leaves(tree)) for tree in trees)
    if not is_rst and source.content != COMPARED:  # The model decides where the sentences end.
        sentences = (sum(sentences, ()),)
    return Plan(("RST" if is_rst else "FACT", trees), sentences, float(-swapped), {"swaps": float(-swapped)})


def _relation(source: Source, name: str) -> Piece:
    entity = connective_id(name) if source.content == COMPARED else name
    return Piece(name, "entity", entity) if entity in source.entities else Piece(name, "syntax")


def _fact(source: Source, place: int) -> Marked:
    subject, relation, value = source.facts[place]
    return (
        Piece(source.entities[subject], "entity", subject),
        Piece(f" {relation_words(relation)} ", "relation", fact=place),
        Piece(source.entities[value], "entity", value, place),
    )


class RstSystem(LearntSystem["RstModel"]):
    name, reads, epochs, batch_tokens = "rst", "a content plan, or --compare for a table", 10, 1200
    rate = 8e-3
    is_as_published = False
    """The paper's setting, for rerunning its comparison: a whole plan at a time, by plain beam search."""

    def load_model(self, folder: Path) -> "RstModel":
        from nlgtui.systems.rst.model import RstModel

        return RstModel(folder, self.device)

    @cached_property
    def _realizer(self) -> "Realizer":
        from nlgtui.wording.realizer import Realizer

        return Realizer(shipped("assets") / "graph", self.settings.device, self.settings.rerank)

    def model_name(self, source: Source) -> str:
        if source.content == COMPARED:
            return str(read_manifest(shipped("assets") / "graph")["name"])
        return super().model_name(source)

    def ranked(self, source: Source, draw: int) -> Listed:
        given = _given(source)
        if source.content != COMPARED:
            self.model(source).check(given)
        found, are_all = orders(given.trees, given.facts) if given.is_rst else ({given.trees: 0}, True)
        plans = [_plan(source, trees, given.is_rst, swapped) for trees, swapped in found.items()]
        return Listed(plans, len(plans) if are_all else None, exact=True)

    def plan_of(self, source: Source, structure: Any) -> Plan:
        (form, trees), given = structure, _given(source)
        if sorted(fact for tree in trees for fact in leaves(tree)) != list(range(len(source.facts))):
            raise ValueError("each fact must come once")
        found, _ = orders(given.trees, given.facts)
        return _plan(source, trees, form == "RST", found.get(trees, max(found.values()) + 1) if form == "RST" else 0)

    def edits(self, source: Source, plan: Plan, fact: int) -> Mapping[str, Plan]:
        arranged, given = _arranged(source, plan), _given(source)
        if not arranged.is_rst:
            return {"form": _plan(source, given.trees, True, 0)} if given.is_rst else {}
        found = {"form": _plan(source, flattened(arranged).trees, False, 0)}
        for first, second, trees in swaps(arranged.trees, arranged.facts):
            for name, moved in (("later", first), ("earlier", second)):
                found |= {name: self.plan_of(source, ("RST", trees))} if fact in leaves(moved) else {}
        return found

    def notation(self, source: Source, plan: Plan) -> Marked:
        def spelt(tree: Tree) -> Iterator[Piece]:
            if isinstance(tree, int):
                yield from _fact(source, tree)[source.facts[tree].subject == source.facts[0].subject :]
            else:
                inner = (piece for child in tree[1] for piece in (Piece(",", "syntax"), *spelt(child)))
                yield from (
                    Piece(" "),
                    _relation(source, tree[0]),
                    Piece(" (", "syntax"),
                    *list(inner)[1:],
                    Piece(" )", "syntax"),
                )

        arranged = _arranged(source, plan)
        gap = Piece(" | ", "break") if len(plan.sentences) == len(arranged.trees) else Piece(", ", "syntax")
        pieces = [piece for tree in arranged.trees for piece in (gap, *spelt(tree))][1:]
        return tuple(_tidied(pieces))

    def outline(self, source: Source, plan: Plan | None = None, text: Realization | None = None) -> Sequence[Branch]:
        def branch(tree: Tree) -> Branch:
            if isinstance(tree, int):
                return Branch(_fact(source, tree))
            return Branch((_relation(source, tree[0]),), tuple(map(branch, tree[1])))

        arranged = _arranged(source, plan) if plan else _given(source)
        return [Branch((Piece("RST" if arranged.is_rst else "FACT", "syntax"),), tuple(map(branch, arranged.trees)))]

    def realize(self, jobs: Sequence[Job], checkpoint: Checkpoint = carry_on) -> list[Realization]:
        compared = [(source, _arranged(source, plan).trees) for source, plan in jobs if source.content == COMPARED]
        of_rows = say_rows(self._realizer, compared, checkpoint) if compared else iter(())
        of_plans = iter(super().realize([job for job in jobs if job[0].content != COMPARED], checkpoint))
        return [next(of_rows if source.content == COMPARED else of_plans) for source, _ in jobs]

    def say(self, model: "RstModel", jobs: Sequence[Job], checkpoint: Checkpoint) -> list[Realization]:
        arranged = [(source, _arranged(source, plan)) for source, plan in jobs]
        width = _WIDE if self.settings.rerank or self.is_as_published else _WIDTH
        texts = []
        for (source, plan), passages in zip(
            arranged, model.write(arranged, width, self.settings.rerank, checkpoint), strict=True
        ):
            text = filled([word for found in passages for word in found[0].words], plan, source)
            faults = (
                Fault(found[0].fault, _FAULTS[found[0].fault], *span)
                for found, span in zip(passages, text.spans, strict=False)
                if found[0].fault
            )
            texts.append(replace(text, faults=tuple(faults)))
        return texts

    def alternatives(
        self, source: Source, plan: Plan, rerank: bool, checkpoint: Checkpoint = carry_on
    ) -> list[Alternative]:
        if source.content == COMPARED:
            return []
        model, arranged = self.model(source), _arranged(source, plan)
        [passages] = model.write([(source, arranged)], _WIDE, rerank, checkpoint)
        return [
            Alternative(
                number,
                filled(words, arranged, source),
                {"read back" if rerank else "fluency": score},
            )
            for number, found in enumerate(passages)
            for words, score, _ in found
        ]

    def audit(self, source: Source, text: str) -> Audit:
        from nlgtui.wording.audit import audit as audit_facts

        if source.content == COMPARED:
            named = {end: source.entities[end] for fact in source.facts for end in fact[::2]}
            counted = audit_facts(replace(source, entities=named), text)
        else:
            counted = audit.audit(source, text)
        return counted._replace(classes=audit.connective_classes(source, text))

    def learn(self, sources: Sequence[Source], run: Run) -> Mapping[str, object]:
        from nlgtui.systems.rst.model import learn

        if any(source.content == COMPARED for source in sources):
            raise InputError("compared rows are said by the graph model; train that, without --compare")
        learn(sources, run, follows_tree=not self.is_as_published)
        return {}


def _tidied(pieces: Sequence[Piece]) -> Iterator[Piece]:
    """One space between words, and none inside brackets."""
    last = " "
    for piece in pieces:
        text = piece.text
        if piece.role != "entity":
            text = ", " if text == "," else text.lstrip() if last in " (" or text == " )" else text
        if text:
            yield piece._replace(text=text)
            last = text[-1]
