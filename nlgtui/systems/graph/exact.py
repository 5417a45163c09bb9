"""Exact ranking on a lattice.

Knowing the best finish from every state, a beam of K partial plans is sure to hold the beginnings of
the K best plans. Each partial plan carries its loss: how far its best finish is below the best plan.
Scores are whole numbers, so ties are true ties, and they keep the lattice's order.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nlgtui.systems.graph.experts import Experts, Opening
from nlgtui.systems.graph.lattice import Ints, lattice_of
from nlgtui.systems.graph.walks import MAX_FACTS_LAST, Step, Walks

MAX_EXACT_FACTS = 8
MAX_DEPTH = 4_000_000
_CHUNK = 1 << 20
_DEEP = 50_000

Floats = NDArray[np.float64]


class Limits(NamedTuple):
    """A `PlanFilter` in node numbers."""

    first: int | None = None
    sentences: int | None = None
    together: tuple[tuple[int, int], ...] = ()
    apart: tuple[tuple[int, int], ...] = ()


class _Found(NamedTuple):
    trail: list[tuple[NDArray[np.int32], NDArray[np.int32]]]
    """For each sentence, each beam entry's parent and move."""
    order: Ints
    losses: Floats


class _Beam(NamedTuple):
    loss: Floats
    parent: Ints
    move: Ints

    def where(self, kept: NDArray[np.bool_]) -> "_Beam":
        return _Beam(self.loss[kept], self.parent[kept], self.move[kept])


def _best(parts: Sequence[_Beam], width: int) -> _Beam:
    """The `width` entries of least loss, in the order they stand."""
    beam = _Beam(*map(np.concatenate, zip(*parts, strict=True))) if len(parts) > 1 else parts[0]
    if len(beam.loss) <= width:
        return beam
    worst = np.partition(beam.loss, width - 1)[width - 1]
    kept = beam.loss < worst
    kept[np.flatnonzero(beam.loss == worst)[: width - np.count_nonzero(kept)]] = True
    return beam.where(kept)


class ExactRanking:
    """Ranks the plans of `facts`, which are said after the facts `before`. Usually that is all and none."""

    exact = True
    _deep: ClassVar["ExactRanking | None"] = None
    """Only one ranking at a time keeps a deep search, which can take hundreds of megabytes."""

    def __init__(
        self,
        experts: Experts,
        limits: Limits,
        facts: Sequence[int],
        before: Sequence[int] = (),
        longest: int = MAX_FACTS_LAST,
    ) -> None:
        self._experts, self._facts = experts, facts
        self._named = {node for fact in before for node in experts.shape[fact]}
        self._offset = len(before)
        self._nodes = list(dict.fromkeys(node for fact in facts for node in experts.shape[fact]))
        shape = tuple((self._nodes.index(s), self._nodes.index(o)) for s, o in (experts.shape[f] for f in facts))
        self._lattice = lattice_of(shape, longest)
        self._allowed, self._allowed_cuts = self._permitted(limits)
        self._scores = np.where(self._allowed, self._move_scores(), -np.inf)
        self._best_finish = self._lattice.fold(self._scores, self._final_scores(), np.add, np.maximum)
        self._found: _Found | None = None

    def _permitted(self, limits: Limits) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        lattice = self._lattice
        moves = np.ones(len(lattice.said), bool)
        if limits.first is not None and not self._offset:
            moves &= (lattice.said > 0) | (np.array(self._nodes)[lattice.root] == limits.first)
        for pairs, forbidden in ((limits.together, 1), (limits.apart, 2)):
            for pair in pairs:
                if all(fact in self._facts for fact in pair):
                    moves &= sum(lattice.facts >> self._facts.index(fact) & 1 for fact in pair) != forbidden
        counts = np.bitwise_count(np.arange(lattice.cut_patterns)) + 1
        return moves, counts == (limits.sentences or counts)

    def _move_scores(self) -> Floats:
        experts, lattice, sentences = self._experts, self._lattice, self._lattice.sentences
        steps = [Step(fact, forward) for fact in self._facts for forward in (True, False)]
        links = experts.link_table(steps)
        endings = np.array([*(experts.total(experts.ending(step)) for step in steps), 0])
        slopes = np.array([experts.total(experts.slope(step.fact)) for step in steps])
        # [set of facts, fact]: what the fact scores for coming after them, in another sentence or in the same one.
        apart, together = (
            lattice.members @ [[experts.total(experts.pair(a, b, same)) for b in self._facts] for a in self._facts]
            for same in (False, True)
        )
        scores, slope = np.zeros(len(sentences.dart)), np.zeros(len(sentences.dart))
        bounds = np.searchsorted(sentences.size, np.arange(1, lattice.size + 2)).tolist()
        for place, level in enumerate(map(slice, bounds, bounds[1:])):
            parent, dart = sentences.parent[level], sentences.dart[level]
            scores[level] = scores[parent] + links[sentences.dart[parent], dart] + place * slopes[dart]
            scores[level] += together[sentences.facts[parent], dart // 2]
            slope[level] = slope[parent] + slopes[dart]
        scores += endings[sentences.dart]

        openings = np.array([[experts.total(experts.opening(node, kind)) for node in self._nodes] for kind in Opening])
        position = lattice.position + self._offset
        named = (lattice.root_is_named == 1) | np.array([node in self._named for node in self._nodes])[lattice.root]
        kind = np.where(position == 0, Opening.FIRST, np.where(named, Opening.NAMED, Opening.NEW))
        moves: Floats = scores[lattice.sentence] + position * slope[lattice.sentence] + openings[kind, lattice.root]
        moves += (apart @ lattice.members.T)[lattice.said, lattice.facts]
        moves[-1] = 0
        return moves

    def _final_scores(self) -> Floats:
        table = self._experts.whole_plan_table(self._lattice.size)
        return np.where(self._allowed_cuts[:, None], table, -np.inf)

    @property
    def possible(self) -> bool:
        return bool(self._best_finish[0] > -np.inf)

    @cached_property
    def count(self) -> int:
        final = np.repeat(self._allowed_cuts, self._lattice.size + 1).astype(float)
        return int(self._lattice.fold(self._allowed.astype(float), final, np.multiply, np.add)[0])

    @property
    def depth(self) -> int:
        return min(self.count, MAX_DEPTH)

    def _grow(self, states: Ints, losses: Floats, width: int) -> _Beam:
        """Says one more sentence in every way, a chunk of the beam at a time to bound memory."""
        lattice = self._lattice
        said = states // lattice.states_per_set
        counts = lattice.move_count[said]
        stops = counts.cumsum()
        shift = lattice.first_move[said] - stops + counts
        ceiling = losses + self._best_finish[states]
        # Each entry has a move that loses nothing, so a full beam's worst loss never grows.
        worst = losses.max() if len(losses) == width else np.finfo(float).max
        parts: list[_Beam] = []
        start = 0
        while start < len(states):
            done = stops[start] - counts[start]
            stop = max(start + 1, int(np.searchsorted(stops, done + _CHUNK, side="right")))
            parent = np.arange(start, stop).repeat(counts[start:stop])
            move = shift[parent] + np.arange(done, stops[stop - 1])
            loss = ceiling[parent] - self._scores[move] - self._best_finish[states[parent] + lattice.stride[move]]
            parts.append(_Beam(loss, parent, move).where(loss <= worst))
            if sum(len(part.loss) for part in parts) > 2 * width:
                parts = [_best(parts, width)]
                worst = parts[0].loss.max()
            start = stop
        return _best(parts, width)

    def _search(self, width: int) -> _Found:
        lattice = self._lattice
        states, losses, trail = np.zeros(1, np.int64), np.zeros(1), []
        while states.min() < lattice.everything * lattice.states_per_set:
            losses, parent, move = self._grow(states, losses, width)
            states = states[parent] + lattice.stride[move]
            trail.append((parent.astype(np.int32), move.astype(np.int32)))
        return _Found(trail, np.argsort(losses, kind="stable"), losses)

    def reach(self, rank: int) -> _Found:
        """Searches at least this deep; going further than asked keeps scrolling from searching at each row."""
        found = self._found
        if found is None or len(found.order) < rank:
            found = self._found = self._search(min(MAX_DEPTH, max(rank, 2 * len(found.order) if found else 0)))
            if len(found.order) > _DEEP and (previous := ExactRanking._deep) is not self:
                ExactRanking._deep = self
                if previous:
                    previous._found = None
        return found

    def loss(self, rank: int) -> float:
        _, order, losses = self.reach(rank)
        return float(losses[order[rank - 1]])

    def walks(self, rank: int) -> Walks:
        trail, order, _ = self.reach(rank)
        entry, walks = order[rank - 1], []
        for parents, moves in reversed(trail):
            walks.append(tuple(Step(self._facts[fact], forward) for fact, forward in self._lattice.walk(moves[entry])))
            entry = parents[entry]
        return tuple(filter(None, reversed(walks)))
