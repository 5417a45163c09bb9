"""BLEU and chrF++ against references, with a paired bootstrap between systems. All of it is sacrebleu's."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

from sacrebleu.metrics.base import Metric
from sacrebleu.metrics.bleu import BLEU
from sacrebleu.metrics.chrf import CHRF
from sacrebleu.significance import PairedTest

from nlgtui.core.words import is_unspaced


class Overlap(NamedTuple):
    scores: list[float]
    """For each system."""
    p_values: list[float | None]
    """Of each system's difference from the first."""
    signature: str


def overlaps(systems: Sequence[Sequence[str]], references: Sequence[Sequence[str]]) -> dict[str, Overlap]:
    """Each system has a text for each source, and each source at least one reference."""
    streams: Any = list(zip_longest(*references))
    tokenize = "zh" if 2 * sum(is_unspaced(texts[0]) for texts in references) > len(references) else None
    metrics: dict[str, Metric] = {
        "BLEU": BLEU(lowercase=True, force=True, tokenize=tokenize, references=streams),
        "chrF++": CHRF(word_order=2, lowercase=True, references=streams),
    }
    found = {}
    for name, metric in metrics.items():
        if len(systems) == 1:
            score = metric.corpus_score(systems[0], None).score
            found[name] = Overlap([score], [None], str(metric.get_signature()))
            continue
        named = [(str(number), texts) for number, texts in enumerate(systems)]
        signatures, table = PairedTest(named, {name: metric}, None, "bs", n_samples=1000)()
        [(key, signature)] = signatures.items()
        results: Any = table[key]
        # sacrebleu finds the smallest p between systems that score alike on every sample.
        p_values = [1.0 if result.score == results[0].score else float(result.p_value) for result in results[1:]]
        found[name] = Overlap([result.score for result in results], [None, *p_values], str(signature))
    return found
