"""Reverse reranking: the best text is the one from which the model best recovers its input."""

from collections.abc import Callable, Sequence

from nlgtui.core.system import Checkpoint
from nlgtui.neural.batches import Scorer, Tokens, log_likelihoods
from nlgtui.neural.search import Hypothesis


def reranked(
    model: Scorer,
    found: Sequence[Sequence[Hypothesis]],
    backwards: Callable[[int, Tokens], tuple[Tokens, Tokens]],
    checkpoint: Checkpoint,
    forward_weight: float = 0.0,
) -> list[list[Hypothesis]]:
    """`backwards` makes the reverse task of an input's place and a text. Scores become mean log probabilities in it."""
    pairs = [backwards(place, text.tokens) for place, texts in enumerate(found) for text in texts]
    totals = zip(log_likelihoods(model, pairs, checkpoint), pairs, strict=True)
    means = iter([total / len(target) for total, (_, target) in totals])
    rescored = [
        [Hypothesis(tokens, next(means) + forward_weight * score) for tokens, score in texts] for texts in found
    ]
    return [sorted(texts, key=lambda text: -text.score) for texts in rescored]
