"""The `code` system: one-line summaries of SQL and C#. Each of the search's best summaries is a plan."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from nlgtui.core.errors import InputError
from nlgtui.core.plan import Plan
from nlgtui.core.realization import Audit, Realization
from nlgtui.core.source import Source
from nlgtui.core.system import Checkpoint
from nlgtui.core.views import Branch, Marked, Piece
from nlgtui.readers.code import Token, tokens_of
from nlgtui.systems.base import Job, LearntSystem, Listed, Run
from nlgtui.systems.code.bags import words_of
from nlgtui.wording.draft import Draft

if TYPE_CHECKING:
    from nlgtui.systems.code.model import CodeModel, Summary

_LONGEST_NOTATION = 60


def _language(source: Source) -> str:
    return source.content.partition("\n")[0]


def _plan(summary: "Summary", score: float) -> Plan:
    return Plan(summary, ((),), score, {"expected overlap": score})


def _piece(token: Token, text: str, heat: float = 0.0) -> Piece:
    return Piece(
        text, "entity" if token.alias else "plain" if token.is_code else "syntax", token.alias or None, heat=heat
    )


class CodeSystem(LearntSystem["CodeModel"]):
    name, reads, epochs = "code", "SQL or C#", 12
    notice = "code guesses a question that the code answers, and can be wrong"

    def fitness(self, source: Source, manifest: Mapping[str, Any]) -> float:
        return manifest.get("language") == _language(source)

    def load_model(self, folder: Path) -> "CodeModel":
        from nlgtui.systems.code.model import CodeModel

        return CodeModel(folder, self.device)

    def ranked(self, source: Source, draw: int) -> Listed:
        if not self.fitness(source, self.manifests[self.folder_for(source)]):
            raise InputError(f"the model was not trained on {_language(source)}")
        return Listed([_plan(*found) for found in self.model(source).summaries(source)])

    def plan_of(self, source: Source, structure: Any) -> Plan:
        if not structure or any(
            word.startswith("<") and word[1:-1] not in source.entities for word in structure if word != "<"
        ):
            raise ValueError("no summary of this code")
        return _plan(structure, self.model(source).scores(source, [structure])[0])

    def notation(self, source: Source, plan: Plan) -> Marked:
        """The anonymised code, as far as a line can show it."""
        tokens = [token for token in tokens_of(source.content) if token.is_code]
        pieces = [
            p for token in tokens[:_LONGEST_NOTATION] for p in (Piece(" "), _piece(token, token.alias or token.text))
        ]
        return *pieces[1:], *[Piece(" …", "syntax")] * (len(tokens) > _LONGEST_NOTATION)

    def outline(self, source: Source, plan: Plan | None = None, text: Realization | None = None) -> Sequence[Branch]:
        """The code's lines, shaded by attention once there is a text."""
        tokens, lines = tokens_of(source.content), [list[Piece]()]
        for token, heat in zip(tokens, (text and text.attention) or [0.0] * len(tokens), strict=True):
            for number, part in enumerate(token.text.split("\n")):
                lines += [[]] * bool(number)
                lines[-1].append(_piece(token, part, heat))
        return [Branch(tuple(line)) for line in lines]

    def say(self, model: "CodeModel", jobs: Sequence[Job], checkpoint: Checkpoint) -> list[Realization]:
        texts = []
        for source, plan in jobs:
            checkpoint()
            draft, summary = Draft(), cast("Summary", plan.structure)
            for word in summary:
                if word[1:-1] in source.entities:
                    draft.name(source.entities[word[1:-1]], word[1:-1], is_verbatim=True)
                else:
                    is_glued = word in "?.,:;)!/" or draft.text.endswith(("(", "/"))
                    draft.write(" " * (not is_glued) + model.spellings.get(word, word))
            looks = model.attention(source, summary)
            heats = (
                max((looks.get(word, 0.0) for word in words_of(t)), default=0.0) for t in tokens_of(source.content)
            )
            texts.append(replace(draft.finish(), attention=tuple(heats)))
        return texts

    def audit(self, source: Source, text: str) -> Audit:
        """A summary need name nothing."""
        return Audit(0, 0, 0, 0, 0)

    def learn(self, sources: Sequence[Source], run: Run) -> Mapping[str, object]:
        from nlgtui.systems.code.model import learn

        if len(set(map(_language, sources))) > 1:
            raise InputError("a code model is for one language; train SQL and C# apart")
        learn(sources, run)
        return {"language": _language(sources[0])}
