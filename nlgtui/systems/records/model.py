"""One small network with two tasks: to choose and order records, and to say the chosen ones."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import torch

from nlgtui.core.source import Source
from nlgtui.core.system import Checkpoint, carry_on
from nlgtui.neural import batches, store
from nlgtui.neural.recurrent import Recurrent
from nlgtui.neural.search import Hypothesis, Rules
from nlgtui.neural.t5 import END
from nlgtui.neural.trainer import Example
from nlgtui.neural.words import Words
from nlgtui.systems.base import Run
from nlgtui.systems.records.alignment import evident_choice, learn_habits, with_slots, words_of
from nlgtui.systems.records.grounds import class_of, licences, sequels, telling_words, values_in
from nlgtui.systems.records.records import FEATURES, Record, features_of, records_of, slots_of

_CHOOSE, _SAY = "<choose>", "<say>"
_PLANS, _WIDTH = 12, 6
_WORD_BONUS = 0.006
"""Else the shortest wording wins too often."""
_NEARLY_ALWAYS = 0.85


def _encoded(words: Words, task: str, records: Sequence[Record]) -> list[int]:
    return [token for row in ([task], *map(features_of, records)) for token in words.features(row, FEATURES)]


def _nothing_twice(written: Sequence[int]) -> Sequence[int]:
    return written or [END]


class RecordsModel:
    def __init__(self, folder: Path, device: torch.device) -> None:
        self.network, tables = store.load_small(folder, Recurrent, device)
        self.words, self._quoted = Words(tables["words"]), set(tables["quoted"])
        written = self.words.decode(range(self.network.config.written or 0))
        prose = {token: word.lower() for token, word in enumerate(written) if word and not word.startswith("<")}
        self._licences = {token: set(tables["licences"][w]) for token, w in prose.items() if w in tables["licences"]}
        self._prose = sorted(prose.keys() - self._licences.keys())
        classes = {token: class_of(word) for token, word in enumerate(written) if word}
        self._unseen_after = {
            token: [other for other, kind in classes.items() if kind not in seen]
            for token, own in classes.items()
            for seen in [set(tables["sequels"].get(own, ()))]
        }
        self._writable = set(written)

    def can_choose(self, record: Record) -> bool:
        return record.tag in self._writable

    def choose(self, records: Sequence[Record]) -> list[tuple[list[Record], float]]:
        """The likeliest choices, each in order and with its log probability."""
        by_token = {self.words.ids[record.tag]: record for record in records if self.can_choose(record)}
        rules = Rules.uncounted(list(by_token), [len(by_token) + 1])._replace(guards=[_nothing_twice])
        [found] = batches.write(self.network, [_encoded(self.words, _CHOOSE, records)], rules, _PLANS, carry_on)
        return [([by_token[token] for token in tokens], score * (len(tokens) + 1)) for tokens, score in found]

    def log_probability(self, records: Sequence[Record], chosen: Sequence[Record]) -> float:
        pair = _encoded(self.words, _CHOOSE, records), [*self.words.encode(record.tag for record in chosen), END]
        return batches.log_likelihoods(self.network, [pair], carry_on)[0]

    def _guard(self, due: list[set[int]], numbers: dict[int, tuple[str, float]], written: Sequence[int]) -> list[int]:
        """No number twice, no range such as "5 to 5", and no end before each record that has figures is quoted."""
        barred = [token for token in written if token in numbers]
        barred += self._unseen_after.get(written[-1] if written else self.words.ids.get(".", END), ())
        if len(written) > 1 and written[-2] in numbers:
            kind, number = numbers[written[-2]]
            barred += [token for token, other in numbers.items() if other == (kind, number)]
        return barred + [END] * any(slots.isdisjoint(written) for slots in due)

    def write(self, choices: Sequence[list[Record]], checkpoint: Checkpoint) -> list[list[Hypothesis]]:
        ids, own, guards = self.words.ids, [], []
        for chosen in choices:
            slots = {slot: value for slot, value in slots_of(chosen).items() if slot in self._writable}
            numbers = {ids[s]: (s.rpartition(" ")[0], v.number) for s, v in slots.items() if v.number is not None}
            due = [
                {ids[slot] for slot in r.slots if slot in slots} & numbers.keys()
                for r in chosen
                if r.kind in self._quoted
            ]
            values = values_in(chosen)
            own.append([*self.words.encode(slots), *(t for t, needs in self._licences.items() if needs & values)])
            guards.append(partial(self._guard, [tokens for tokens in due if tokens], numbers))
        rules = Rules.uncounted(self._prose, [30 + 12 * len(chosen) for chosen in choices])
        sources = [_encoded(self.words, _SAY, chosen) for chosen in choices]
        found = batches.write(self.network, sources, rules._replace(own=own, guards=guards), _WIDTH, checkpoint)
        return [sorted(texts, key=lambda text: -text.score - _WORD_BONUS * len(text.tokens)) for texts in found]


def learn(sources: Sequence[Source], run: Run) -> list[str]:
    """Gives the kinds of record that it has seen."""
    texts = [(source, records_of(source), words_of(text)) for source in sources for text in source.references]
    pairs = [(records, words) for _, records, words in texts]
    habits, telling = learn_habits(pairs), telling_words(pairs)
    lessons: list[tuple[str, Sequence[Record], list[str]]] = []
    chosen_kinds, quoted_kinds = Counter[str](), Counter[str]()
    for source, records, words in texts:
        said, by_entity = (
            list(with_slots(words, records, habits, telling)),
            {record.entity: record for record in records},
        )
        chosen = [by_entity[entity] for entity, _ in source.gold_plans[0]] if source.gold_plans else []
        quoted = [record for record in evident_choice(said, records) if record.kind not in {r.kind for r in chosen}]
        if (chosen := chosen + quoted) and said:
            lessons += [(_CHOOSE, records, [record.tag for record in chosen]), (_SAY, chosen, said)]
            chosen_kinds.update(record.kind for record in chosen)
            quoted_kinds.update(
                r.kind for r in chosen if any(v.number is not None and s in said for s, v in r.slots.items())
            )
    written = Words.learn((word for _, _, target in lessons for word in target), marks=[_CHOOSE, _SAY])
    features = (feature for _, records, _ in texts for record in records for feature in features_of(record))
    vocabulary = Words.learn(features, least=2, marks=written.listed)
    examples: list[Example] = [
        (_encoded(vocabulary, task, records), [*vocabulary.encode(target), END]) for task, records, target in lessons
    ]
    network = Recurrent(vocabulary=len(vocabulary), written=len(written), features=FEATURES, width=96)
    run.fit(network, examples)
    always = sorted(kind for kind, count in quoted_kinds.items() if count >= _NEARLY_ALWAYS * chosen_kinds[kind])
    worded = [(records, target) for task, records, target in lessons if task == _SAY]
    store.save_small(
        run.out, network, words=vocabulary.listed, quoted=always, licences=licences(worded), sequels=sequels(worded)
    )
    return sorted(chosen_kinds)
