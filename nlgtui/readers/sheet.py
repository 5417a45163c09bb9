"""A rating sheet that people have filled in, with the key that says whose text stood where."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from nlgtui.core.errors import InputError
from nlgtui.readers.delimited import lines_of
from nlgtui.readers.files import located
from nlgtui.readers.grids import Line
from nlgtui.readers.inputs import Input, ReadOptions, excerpt

SHEET_VERSION = 1
COLUMNS = ("pair", "question", "fact", "text 1", "text 2", "answer 1", "answer 2")
VERDICTS = ("expressed", "omitted", "wrong")
EXTRA, FLUENCY = "over-generated", "more fluent"
QUESTIONS = {
    "fact": "fact: is it expressed, omitted or wrong in each text?",
    "extra": "extra: how many facts does each text repeat or make up?",
    "fluency": "fluency: which text reads more fluently? Under answer 1, put 1, 2 or same",
}


class Rating(NamedTuple):
    system: int
    kind: str
    amount: int


def key_path(sheet: Path) -> Path:
    return sheet.with_suffix(".key.json")


def _ratings(cells: dict[str, str], first: int) -> Iterator[Rating]:
    question = cells["question"].partition(":")[0]
    for place, column in enumerate(COLUMNS[-2:]):
        answer, system = cells.get(column, "").removesuffix(".0").removesuffix(",0"), first ^ place
        verdict = next((verdict for verdict in VERDICTS if verdict.startswith(answer)), None)
        if not answer or (question == "fluency" and answer in ("same", "both", "=")):
            continue
        if question == "fact" and verdict:
            yield Rating(system, verdict, 1)
        elif question == "extra" and answer.isdecimal():
            yield Rating(system, EXTRA, int(answer))
        elif question == "fluency" and answer in ("1", "2") and (not place or not cells["answer 1"]):
            yield Rating(first ^ (answer == "2"), FLUENCY, 1)
        elif question != "fluency" or not place or answer != cells["answer 1"]:
            raise InputError(f"{excerpt(answer)} does not answer the question {excerpt(cells['question'])}")


def _header(lines: Iterator[Line]) -> list[str] | None:
    headers = ([cell.strip().lower() for cell in cells] for _, cells in lines)
    return next((header for header in headers if {"pair", "question", *COLUMNS[-2:]} <= set(header)), None)


def is_sheet(name: str) -> bool:
    path = Path(name)
    if not (path.suffix.lower() in (".csv", ".tsv") and path.is_file()):
        return False
    with located(name):
        return _header(lines_of(Input(name, ReadOptions(), print))[0]) is not None


def read_sheet(name: str) -> tuple[list[str], list[Rating]]:
    """The two systems' names, and the answers given. Rows may have been sorted, and blanks are passed over."""
    with located(name):
        try:
            key = json.loads(key_path(Path(name)).read_text(encoding="utf-8"))
            if key["version"] > SHEET_VERSION:
                raise InputError("this sheet was made by a newer nlgtui")
            systems, firsts = list(key["systems"]), {str(n): int(bool(f)) for n, f in enumerate(key["first"], 1)}
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise InputError(f"its key, {key_path(Path(name))}, is missing or damaged") from error
        lines, _ = lines_of(Input(name, ReadOptions(), print))
        header = _header(lines) or []
        ratings: list[Rating] = []
        for line, row in lines:
            cells = dict.fromkeys(COLUMNS, "") | dict(zip(header, (c.strip().lower() for c in row), strict=False))
            try:
                if cells["pair"] in firsts:
                    ratings += _ratings(cells, firsts[cells["pair"]])
                elif any(cells.values()):
                    raise InputError(f"the key has no pair {excerpt(cells['pair'])}")
            except InputError as error:
                raise InputError(error.cause, line=line) from None
        if not ratings:
            raise InputError("no answer is filled in")
    return systems, ratings
