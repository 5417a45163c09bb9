"""The `phvm` system: long and varied texts from a row of attributes."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from nlgtui.core.errors import InputError
from nlgtui.core.plan import Plan
from nlgtui.core.realization import Alternative, Audit, Realization
from nlgtui.core.source import Source, digest
from nlgtui.core.system import Checkpoint, Settings, carry_on
from nlgtui.core.views import Branch, Marked, Piece
from nlgtui.core.words import relation_words
from nlgtui.systems.base import Job, LearntSystem, Listed, Run
from nlgtui.systems.phvm import alignment, edits
from nlgtui.systems.phvm.edits import Groups
from nlgtui.systems.phvm.filling import filled
from nlgtui.systems.phvm.lore import SUBJECT, Item, Lore, attribute_of

if TYPE_CHECKING:
    from nlgtui.systems.phvm.model import Order, PhvmModel

Structure = tuple[Groups, int]
"""The groups, of facts' places, and the seed of the latents and the words."""

MAX_FACTS = 60
_SENTENCE_BONUS, _FULL_TEXT = 0.1, 4
"""A plan loses this much for each sentence that it has fewer than so many."""
_DRAWS, _FEWEST_PLANS, _MORE_HEAT = 16, 10, 0.15


class PhvmSystem(LearntSystem["PhvmModel"]):
    name, reads, epochs = "phvm", "a row of attributes: facts about one thing", 12
    draws_plans = True
    heat, tries = 0.75, 4
    notice = "phvm writes more than the data holds; only the values come from your file"

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self._lore_in = cache(Lore.load)

    def takes(self, source: Source) -> bool:
        return len({fact.subject for fact in source.facts}) == 1

    def fitness(self, source: Source, manifest: Mapping[str, Any]) -> float:
        return sum(attribute_of(fact.relation) in manifest.get("attributes", ()) for fact in source.facts)

    def _lore(self, source: Source) -> Lore:
        return self._lore_in(self.folder_for(source))

    def load_model(self, folder: Path) -> "PhvmModel":
        from nlgtui.systems.phvm.model import PhvmModel

        return PhvmModel(folder, self.device, self._lore_in(folder))

    def _items(self, source: Source) -> tuple[list[Item], list[Item]]:
        """Those that the model can say, and those whose attribute it has never seen."""
        if len(source.facts) > MAX_FACTS:
            raise InputError(f"{len(source.facts):,} values are past phvm's limit of {MAX_FACTS}; --columns picks some")
        lore = self._lore(source)
        items = lore.items(source)
        known = [item for item in items if item.attribute in ("", *lore.attributes)]
        if not any(item.attribute for item in known):
            raise InputError("no phvm model knows these attributes; `train --system phvm` makes one from your texts")
        return known, [item for item in items if item not in known]

    def _plans(self, source: Source, structures: Sequence[Structure]) -> list[Plan]:
        """The score is the mean log probability of a step, as the whole plan's would favour the shortest."""
        known, strange = self._items(source)
        numbered = [_numbered(known, groups) for groups, _ in structures]
        plans = []
        totals = self.model(source).log_probabilities(known, numbered)
        for structure, groups, total in zip(structures, numbered, totals, strict=True):
            firsts = {item: number for number, group in reversed(list(enumerate(groups))) for item in group}
            sentences = [
                tuple(fact for item in group if firsts[item] == number for fact in known[item].facts if fact != SUBJECT)
                for number, group in enumerate(groups)
            ]
            score = total / (sum(map(len, groups)) + len(groups) + 1) + _SENTENCE_BONUS * min(
                0, len(groups) - _FULL_TEXT
            )
            terms = {"log probability": total, "length": score - total}
            plans.append(Plan(structure, (*sentences, *(item.facts for item in strange)), score, terms))
        return plans

    def ranked(self, source: Source, draw: int) -> Listed:
        known, _ = self._items(source)
        model = self.model(source)
        first = int(digest([source.key(), self.settings.seed, draw])[:10], 16) + 1
        seeds = list(range(first, first + (_DRAWS if model.lore.most == 1 else _FEWEST_PLANS)))
        found = model.draw(known, [0, *seeds[1:]])
        found[0] = found[0] or [[number] for number, item in enumerate(known) if model.lore.most_for(item)]
        drawn = [
            (tuple(tuple(known[item].facts[0] for item in group) for group in groups), seed)
            for groups, seed in zip(found, seeds, strict=True)
            if groups
        ]
        # Few attributes have few plans. Then a plan comes again, with other latents.
        once = list(dict(reversed(drawn)).items())
        again = [structure for structure in drawn if structure not in once][: max(0, _FEWEST_PLANS - len(once))]
        plans = sorted(self._plans(source, once + again), key=lambda plan: -round(plan.score, 4))
        if not (model.lore.is_varied or draw):
            best = plans[0]
            plans[0] = Plan((cast(Structure, best.structure)[0], 0), best.sentences, best.score, best.terms)
        return Listed(plans)

    def plan_of(self, source: Source, structure: Any) -> Plan:
        groups, seed = structure
        said = {member for group in groups for member in group}
        if not all(said.intersection(item.facts) for item in self._items(source)[0] if item.attribute):
            raise ValueError("a value is in no group")
        return self._plans(source, [(groups, int(seed))])[0]

    def edits(self, source: Source, plan: Plan, fact: int) -> Mapping[str, Plan]:
        groups, seed = cast(Structure, plan.structure)
        member = next((item.facts[0] for item in self._items(source)[0] if fact in item.facts), None)
        found = {} if member is None else edits.edits(groups, member)
        plans = self._plans(source, [(edited, seed) for edited in found.values()]) if found else []
        return dict(zip(found, plans, strict=True))

    def notation(self, source: Source, plan: Plan) -> Marked:
        known, strange = self._items(source)
        groups = [[known[item] for item in group] for group in _numbered(known, cast(Structure, plan.structure)[0])]
        pieces: list[Piece] = []
        said: set[str] = set()
        for group in (*groups, *([item] for item in strange)):
            pieces.append(Piece(" | ", "break"))
            for place, item in enumerate(group):
                pieces += [
                    Piece(", " * bool(place) + "↺" * (item.entity in said) + "¬" * (item.truth is False), "syntax")
                ]
                pieces.append(Piece(item.names[0], "entity", item.entity, item.facts[0] if item.attribute else None))
                said.add(item.entity)
            pieces += [] if group else [Piece("∅", "syntax")]
        return tuple(piece for piece in pieces[1:] if piece.text)

    def outline(self, source: Source, plan: Plan | None = None, text: Realization | None = None) -> Sequence[Branch]:
        """Each pair, marked if the text lacks it or says it again."""
        counts = Counter(mention.entity for mention in text.mentions) if text else None
        hosts = {fact: item.entity for item in self._lore(source).items(source) for fact in item.facts}
        pairs = []
        for place, (_, relation, value) in enumerate(source.facts):
            count = counts[hosts[place]] if counts is not None else 1
            mark = " ✗ missing" if not count else f" ↺{count}" if count > 1 else ""
            label = Piece(f"{relation_words(relation)} ", "relation", fact=place)
            pairs.append(Branch((label, Piece(source.entities[value], "entity", value, place), Piece(mark, "syntax"))))
        subject = source.facts[0].subject
        chance = (
            [Branch((Piece(f"P(plan) = {math.exp(plan.terms['log probability']):.2g}", "syntax"),))] if plan else []
        )
        return [Branch((Piece(source.entities[subject], "entity", subject),), tuple(pairs)), *chance]

    def _order(self, source: Source, plan: Plan, attempt: int) -> "Order":
        from nlgtui.systems.phvm.model import Order

        (groups, seed), known = cast(Structure, plan.structure), self._items(source)[0]
        heat = self.heat + _MORE_HEAT * attempt if seed or attempt else 0
        return Order(source, known, _numbered(known, groups), seed + attempt * _DRAWS, heat)

    def say(self, model: "PhvmModel", jobs: Sequence[Job], checkpoint: Checkpoint) -> list[Realization]:
        """A text that has a fault, or that an earlier plan of its source got too, is drawn again."""
        texts: dict[int, Realization] = {}
        owners: dict[tuple[str, str], Plan] = {}
        waiting = list(range(len(jobs)))
        for attempt in range(self.tries):
            orders = [self._order(*jobs[place], attempt) for place in waiting]
            written, waiting = zip(waiting, orders, model.write(orders, checkpoint), strict=True), []
            for place, order, words in written:
                source, plan = jobs[place]
                text = filled(model.lore, source, order.items, order.groups, words, self._items(source)[1])
                if place not in texts or len(text.faults) <= len(texts[place].faults):
                    texts[place] = text
                if text.faults or owners.setdefault((source.key(), text.text), plan) != plan:
                    waiting.append(place)
        return [texts[place] for place in range(len(jobs))]

    def alternatives(
        self, source: Source, plan: Plan, rerank: bool, checkpoint: Checkpoint = carry_on
    ) -> list[Alternative]:
        model, orders = self.model(source), [self._order(source, plan, attempt) for attempt in range(4)]
        texts = (
            filled(model.lore, source, order.items, order.groups, words, self._items(source)[1])
            for order, words in zip(orders, model.write(orders, checkpoint), strict=True)
        )
        return [Alternative(0, text, {"heat": order.heat}) for order, text in zip(orders, texts, strict=True)]

    def audit(self, source: Source, text: str) -> Audit:
        return alignment.audit(self._lore(source), source, text)

    def learn(self, sources: Sequence[Source], run: Run) -> Mapping[str, object]:
        from nlgtui.systems.phvm.training import learn

        return {"attributes": learn(sources, run).attributes}


def _numbered(items: Sequence[Item], groups: Groups) -> list[list[int]]:
    """Facts' places -> items' numbers."""
    numbers = {fact: number for number, item in enumerate(items) for fact in item.facts}
    return [[numbers[member] for member in group] for group in groups]
