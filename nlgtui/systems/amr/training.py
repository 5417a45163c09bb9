"""Trains the adapter both ways, on gold graphs and on the parser's own."""

import random
import re
from collections.abc import Sequence
from pathlib import Path

from nlgtui.core.source import Source
from nlgtui.neural import adapters
from nlgtui.neural.pretrained import vocabulary_for
from nlgtui.neural.trainer import Example
from nlgtui.systems.amr.codec import MARKS, PARSE, SILVER, Codec, slotted, values_of
from nlgtui.systems.amr.orders import Habits, arranged
from nlgtui.systems.amr.splitting import parts
from nlgtui.systems.amr.spotting import concepts, value_pattern
from nlgtui.systems.amr.units import Unit, date_unit, units_of, walk
from nlgtui.systems.base import Run

SILVER_ID = "silver"
"""The id of a source whose graph a program made."""
_BACKWARD_SHARE, _SILVER_BACKWARD_SHARE = 0.6, 0.08
_DATED_SHARE = 0.2
_GOLD_WEIGHT = 2
"""Beside silver graphs, gold ones come this often."""


def _offsets(tree: Unit, text: str) -> dict[int, int]:
    values = {u.place: found.start() for u in walk(tree) if u.value and (found := value_pattern(u.value).search(text))}
    return values | {unit.place: start for unit, start, _ in concepts(tree, text)}


def _dated(tree: Unit, text: str, rng: random.Random) -> tuple[Unit, str]:
    """The corpora have few dates, so some plain clauses get one."""
    is_plain = {child.role for child in tree.children} <= {"ARG0", "ARG1", "ARG2", "location"} and len(
        list(walk(tree))
    ) < 8
    if not (is_plain and tree.children and re.fullmatch(r"[\w ']+\.", text) and rng.random() < _DATED_SHARE):
        return tree, text
    fields = {"year": rng.randint(1800, 2030), "month": rng.randint(1, 12), "day": rng.randint(1, 28)}
    date = date_unit(len(list(walk(tree))), "time", "date", dict(list(fields.items())[: rng.randint(1, 3)]))
    return tree._replace(
        children=(*tree.children, date)
    ), f"{text[:-1]} {'on' if date.words == 'day' else 'in'} {date.value}."


def learn(sources: Sequence[Source], start: Path | None, run: Run, anonymises: bool) -> None:
    rng = random.Random(run.seed)
    pairs = [(units_of(s), text, s.id == SILVER_ID) for s in sources for text in s.references]
    pairs = [
        (tree, text.replace('"', "").strip() if text.count('"') % 2 else text, is_silver)
        for tree, text, is_silver in pairs
    ]
    habits = Habits.load(start) if start else Habits({}, {})
    habits.learn((tree, _offsets(tree, text)) for tree, text, is_silver in pairs if not is_silver)
    if start:
        network, vocabulary = adapters.resumed(start)
    else:
        vocabulary = vocabulary_for(
            (f" {t}" for tree, text, _ in pairs for t in (text, *(u.words for u in walk(tree)))), MARKS
        )
        network = adapters.trainable(vocabulary)
    codec, has_silver = Codec(vocabulary), any(is_silver for _, _, is_silver in pairs)
    examples: list[Example] = []
    for tree, text, is_silver in pairs:
        if len(list(parts(tree))) == 1:
            tree, text = _dated(arranged(tree, habits.best(tree)), text, rng)
            said, values = slotted(text, values_of(tree) if anonymises else [])
            graph, sentence = codec.tree(tree, values), codec.text(said)
            examples += (
                [([codec.mark(SILVER), *graph], sentence)]
                if is_silver
                else [(graph, sentence)] * (_GOLD_WEIGHT if has_silver else 1)
            )
            if rng.random() < (_SILVER_BACKWARD_SHARE if is_silver else _BACKWARD_SHARE / (1 + has_silver)):
                examples.append(([codec.mark(PARSE), *sentence], graph))
    run.fit(network, examples)
    adapters.save(run.out, network, vocabulary)
    habits.save(run.out)
