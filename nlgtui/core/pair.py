"""A plan with its text, and the record that every output format is made from."""

from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Any

from nlgtui.core.plan import Plan
from nlgtui.core.realization import Realization
from nlgtui.core.source import Source
from nlgtui.core.views import Marked, unmarked

RECORD_VERSION = 1

Record = dict[str, Any]


@dataclass(frozen=True)
class Pair:
    source: Source
    plan: Plan
    notation: Marked
    system: str
    model: str
    plan_count: int | None
    exact: bool
    realization: Realization | None = None
    note: str = ""

    @cached_property
    def key(self) -> str:
        return self.source.key(self.plan.structure)

    @property
    def text(self) -> str:
        return self.realization.text if self.realization else ""

    def record(self) -> Record:
        source, plan = self.source, self.plan
        ends = accumulate(len(piece.text) for piece in self.notation)
        record: Record = {
            "version": RECORD_VERSION,
            "system": self.system,
            "model": self.model,
            "file": source.file,
            "id": source.id,
            "line": source.line,
            "entities": dict(source.entities),
            "facts": [list(fact) for fact in source.facts],
            "flags": dict(source.flags),
            "sentences": [list(sentence) for sentence in plan.sentences],
            "structure": plan.structure,
            "key": self.key,
            "plan": unmarked(self.notation),
            "plan_mentions": [
                {"entity": piece.entity, "start": end - len(piece.text), "end": end}
                for piece, end in zip(self.notation, ends, strict=True)
                if piece.entity is not None
            ],
            "rank": plan.rank,
            "score": round(plan.score, 6),
            "terms": {expert: round(term, 6) for expert, term in plan.terms.items()},
            "plan_count": self.plan_count,
            "exact": self.exact,
        }
        optional = {"wordings": dict(source.wordings), "content": source.content, "note": self.note}
        record |= {field: value for field, value in optional.items() if value}
        if self.realization:
            record["text"] = self.realization.text
            record["mentions"] = [mention._asdict() for mention in self.realization.mentions]
            record["faults"] = [fault._asdict() for fault in self.realization.faults]
            record["sentence_spans"] = [list(span) for span in self.realization.spans]
        return record
