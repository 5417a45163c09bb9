"""The figures of several systems side by side: measured on their texts, or tallied from people's ratings."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from nlgtui.core.realization import Audit
from nlgtui.metrics.diversity import distinct, self_bleu
from nlgtui.metrics.overlap import overlaps
from nlgtui.metrics.significance import fisher, sign_test
from nlgtui.readers.sheet import EXTRA, FLUENCY, VERDICTS, Rating

ERRORS = ("omissions", "repetitions", "hallucinations")


class Measure(NamedTuple):
    values: Sequence[float | None]
    """For each system."""
    p_values: Sequence[float | None] = ()
    """Of each system's difference from the first."""
    about: str = ""


def _counted(counts: Sequence[int], totals: Sequence[int], about: str) -> Measure:
    others = zip(counts[1:], totals[1:], strict=True)
    return Measure(counts, [None, *(fisher(counts[0], totals[0], *other) for other in others)], about)


def measured(
    systems: Sequence[Sequence[Sequence[str]]], audits: Sequence[Sequence[Audit]], references: Sequence[Sequence[str]]
) -> dict[str, Measure]:
    """`systems` is [system][source][text], and `audits` are of each source's first text."""
    report = {}
    if scored := [place for place, texts in enumerate(references) if texts]:
        firsts = [[system[place][0] for place in scored] for system in systems]
        for name, (scores, p_values, signature) in overlaps(firsts, [references[place] for place in scored]).items():
            report[name] = Measure(scores, p_values, f"on {len(scored):,} sources; {signature}")
    named = [100 * sum(a.named for a in found) / max(1, sum(a.entities for a in found)) for found in audits]
    report["coverage"] = Measure(named, about="% of entities named")
    for error in ERRORS:
        counts = [sum(bool(getattr(audit, error)) for audit in found) for found in audits]
        report[error] = _counted(counts, [len(references)] * len(counts), f"texts with any, of {len(references):,}")
    everything = [[text for texts in system for text in texts] for system in systems]
    report["distinct-4"] = Measure(list(map(distinct, everything)), about="% of 4-grams")
    report["self-BLEU"] = Measure(list(map(self_bleu, systems)), about="lower is more varied")
    return report


def tallied(ratings: Sequence[Rating]) -> dict[str, Measure]:
    answers: list[Counter[str]] = [Counter(), Counter()]
    for system, kind, count in ratings:
        answers[system][kind] += count
    facts = [sum(found[verdict] for verdict in VERDICTS) for found in answers]

    def both(kind: str) -> list[int]:
        return [found[kind] for found in answers]

    return {
        "facts rated": Measure(facts),
        **{verdict: _counted(both(verdict), facts, "facts") for verdict in VERDICTS},
        EXTRA: Measure(both(EXTRA), about="facts repeated or made up"),
        FLUENCY: Measure(both(FLUENCY), [None, sign_test(*both(FLUENCY))], "pairs won, ties aside; sign test"),
    }
