"""CSV that a spreadsheet opens as it was meant: UTF-8 with a byte-order mark, and no cell a formula."""

import csv
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

from nlgtui.core.pair import Record
from nlgtui.writers.fields import COLUMNS, row_of


def _inert(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(tuple("=+-@＝＋－＠")) else cell


def write_rows(rows: Iterable[Iterable[object]], path: Path) -> None:
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_inert, row) for row in rows)


def write(records: Iterable[Record], path: Path) -> None:
    write_rows(chain([COLUMNS], map(row_of, records)), path)
