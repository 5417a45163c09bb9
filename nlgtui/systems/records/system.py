"""The `records` system: chooses which records to say, orders them, and says them with their own numbers."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from nlgtui.core.errors import InputError
from nlgtui.core.plan import Plan
from nlgtui.core.realization import Alternative, Audit, Fault, Realization
from nlgtui.core.source import Source
from nlgtui.core.system import Checkpoint, carry_on
from nlgtui.core.views import Branch, Marked, Piece
from nlgtui.systems.base import Job, LearntSystem, Listed, Run
from nlgtui.systems.records.alignment import words_of
from nlgtui.systems.records.records import NUMBER, Record, records_of, slots_of
from nlgtui.wording.draft import Draft

if TYPE_CHECKING:
    from nlgtui.systems.records.model import RecordsModel

MAX_RECORDS = 500


def _chosen(source: Source, plan: Plan) -> list[Record]:
    records = records_of(source)
    return [records[place] for place in cast(Sequence[int], plan.structure)]


def _filled(words: Sequence[str], chosen: list[Record]) -> Realization:
    draft, slots = Draft(), slots_of(chosen)
    for word in words:
        if word in slots:
            opens = draft.text.endswith(".")
            draft.name(slots[word].spoken.capitalize() if opens else slots[word].spoken, slots[word].entity)
        else:
            draft.write(word if word in ",.%;:!?" else f" {word}")
    return draft.finish()


def _listed(source: Source, chosen: Sequence[Record]) -> Realization:
    draft = Draft()
    for record in chosen:
        draft.name(record.kind, record.entity)
        for place, (_, field, value) in enumerate(source.facts[fact] for fact in record.facts):
            draft.write(f"{',' if place else ':'} {field}")
            draft.name(source.entities[value], value)
        draft.write(".")
    draft.faults.append(Fault("literal", "the model found no text for this plan"))
    return draft.finish()


class RecordsSystem(LearntSystem["RecordsModel"]):
    name, reads, epochs, batch_tokens = "records", "typed records", 20, 4000
    notice = "records chooses what to say; only the figures come straight from your file"

    def takes(self, source: Source) -> bool:
        return bool(source.facts)

    def load_model(self, folder: Path) -> "RecordsModel":
        from nlgtui.systems.records.model import RecordsModel

        return RecordsModel(folder, self.device)

    def ranked(self, source: Source, draw: int) -> Listed:
        records, model = records_of(source), self.model(source)
        if len(records) > MAX_RECORDS:
            raise InputError(f"{len(records):,} records are past the limit of {MAX_RECORDS}")
        if not any(map(model.can_choose, records)):
            kinds = ", ".join(self.manifests[self.folder_for(source)]["kinds"])
            raise InputError(f"the model knows none of these records, only {kinds}; `train` makes one for others")
        # The search ranks by the mean for a step. The total would favour saying little.
        return Listed([self._scored(records, chosen, total) for chosen, total in model.choose(records)])

    @staticmethod
    def _scored(records: Sequence[Record], chosen: Sequence[Record], total: float) -> Plan:
        facts, score = tuple(fact for record in chosen for fact in record.facts), total / (len(chosen) + 1)
        return Plan(
            tuple(map(records.index, chosen)), (facts,), score, {"log probability": total, "length": score - total}
        )

    def plan_of(self, source: Source, structure: Any) -> Plan:
        records, model = records_of(source), self.model(source)
        chosen = [records[place] for place in structure]
        if not chosen or not all(map(model.can_choose, chosen)):
            raise ValueError("no records that can be said")
        return self._scored(records, chosen, model.log_probability(records, chosen))

    def edits(self, source: Source, plan: Plan, fact: int) -> Mapping[str, Plan]:
        records, order = records_of(source), cast(tuple[int, ...], plan.structure)
        own = next(place for place, record in enumerate(records) if fact in record.facts)
        if own not in order:
            orders = {"merge": (*order, own)} if self.model(source).can_choose(records[own]) else {}
        else:
            at, others = order.index(own), tuple(place for place in order if place != own)
            places = {"earlier": max(0, at - 1), "later": at + 1, "root": 0}
            orders = {name: (*others[:place], own, *others[place:]) for name, place in places.items()} | {
                "split": others
            }
        return {name: self.plan_of(source, edited) for name, edited in orders.items() if edited not in (order, ())}

    def notation(self, source: Source, plan: Plan) -> Marked:
        names = (Piece(source.entities[r.entity], "entity", r.entity, r.facts[0]) for r in _chosen(source, plan))
        return tuple(piece for name in names for piece in (Piece(" → ", "syntax"), name))[1:]

    def outline(self, source: Source, plan: Plan | None = None, text: Realization | None = None) -> Sequence[Branch]:
        """A line for each record, the chosen ones numbered."""
        order, lines = cast(tuple[int, ...], plan.structure) if plan else (), []
        for place, record in enumerate(records_of(source)):
            line = [Piece(f"{order.index(place) + 1:>2} " if place in order else "   ", "syntax")]
            line.append(Piece(source.entities[record.entity], "entity", record.entity, record.facts[0]))
            for fact in record.facts:
                _, field, value = source.facts[fact]
                if field != "time":
                    line += [Piece(f" {field} ", "syntax"), Piece(source.entities[value], "entity", value, fact)]
            lines.append(Branch(tuple(line)))
        return lines

    def say(self, model: "RecordsModel", jobs: Sequence[Job], checkpoint: Checkpoint) -> list[Realization]:
        choices = [_chosen(*job) for job in jobs]
        return [
            _filled(model.words.decode(found[0].tokens), chosen) if found else _listed(source, chosen)
            for (source, _), chosen, found in zip(jobs, choices, model.write(choices, checkpoint), strict=True)
        ]

    def alternatives(
        self, source: Source, plan: Plan, rerank: bool, checkpoint: Checkpoint = carry_on
    ) -> list[Alternative]:
        model, chosen = self.model(source), _chosen(source, plan)
        [found] = model.write([chosen], checkpoint)
        return [Alternative(0, _filled(model.words.decode(t), chosen), {"fluency": score}) for t, score in found]

    def audit(self, source: Source, text: str) -> Audit:
        """Leaving records out is the task, so only numbers that no record holds count as errors."""
        held = {v.number for record in records_of(source) for v in record.slots.values() if v.number is not None}
        said = {float(word) for word in words_of(text) if NUMBER.fullmatch(word)}
        return Audit(len(held), len(said & held), 0, 0, len(said - held))

    def learn(self, sources: Sequence[Source], run: Run) -> Mapping[str, object]:
        from nlgtui.systems.records.model import learn

        return {"kinds": learn(sources, run)}
