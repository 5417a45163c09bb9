"""The attentional LSTM that says a content plan and, run backwards, recovers it."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import torch

from nlgtui.core.errors import InputError
from nlgtui.core.source import Source
from nlgtui.core.system import Checkpoint
from nlgtui.neural import batches, store
from nlgtui.neural.recurrent import Recurrent
from nlgtui.neural.reranking import reranked
from nlgtui.neural.search import Hypothesis, Rules
from nlgtui.neural.t5 import END
from nlgtui.neural.trainer import Example
from nlgtui.neural.words import Words
from nlgtui.readers.content_plans import THIS, ContentPlan, flattened, parse
from nlgtui.systems.base import Run
from nlgtui.systems.rst.codec import plan_tokens, slots_of, text_tokens
from nlgtui.systems.rst.guard import Phrasing, TreeGuard, context_of

_BACKWARDS = "BACKWARDS"
_BACKWARD_SHARE, _FACT_SHARE = 0.15, 0.6
_WIDEST = 16
_CUES = ("this", "it", "like", "unlike", "which", "who")


class Passage(NamedTuple):
    """What one search says: a sentence of a plan, or all of it."""

    plan: ContentPlan
    given: tuple[str, ...]


def _passage(source: Source, plan: ContentPlan, number: int | None, previous: Sequence[str]) -> Passage:
    """Whether a sentence says "it" or "this vase" depends on how the one before it did."""
    if number is None:
        return Passage(plan, tuple(plan_tokens(plan, source)))
    own = plan._replace(trees=plan.trees[number : number + 1])
    cues = [f"after {word}" for word in previous if word in _CUES] or ["after another" if number else "first"]
    return Passage(own, (*cues, *["second"] * (number == 1), *plan_tokens(own, source)))


class RstModel:
    def __init__(self, folder: Path, device: torch.device) -> None:
        self.network, tables = store.load_small(folder, Recurrent, device)
        self.words, self._follows_tree = Words(tables["words"]), tables["follows_tree"]
        self._phrasing = Phrasing(self.words, tables["sequels"])
        self._slots = {word for word in self.words.decode(self._phrasing.everything) if word.startswith("<")}
        self._prose = sorted(self._phrasing.everything - set(self.words.encode(self._slots)))

    def check(self, plan: ContentPlan) -> None:
        slots = slots_of(plan)
        for subject, predicate, value in plan.facts:
            is_known = slots[value] == f"<{predicate}>" or f"fact {predicate}" in self.words.ids
            if self._follows_tree and not (is_known and slots[value] in self._slots):
                raise InputError(f"the model cannot say the fact {predicate} of {subject}: it has seen none like it")

    def _search(
        self, passages: Sequence[Passage], width: int, rerank: bool, checkpoint: Checkpoint
    ) -> list[list[Hypothesis]]:
        sources = [self.words.encode(passage.given) for passage in passages]
        rules = Rules.uncounted(self._prose, [2 * len(source) + 50 for source in sources])._replace(
            own=[self.words.encode(self._slots.intersection(slots_of(plan).values())) for plan, _ in passages],
            guards=[TreeGuard(plan, self._phrasing) for plan, _ in passages if self._follows_tree],
        )
        found = batches.write(self.network, sources, rules, width, checkpoint)
        if rerank:
            mark = self.words.ids[_BACKWARDS]
            found = reranked(self.network, found, lambda n, text: ([mark, *text], [*sources[n], END]), checkpoint)
        if width < _WIDEST and (lacking := [place for place, texts in enumerate(found) if not texts]):
            for place, texts in zip(
                lacking, self._search([passages[n] for n in lacking], _WIDEST, False, checkpoint), strict=True
            ):
                found[place] = texts
        return found

    def write(
        self, jobs: Sequence[tuple[Source, ContentPlan]], width: int, rerank: bool, checkpoint: Checkpoint
    ) -> list[list[list[Hypothesis]]]:
        """For each plan, for each of its passages, the texts. Passages that are alike are searched for once."""
        found: list[list[list[Hypothesis]]] = [[] for _ in jobs]
        known: dict[tuple[str, ...], list[Hypothesis]] = {}
        counts = [len(plan.trees) if self._follows_tree and plan.is_rst else 0 for _, plan in jobs]
        for number in range(max([1, *counts])):
            passages = {}
            for place, count in enumerate(counts):
                if number < max(count, 1):
                    previous = self.words.decode(found[place][-1][0].tokens) if number and found[place][-1] else []
                    passages[place] = _passage(*jobs[place], number if count else None, previous)
            new = {passage.given: passage for passage in passages.values() if passage.given not in known}
            known.update(zip(new, self._search(list(new.values()), width, rerank, checkpoint), strict=True))
            for place, passage in passages.items():
                found[place].append(known[passage.given])
        return found


def _pairs(
    source: Source, text: str, follows_tree: bool, rng: random.Random
) -> Iterator[tuple[Sequence[str], list[str]]]:
    plan = parse(source.content)
    words, slots = text_tokens(text, plan, source), slots_of(plan)
    if not follows_tree:
        yield plan_tokens(plan, source), words
    elif all(slots[fact.object] in words for fact in plan.facts if fact.subject == THIS):
        ends = [0, *(place for place, word in enumerate(words, 1) if word == ".")]
        sentences = [words[start:end] for start, end in pairwise(ends)]
        if plan.is_rst and len(sentences) == len(plan.trees):
            for number, (previous, sentence) in enumerate(pairwise([[], *sentences])):
                yield _passage(source, plan, number, previous).given, sentence
        if not plan.is_rst or rng.random() < _FACT_SHARE:
            yield plan_tokens(flattened(plan), source), words


def learn(sources: Sequence[Source], run: Run, follows_tree: bool) -> None:
    """A model that `follows_tree` says an RST plan a sentence at a time, under guard, and learns FACT too."""
    rng = random.Random(run.seed)
    pairs = [
        pair for source in sources for text in source.references for pair in _pairs(source, text, follows_tree, rng)
    ]
    words = Words.learn((token for pair in pairs for side in pair for token in side), marks=[_BACKWARDS, "."])
    sequels = defaultdict(set)
    for _, text in pairs:
        for place, word in enumerate(text):
            sequels[context_of(text[max(0, place - 2) : place])].add(word)
    pairs += [([_BACKWARDS, *text], list(plan)) for plan, text in pairs if rng.random() < _BACKWARD_SHARE]
    examples: list[Example] = [(words.encode(given), [*words.encode(wanted), END]) for given, wanted in pairs]
    network = Recurrent(vocabulary=len(words), width=96, dropout=0.1)
    run.fit(network, examples)
    listed = {context: sorted(found) for context, found in sequels.items()}
    store.save_small(run.out, network, words=words.listed, sequels=listed, follows_tree=follows_tree)
