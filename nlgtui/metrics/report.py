"""The figures of several systems side by side: measured on their texts, or tallied from people's ratings."""

import random
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from statistics import fmean
from typing import NamedTuple

from nlgtui.core.pair import Pair
from nlgtui.core.realization import Audit
from nlgtui.core.source import Source
from nlgtui.metrics.diversity import distinct, repeats, self_bleu, words_of
from nlgtui.metrics.overlap import overlaps
from nlgtui.metrics.significance import fisher, sign_test
from nlgtui.readers.sheet import EXTRA, FLUENCY, VERDICTS, Rating

ERRORS = ("omissions", "repetitions", "hallucinations")
_TOKENS = "mean tokens; a Chinese character is one"
_SAMPLED_TOKENS = 330_000
"""As in the supplement's sample of 3,000 advertisements."""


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
    if entities := sum(audit.entities for audit in audits[0]):
        report["coverage"] = Measure(
            [100 * sum(a.named for a in found) / entities for found in audits], about="% of entities named"
        )
    totals = [len(references)] * len(audits)
    for error in ERRORS:
        counts = [sum(bool(getattr(audit, error)) for audit in found) for found in audits]
        report[error] = _counted(counts, totals, f"texts with any, of {len(references):,}")
    report["any of the three"] = _counted(
        [sum(any(getattr(a, e) for e in ERRORS) for a in found) for found in audits], totals, ""
    )
    for name in dict.fromkeys(name for audit in audits[0] for name, _ in audit.classes):
        report[name] = _counted([sum((name, True) in audit.classes for audit in found) for found in audits], totals, "")
    everything = [[text for texts in system for text in texts] for system in systems]
    report["length"] = Measure([fmean(len(words_of(text)) for text in texts) for texts in everything], about=_TOKENS)
    report["distinct-4"] = Measure(list(map(distinct, everything)), about="% of 4-grams")
    report["repetition-4"] = Measure(
        [100 * fmean(map(repeats, texts)) for texts in everything], about="% of texts that repeat a 4-gram"
    )
    report["self-BLEU"] = Measure(list(map(self_bleu, systems)), about="lower is more varied")
    return report


def _masked(text: str, source: Source) -> str:
    """A name is an entity with a capital."""
    names = sorted((name for name in source.entities.values() if name != name.lower()), key=len, reverse=True)
    text = re.sub(rf"(?<!\w)(?:{'|'.join(map(re.escape, names))})(?!\w)", " NAME ", text) if names else text
    return re.sub(r"\d+(?:[.,]\d+)*", " NUMBER ", text)


def described(corpora: Sequence[Sequence[Source]]) -> dict[str, Measure]:
    """Table 1 of PHVM's supplement. Distinct-4 falls as a sample grows, so all samples have one size."""
    pairs = [[(text, source) for source in corpus for text in source.references] for corpus in corpora]
    tokens = [[words_of(text) for text, _ in corpus] for corpus in pairs]
    size, samples = min(_SAMPLED_TOKENS, *(sum(map(len, texts)) for texts in tokens)), []
    for corpus, texts in zip(pairs, tokens, strict=True):
        order = random.Random(0).sample(range(len(corpus)), len(corpus))
        count = bisect_left(list(accumulate(len(texts[place]) for place in order)), size) + 1
        samples.append([_masked(*corpus[place]) for place in order[:count]])
    return {
        "texts": Measure(list(map(len, pairs))),
        "length": Measure([fmean(map(len, texts)) for texts in tokens], about=_TOKENS),
        "vocabulary": Measure([len({token for text in texts for token in text}) for texts in tokens]),
        "distinct-4": Measure(
            list(map(distinct, samples)), about=f"% of 4-grams in {size:,} tokens, names and numbers masked"
        ),
    }


def choice_f1(chosen: Sequence[Pair]) -> float | None:
    """Of the subjects that plans say against those of the gold plans, if any plan leaves a fact out."""
    scored = [pair for pair in chosen if pair.source.gold_plans]
    sizes = (
        {sum(len(own) for _, own in pair.source.gold_plans[0]), sum(map(len, pair.plan.sentences))} for pair in scored
    )
    if all(own == {len(pair.source.facts)} for own, pair in zip(sizes, scored, strict=True)):
        return None
    shared = total = 0
    for pair in scored:
        ours = {pair.source.facts[fact].subject for sentence in pair.plan.sentences for fact in sentence}
        gold = {subject for subject, _ in pair.source.gold_plans[0]}
        shared, total = shared + len(ours & gold), total + len(ours) + len(gold)
    return 200 * shared / total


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
