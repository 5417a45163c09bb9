"""Two systems' texts as a blind rating sheet, after appendix B of Step-by-Step."""

import json
import random
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from nlgtui.core.source import Source
from nlgtui.core.words import printable, relation_words
from nlgtui.metrics.diversity import tokenised
from nlgtui.readers.sheet import COLUMNS, QUESTIONS, SHEET_VERSION, key_path
from nlgtui.writers.delimited import write_rows


def write_sheet(path: Path, sources: Sequence[Source], systems: Mapping[str, Sequence[str]], seed: int) -> None:
    """Sources are shuffled, and so are the two texts of each. Only the key tells which is whose."""
    rng = random.Random(seed)
    order = rng.sample(range(len(sources)), len(sources))
    firsts = [rng.randrange(2) for _ in order]

    def rows() -> Iterator[Sequence[object]]:
        yield COLUMNS
        for pair, (place, first) in enumerate(zip(order, firsts, strict=True), 1):
            # Case and spacing would give a system away.
            texts = [printable(tokenised(texts[place].lower())) for texts in systems.values()][:: -1 if first else 1]
            names = sources[place].entities
            for subject, relation, value in sources[place].facts:
                fact = printable(f"{names[subject]} | {relation_words(relation)} | {names[value]}")
                yield pair, QUESTIONS["fact"], fact, *texts, "", ""
            yield from ((pair, QUESTIONS[question], "", *texts, "", "") for question in ("extra", "fluency"))

    ids = [[sources[place].file, sources[place].id] for place in order]
    key = {"version": SHEET_VERSION, "systems": list(systems), "first": firsts, "sources": ids}
    key_path(path).write_text(json.dumps(key) + "\n", encoding="utf-8")
    write_rows(rows(), path)
