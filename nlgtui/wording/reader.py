"""A logistic model of whether a sentence says a fact: this relation, this way round, of this entity.

It weighs `clues`, which takes a hundredth of the time that reading the sentence back with the realizer does.
"""

import random
from array import array
from collections.abc import Container, Iterable, Mapping, Sequence

import numpy as np

from nlgtui.wording.clues import clues
from nlgtui.wording.frames import Pair
from nlgtui.wording.spoiling import readings

_UNIT = 0.2
"""Weights are stored as whole multiples of it."""
_LEAST_RIGHT, _LEAST_SIGHTINGS = 2, 20
"""A clue is weighed once it has been seen so often in right readings, or in any."""
_FORGOTTEN_SHARE = 0.25
"""Of readings, to be judged as if their relation had never been seen."""
_EPOCHS, _BATCH, _RATE, _SHRINKAGE = 4, 256, 0.25, 0.5


def log_odds(weights: Mapping[str, int], found: Iterable[str]) -> float:
    return _UNIT * sum(weights.get(clue, 0) for clue in set(found))


def learn_weights(pairs: Sequence[Pair], known: Container[str], start: Mapping[str, int]) -> dict[str, int]:
    """AdaGrad from the weights in `start`, with an L1 pull towards them that leaves most clues unweighted."""
    rng = random.Random(0)
    numbers: dict[str, int] = {}
    rows = []
    for (link, others, layout), is_right in readings(pairs, rng):
        is_known = link.relation in known and rng.random() > _FORGOTTEN_SHARE
        found = clues(link, others, layout, is_known)
        rows.append((array("i", [numbers.setdefault(clue, len(numbers)) for clue in dict.fromkeys(found)]), is_right))
    if not rows:
        return dict(start)
    sightings = np.bincount(np.concatenate([row for row, _ in rows]))
    when_right = np.bincount(np.concatenate([row for row, is_right in rows if is_right]), minlength=len(sightings))
    is_weighed = (when_right >= _LEAST_RIGHT) | (sightings >= _LEAST_SIGHTINGS)
    base = _UNIT * np.array([start.get(clue, 0) for clue in numbers])
    change, squares = np.zeros(len(base)), np.ones(len(base))
    for _ in range(_EPOCHS):
        rng.shuffle(rows)
        for first in range(0, len(rows), _BATCH):
            batch, truths = zip(*rows[first : first + _BATCH], strict=True)
            owners = np.arange(len(batch)).repeat([len(row) for row in batch])
            used, places, counts = np.unique(np.concatenate(batch), return_inverse=True, return_counts=True)
            scores = np.bincount(owners, (base[used] + change[used])[places])
            errors = 0.5 + 0.5 * np.tanh(scores / 2) - np.array(truths)
            gradient = np.bincount(places, errors[owners])
            squares[used] += gradient**2
            rates = _RATE / np.sqrt(squares[used]) * is_weighed[used]
            moved = change[used] - rates * gradient
            pull = rates * _SHRINKAGE * counts / sightings[used]
            change[used] = np.sign(moved) * np.maximum(np.abs(moved) - pull, 0)
    learnt = dict(zip(numbers, ((base + change) / _UNIT).round().astype(int).tolist(), strict=True))
    return {clue: weight for clue, weight in sorted({**start, **learnt}.items()) if weight}
