"""The generator and the parser: one adapter on T5-small, run in both directions."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import torch

from nlgtui.core.realization import Fault, Mention, Realization
from nlgtui.core.system import Checkpoint, carry_on
from nlgtui.neural import adapters, batches
from nlgtui.neural.devices import fast_format
from nlgtui.neural.guards import no_repeats
from nlgtui.neural.reranking import reranked
from nlgtui.neural.search import Guard, Hypothesis, Rules
from nlgtui.neural.t5 import END
from nlgtui.systems.amr.codec import PARSE, Codec, values_of
from nlgtui.systems.amr.spotting import concepts, is_due, is_negative, negates
from nlgtui.systems.amr.units import Unit, walk
from nlgtui.wording.draft import Draft

_WIDTH = 4
_DATES, _BEFORE_DATE = ("year", "month", "day"), "in on of In On from since during".split()
_OMISSION_COST, _FORWARD_WEIGHT = 0.3, 2.0


class Candidate(NamedTuple):
    text: Realization
    score: float
    is_true: bool
    """Whether it negates just if its graph does."""


class AmrModel:
    def __init__(self, folder: Path, device: torch.device, anonymises: bool = True) -> None:
        self.network, vocabulary = adapters.load(folder, device, fast_format(device))
        self._codec, self._anonymises = Codec(vocabulary), anonymises
        self._pieces = [token for token, spelling in enumerate(vocabulary.spellings) if spelling]
        self._before_date = {token for word in _BEFORE_DATE for token in vocabulary.encode(f" {word}")[-1:]}
        [self._not] = vocabulary.encode(" not")

    def _values(self, tree: Unit) -> list[Unit]:
        return values_of(tree) if self._anonymises else []

    def _guard(self, values: Sequence[Unit]) -> Guard:
        """A date that says when needs its preposition. Else it may pass for an object."""
        adjuncts = [
            slot
            for slot, unit in zip(self._codec.slots, values, strict=False)
            if unit.role == "time" and unit.words in _DATES
        ]
        repeats = no_repeats(4)
        return lambda written: [*repeats(written), *(() if self._before_date.intersection(written[-1:]) else adjuncts)]

    def _filled(self, tree: Unit, tokens: Sequence[int]) -> Realization:
        draft, values = Draft(), self._values(tree)
        parts = self._codec.parts(tokens)
        has_stray_quote = sum(part.count('"') for part in parts if isinstance(part, str)) % 2
        for part in parts:
            if isinstance(part, int):
                is_name = bool(values[part].words)
                draft.name(values[part].value, values[part].entity, is_verbatim=is_name)
            elif part == " ":
                draft.text += " " * bool(draft.text)
            elif not (part.startswith(".") and draft.text.endswith(".") and isinstance(parts[-2:][0], int)):
                draft.write(part.replace('"', "").rstrip() if has_stray_quote else part)
        draft.text = draft.text.rstrip()
        text = draft.finish()
        found = list(concepts(tree, text.text, (range(m.start, m.end) for m in text.mentions)))
        mentions = [*text.mentions, *(Mention(unit.entity or "", start, end) for unit, start, end in found)]
        said = {unit.words for unit, _, _ in found}
        lacking = dict.fromkeys(unit.words for unit in walk(tree) if is_due(unit) and unit.words not in said)
        faults = tuple(Fault("doubt", f"no word was found for “{concept}”", 0, len(text.text)) for concept in lacking)
        return replace(text, mentions=tuple(sorted(mentions, key=lambda mention: mention.start)), faults=faults)

    def _search(
        self, trees: Sequence[Unit], must_negate: bool, rerank: bool, checkpoint: Checkpoint
    ) -> list[list[Candidate]]:
        codec, values = self._codec, [self._values(tree) for tree in trees]
        sources = [codec.tree(tree, own) for tree, own in zip(trees, values, strict=True)]
        uses = [
            [sum(u.entity == value.entity for u in walk(tree)) for value in own]
            for tree, own in zip(trees, values, strict=True)
        ]
        rules = Rules(
            counted=[*codec.slots, *[self._not] * must_negate],
            most=[[*own, *[0] * (len(codec.slots) - len(own)), *[2] * must_negate] for own in uses],
            closing=(),
            common=self._pieces,
            own=[()] * len(trees),
            longest=[len(source) + 15 for source in sources],
            guards=[self._guard(own) for own in values],
        )
        found: Sequence[Sequence[Hypothesis]] = batches.write(self.network, sources, rules, _WIDTH, checkpoint)
        if rerank:
            parse = codec.mark(PARSE)
            found = reranked(
                self.network, found, lambda n, text: ([parse, *text, END], sources[n]), checkpoint, _FORWARD_WEIGHT
            )
        candidates = []
        for tree, hypotheses in zip(trees, found, strict=True):
            texts = [(self._filled(tree, tokens), score) for tokens, score in hypotheses]
            judged = [
                Candidate(
                    text, score - _OMISSION_COST * len(text.faults), negates(tree, text.text) == is_negative(tree)
                )
                for text, score in texts
                if text.text
            ]
            candidates.append(sorted(judged, key=lambda candidate: (not candidate.is_true, -candidate.score)))
        return candidates

    def candidates(self, trees: Sequence[Unit], rerank: bool, checkpoint: Checkpoint) -> list[list[Candidate]]:
        """For each tree, best first. If none keeps its negation, the search is run again and must say "not"."""
        found = self._search(trees, False, rerank, checkpoint)
        again = [n for n, texts in enumerate(found) if is_negative(trees[n]) and not (texts and texts[0].is_true)]
        for place, texts in zip(again, self._search([trees[n] for n in again], True, rerank, checkpoint), strict=True):
            found[place] = texts + found[place]
        return found

    def parse(self, sentences: Sequence[str]) -> list[str]:
        """A graph in PENMAN for each, or what the parser wrote in its place."""
        codec = self._codec
        sources = [[codec.mark(PARSE), *codec.text([sentence])] for sentence in sentences]
        marks = range(codec.mark(PARSE) + 2, self._pieces[0])
        rules = Rules.uncounted([*marks, *self._pieces], [3 * len(source) + 10 for source in sources])
        return [
            codec.penman(found[0].tokens) if found else ""
            for found in batches.write(self.network, sources, rules, 1, carry_on)
        ]
