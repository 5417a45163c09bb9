"""Finds a source's items in a text: to get gold plans from references, and to check any text."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from nlgtui.core.realization import Audit
from nlgtui.core.source import Source
from nlgtui.core.words import is_unspaced, tokens
from nlgtui.systems.phvm.ingredients import key_of, keys_of
from nlgtui.systems.phvm.lore import Item, Lore, stretches_of
from nlgtui.wording.english import NEGATIONS, content_stems, stem

ENDERS = frozenset(".!?。！？")
NEXT = "<next>"
"""Stands for the plan's next step: an item's name, or the end of the sentence."""
_NEAR = 4


class Aligned(NamedTuple):
    words: list[str]
    groups: list[list[int]]
    """For each sentence, its items in order."""


def is_negation(token: str) -> bool:
    return token.strip().lower() in NEGATIONS or token.endswith(("n't", "n’t"))


def _occurrences(keys: Sequence[str], starts: dict[str, list[int]], item: Item, name: str) -> list[range]:
    wanted = list(keys_of(name))
    if item.truth is None:
        spans = (range(start, start + len(wanted)) for start in starts[wanted[0]])
        return [span for span in spans if keys[span.start : span.stop] == wanted]
    # "Kid friendly" says "family friendly" too.
    spans = (range(end - (len(wanted) > 1) * (1 + (keys[end - 1] == "-")), end + 1) for end in starts[wanted[-1]])
    return [
        span
        for span in spans
        if span.start >= 0 and any(map(is_negation, keys[max(0, span.start - _NEAR) : span.start])) != item.truth
    ]


def spot(words: Sequence[str], items: Sequence[Item]) -> dict[int, tuple[int, int]]:
    """Start -> end and item. Longer names go first; of equal ones, that whose attribute is named nearby."""
    keys, starts = [key_of(word) for word in words], defaultdict(list)
    for place, key in enumerate(keys):
        starts[key].append(place)
    found = []
    for number, item in enumerate(items):
        cues = {cue[:3] for cue in content_stems(item.attribute)}
        for choice, name in enumerate(item.names):
            for span in _occurrences(keys, starts, item, name):
                around = range(max(0, span.start - _NEAR), min(len(keys), span.stop + _NEAR))
                distance = min((abs(n - span.start) for n in around if stem(keys[n])[:3] in cues), default=99)
                found.append((-len(span), choice, distance, span.start, number))
    spots: dict[int, tuple[int, int]] = {}
    taken: set[int] = set()
    for is_second_pass in (False, True):
        said = {number for _, number in spots.values()}
        for minus_length, _, _, start, number in sorted(found):
            span = range(start, start - minus_length)
            if taken.isdisjoint(span) and (is_second_pass or number not in said):
                spots[start] = span.stop, number
                taken.update(span)
                said.add(number)
    return spots


def align(text: str, items: Sequence[Item]) -> Aligned:
    given = tokens(text)
    given += [] if given[-1] in ENDERS else ["。" if is_unspaced(text) else "."]
    spots, place = spot(given, items), 0
    aligned = Aligned([], [[]])
    while place < len(given):
        if place in spots:
            place, number = spots[place]
            aligned.groups[-1].append(number)
            aligned.words.append(NEXT)
            continue
        word, place = given[place], place + 1
        aligned.words.append(word.strip() if is_unspaced(word) else word)
        following = given[place] if place < len(given) else " "
        if (
            word.strip() in ENDERS
            and following not in ENDERS
            and (following[0] == " " or is_unspaced(word + following))
        ):
            aligned.words[-1:] = [word.strip(), NEXT]
            aligned.groups.append([])
    if not aligned.groups[-1]:
        aligned.groups.pop()
    else:
        aligned.words.extend([".", NEXT])
    return aligned


def audit(lore: Lore, source: Source, text: str) -> Audit:
    items, words = lore.items(source), tokens(text)
    counts = Counter(number for _, number in spot(words, items).values())
    due = [number for number, item in enumerate(items) if lore.most_for(item)]
    total, named = (sum(len(items[n].facts) for n in some) for some in (due, filter(counts.get, due)))
    repeats = sum(counts[number] > lore.most_for(items[number]) for number in due)
    invented = lore.foreign(source) & stretches_of([tuple(map(key_of, words))])
    return Audit(total, named, total - named, repeats, len(invented))
