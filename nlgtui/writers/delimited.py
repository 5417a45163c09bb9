"""CSV that a spreadsheet opens as it was meant: UTF-8 with a byte-order mark, and no cell a formula."""

import csv
from collections.abc import Iterable
from pathlib import Path

from nlgtui.core.pair import Record
from nlgtui.writers.fields import COLUMNS, row_of


def _inert(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(tuple("=+-@＝＋－＠")) else cell


def write(records: Iterable[Record], path: Path) -> None:
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerow(COLUMNS)
        writer.writerows(map(_inert, row_of(record)) for record in records)
