"""The attentional LSTM that says a content plan and, run backwards, recovers it."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import torch
from cachetools import LRUCache

from nlgtui.core.errors import InputError
from nlgtui.core.source import Source
from nlgtui.core.system import Checkpoint
from nlgtui.neural import batches, store
from nlgtui.neural.consensus import by_consensus
from nlgtui.neural.recurrent import Recurrent
from nlgtui.neural.reranking import reranked
from nlgtui.neural.search import Hypothesis, Rules
from nlgtui.neural.t5 import END
from nlgtui.neural.trainer import Example
from nlgtui.neural.words import Words
from nlgtui.readers.content_plans import THIS, ContentPlan, Tree, flattened, leaves, parse
from nlgtui.systems.base import Run
from nlgtui.systems.rst.codec import plan_tokens, reslotted, slots_of, text_tokens
from nlgtui.systems.rst.fallbacks import literal, simpler
from nlgtui.systems.rst.guard import Phrasing, TreeGuard, context_of

_BACKWARDS = "BACKWARDS"
_BACKWARD_SHARE = 0.15
_NARROW, _WIDEST, _GRAM_COST = 2, 12, 0.72
_CACHED_PASSAGES = 20_000
_CUES = ("this", "it", "like", "unlike", "which", "who")


class Passage(NamedTuple):
    """What one search says: a sentence of a plan, or all of it."""

    plan: ContentPlan
    given: tuple[str, ...]


class Wording(NamedTuple):
    words: list[str]
    score: float
    fault: str = ""


def _passage(source: Source, plan: ContentPlan, tree: Tree | None, previous: Sequence[str], number: int) -> Passage:
    """Whether a sentence says "it" or "this vase" depends on how the one before it did."""
    if tree is None:
        return Passage(plan, tuple(plan_tokens(plan, source)))
    own = plan._replace(trees=(tree,), is_rst=True)
    cues = [f"after {word}" for word in previous if word in _CUES] or ["after another" if number else "first"]
    return Passage(own, (*cues, *["second"] * (number == 1), *plan_tokens(own, source)))


class RstModel:
    def __init__(self, folder: Path, device: torch.device) -> None:
        self.network, tables = store.load_small(folder, Recurrent, device)
        self.words, self._follows_tree = Words(tables["words"]), tables["follows_tree"]
        self._phrasing = Phrasing(self.words, tables["sequels"])
        self._slots = {word for word in self.words.decode(self._phrasing.everything) if word.startswith("<")}
        self._prose = sorted(self._phrasing.everything - set(self.words.encode(self._slots)))
        self._cache: LRUCache[object, list[Wording]] = LRUCache(_CACHED_PASSAGES)

    def check(self, plan: ContentPlan) -> None:
        for _, predicate, _ in plan.facts:
            if self._follows_tree and f"<{predicate}>" not in self._slots:
                raise InputError(f"the model cannot say the fact {predicate}: it has seen none like it")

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
        elif self._follows_tree:
            found = [by_consensus(texts, _GRAM_COST) for texts in found]
        return found

    def _in_parts(self, source: Source, plan: ContentPlan, previous: Sequence[str], checkpoint: Checkpoint) -> Wording:
        words, faults = list[str](), ["split"]
        for tree in simpler(plan):
            passage = _passage(source, plan, tree, words or previous, 2 * bool(words or previous))
            [[said, *_]] = self._wordings([(source, passage, words or previous)], _NARROW, False, checkpoint)
            words = [
                *words[:-1],
                *[";" if plan.is_rst else "."] * bool(words),
                *reslotted(said.words, passage.plan, plan),
            ]
            faults.append(said.fault)
        return Wording(words or literal(plan), 0.0, "split" if words and "literal" not in faults else "literal")

    def _wordings(
        self, asked: Sequence[tuple[Source, Passage, Sequence[str]]], width: int, rerank: bool, checkpoint: Checkpoint
    ) -> list[list[Wording]]:
        """Each passage comes with the words before it. Those that are alike are searched for once."""
        known = {p.given: found for _, p, _ in asked if (found := self._cache.get((p.given, width, rerank)))}
        for tried in (width, _WIDEST):
            new = {passage.given: passage for _, passage, _ in asked if not known.get(passage.given)}
            for given, texts in zip(new, self._search(list(new.values()), tried, rerank, checkpoint), strict=True):
                known[given] = [Wording(self.words.decode(tokens), score) for tokens, score in texts]
        for source, (plan, given), previous in asked:
            known[given] = self._cache[given, width, rerank] = known[given] or [
                self._in_parts(source, plan, previous, checkpoint)
            ]
        return [known[passage.given] for _, passage, _ in asked]

    def write(
        self, jobs: Sequence[tuple[Source, ContentPlan]], width: int, rerank: bool, checkpoint: Checkpoint
    ) -> list[list[list[Wording]]]:
        """For each plan, for each of its passages, the wordings."""
        found: list[list[list[Wording]]] = [[] for _ in jobs]
        trees = [plan.trees if self._follows_tree and plan.is_rst else (None,) for _, plan in jobs]
        for number in range(max(map(len, trees), default=0)):
            previous = {n: found[n][-1][0].words if number else [] for n, own in enumerate(trees) if number < len(own)}
            asked = [
                (jobs[n][0], _passage(*jobs[n], trees[n][number], words, number), words)
                for n, words in previous.items()
            ]
            for place, (_, passage, _), own in zip(
                previous, asked, self._wordings(asked, width, rerank, checkpoint), strict=True
            ):
                found[place].append([w._replace(words=reslotted(w.words, passage.plan, jobs[place][1])) for w in own])
        return found


def _pairs(source: Source, text: str, follows_tree: bool) -> Iterator[tuple[Sequence[str], list[str]]]:
    plan = parse(source.content)
    words, slots = text_tokens(text, plan, source), slots_of(plan)

    def says_all(trees: Sequence[Tree], said: Sequence[str]) -> bool:
        facts = (plan.facts[place] for tree in trees for place in leaves(tree))
        return all(slots[fact.object] in said for fact in facts if fact.subject == THIS)

    if not follows_tree:
        yield plan_tokens(plan, source), words
        return
    ends = [0, *(place for place, word in enumerate(words, 1) if word == ".")]
    sentences = [words[start:end] for start, end in pairwise(ends)]
    if plan.is_rst and len(sentences) == len(plan.trees):
        for number, (previous, sentence) in enumerate(pairwise([[], *sentences])):
            if says_all([plan.trees[number]], sentence):
                own, given = _passage(source, plan, plan.trees[number], previous, number)
                yield given, reslotted(sentence, plan, own)
    if says_all(plan.trees, words):
        yield plan_tokens(flattened(plan), source), words


def learn(sources: Sequence[Source], run: Run, follows_tree: bool) -> None:
    """A model that `follows_tree` says an RST plan a sentence at a time, under guard, and learns FACT too."""
    rng = random.Random(run.seed)
    pairs = [pair for source in sources for text in source.references for pair in _pairs(source, text, follows_tree)]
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
