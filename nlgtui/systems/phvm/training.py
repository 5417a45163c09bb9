"""Learns a PHVM model from rows with texts."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from nlgtui.core.source import Source
from nlgtui.metrics.diversity import distinct
from nlgtui.neural import store
from nlgtui.neural.t5 import END
from nlgtui.neural.trainer import Example
from nlgtui.neural.words import Words
from nlgtui.systems.base import Run
from nlgtui.systems.phvm.alignment import NEXT, Aligned, align
from nlgtui.systems.phvm.ingredients import Phrase, is_ingredient, keys_of, learn_usage
from nlgtui.systems.phvm.lore import Item, Lore, attribute_of, stretches_of
from nlgtui.systems.phvm.model import encode_items, encode_plan, features_of
from nlgtui.systems.phvm.network import Phvm

_ENOUGH_TEXTS = 8000
"""A text that lacks a value may paraphrase it, and so teach inventing. Such texts only make up this number."""
_MOST_WORDS, _MOST_FEATURES, _LONGEST_TEXT = 2500, 1500, 300
_TELLING = 0.15
"""A value is guarded if this share of the texts that say it have it in their source. "Batter" is not."""
_VARIED = 70
_HIDDEN_SHARE = 0.04
"""Of the values, so that the model learns to place one that it has never seen."""


class Lesson(NamedTuple):
    items: Sequence[Item]
    aligned: Aligned

    @property
    def said(self) -> Counter[int]:
        return Counter(item for group in self.aligned.groups for item in group)


def _guarded_values(sources: Sequence[Source], lessons: Sequence[Lesson]) -> list[str]:
    names = Counter(
        item.names[0] for lesson in lessons for item in lesson.items if item.truth is None and item.attribute
    )
    phrases = {keys_of(name): name for name, count in names.items() if count > 1}
    said: Counter[Phrase] = Counter()
    held: Counter[Phrase] = Counter()
    for source in sources:
        found = phrases.keys() & stretches_of(map(keys_of, source.references))
        said.update(found)
        held.update(found & stretches_of(map(keys_of, source.entities.values())))
    return sorted(phrases[phrase] for phrase, count in said.items() if held[phrase] >= _TELLING * count)


def study(sources: Sequence[Source], rng: random.Random) -> tuple[Lore, list[Lesson]]:
    attributes = Counter(attribute_of(fact.relation) for source in sources for fact in source.facts)
    listed = (
        ([s.entities[f.object] for f in s.facts if is_ingredient(attribute_of(f.relation))], text)
        for s in (sources if "ingredient" in attributes else ())
        for text in s.references
    )
    lore = Lore([attribute for attribute, _ in attributes.most_common()], learn_usage(listed))
    lessons = [Lesson(items, align(text, items)) for s in sources for items in [lore.items(s)] for text in s.references]
    named = [bool(lesson.said[0]) for lesson in lessons if not lesson.items[0].attribute]
    counts = [count for lesson in lessons for item, count in lesson.said.items() if lesson.items[item].attribute]
    masked = ["".join(lesson.aligned.words) for lesson in rng.sample(lessons, min(len(lessons), 500))]
    lore = replace(
        lore,
        values=_guarded_values(sources, lessons),
        says_name=2 * sum(named) >= len(named),
        most=3 if 4 * sum(count > 1 for count in counts) > len(counts) else 1,
        is_varied=(distinct([text.replace(NEXT, " X") for text in masked]) or 0) > _VARIED,
    )
    if not lore.says_name:  # A title's words are then no mention of it.
        pairs = ((lore.items(source), text) for source in sources for text in source.references)
        lessons = [
            Lesson(items, align(text, [i if i.attribute else i._replace(names=[]) for i in items]))
            for items, text in pairs
        ]

    def lacking(lesson: Lesson) -> int:
        return sum(bool(lore.most_for(item)) and number not in lesson.said for number, item in enumerate(lesson.items))

    usable = [lesson for lesson in lessons if lesson.said and len(lesson.aligned.words) <= _LONGEST_TEXT]
    ranked = sorted(rng.sample(usable, len(usable)), key=lacking)
    return lore, ranked[: max(_ENOUGH_TEXTS, sum(not lacking(lesson) for lesson in usable))]


def words_for(lessons: Sequence[Lesson]) -> tuple[Words, int]:
    """The words to write come first; the count is of their ids."""
    least = 1 if len(lessons) < 1000 else 3
    seen = (word for lesson in lessons for word in lesson.aligned.words if word.strip() != "<UNK>")
    written = Words.learn(seen, least, _MOST_WORDS, [NEXT, "."])
    features = Words.learn((f for n in lessons for item in n.items for f in features_of(item)), least, _MOST_FEATURES)
    attributes = sorted({features_of(item)[0] for lesson in lessons for item in lesson.items})
    return Words(list(dict.fromkeys([*written.listed, *attributes, *features.listed]))), len(written)


def learn(sources: Sequence[Source], run: Run) -> Lore:
    rng = random.Random(run.seed)
    lore, lessons = study(sources, rng)
    words, written = words_for(lessons)
    examples: list[Example] = []
    for lesson in lessons:
        items = [item._replace(names=[""]) if rng.random() < _HIDDEN_SHARE else item for item in lesson.items]
        given = encode_items(words, items, [number in lesson.said for number in range(len(items))])
        examples.append(((given, encode_plan(lesson.aligned.groups)), [*words.encode(lesson.aligned.words), END]))
    network = Phvm(vocabulary=len(words), written=written, width=192 if written > 1500 else 112)
    run.fit(network, examples, network.loss)
    store.save_small(run.out, network, words=words.listed)
    lore.save(run.out)
    return lore
