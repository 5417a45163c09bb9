"""Counts errors in any system's plain text, by finding the source's names in it."""

import re
from collections import Counter

from nlgtui.core.realization import Audit
from nlgtui.core.source import Source
from nlgtui.core.words import relation_words
from nlgtui.wording.english import FUNCTION_WORDS, content_stems, stem, words
from nlgtui.wording.spotting import spot_names

_NAME_OR_NUMBER = re.compile(r"\d+(?:[.,]\d+)*|(?<=[\w,;] )[A-Z]\w+")


def audit(source: Source, text: str) -> Audit:
    """
    >>> from nlgtui.readers.triples import source_from_triples
    >>> source = source_from_triples("1", [("Mill", "river", "Wend"), ("Mill", "floors", "4")])
    >>> audit(source, "Mill is on the Wend. It is by the Wend in Kent.")
    Audit(entities=3, named=2, omissions=1, repetitions=1, hallucinations=1, classes=())
    """
    # Tokenised outputs have spaces inside numbers.
    text = re.sub(r"(?<=\d) ([.,]) (?=\d)", r"\1", " ".join(text.replace("’", "'").split()))
    spots = spot_names(text, {entity: name for entity, name in source.entities.items() if entity not in source.flags})
    mentions = Counter(spot.entity for spot in spots)
    # "Ames, Iowa" names Iowa too.
    names = {entity: f" {' '.join(words(name))} " for entity, name in source.entities.items()}
    named = {entity for entity, name in names.items() if any(name in names[other] for other in mentions)}
    named -= source.flags.keys()
    said = content_stems(text)
    flagged = {f for f in source.facts if f.object in source.flags and content_stems(relation_words(f.relation)) & said}
    omissions = sum(f.subject not in named or (f.object not in named and f not in flagged) for f in source.facts)

    subjects, values = {fact.subject for fact in source.facts}, Counter(fact.object for fact in source.facts)
    inner = {entity for entity in values if sum(names[entity] in name for name in names.values()) > 1}
    repetitions = sum(max(0, mentions[entity] - values[entity]) for entity in values.keys() - subjects - inner)

    given = " ".join([*source.entities, *source.entities.values(), *(relation_words(f.relation) for f in source.facts)])
    known = content_stems(given) | set(map(stem, FUNCTION_WORDS))
    hallucinations = sum(
        not any(spot.start <= match.start() < spot.end for spot in spots) and not content_stems(match[0]) <= known
        for match in _NAME_OR_NUMBER.finditer(text)
    )
    return Audit(len(names), len(named | {fact.object for fact in flagged}), omissions, repetitions, hallucinations)
