"""An Excel workbook whose text cells are typed as text."""

from collections.abc import Iterable
from pathlib import Path

from openpyxl import Workbook
from openpyxl.cell import Cell, WriteOnlyCell
from openpyxl.styles import Alignment, Font
from openpyxl.utils import get_column_letter

from nlgtui.core.errors import NlgtuiError
from nlgtui.core.pair import Record
from nlgtui.writers.fields import COLUMNS, row_of

_MAX_CELL, _MAX_ROWS = 32_767, 1_048_576
_WRAPPED = {"text": 70, "plan": 70, "faults": 30, "note": 30}


def write(records: Iterable[Record], path: Path) -> None:
    book = Workbook(write_only=True)
    sheet = book.create_sheet("texts")
    sheet.freeze_panes = "A2"
    for place, column in enumerate(COLUMNS, 1):
        sheet.column_dimensions[get_column_letter(place)].width = _WRAPPED.get(column, 12)
    wrapped, bold = Alignment(wrap_text=True, vertical="top"), Font(bold=True)

    def cell_of(value: str | float | None, column: str, is_header: bool = False) -> Cell:
        cell = WriteOnlyCell(sheet, value)
        if isinstance(value, str):
            cell.data_type = "s"
        if is_header:
            cell.font = bold
        elif column in _WRAPPED:
            cell.alignment = wrapped
        return cell

    sheet.append([cell_of(column, column, is_header=True) for column in COLUMNS])
    try:
        for number, record in enumerate(records, 2):
            row = row_of(record)
            if number > _MAX_ROWS or any(len(str(value)) > _MAX_CELL for value in row):
                raise NlgtuiError(
                    f"source {record['id']} is past Excel's limits on rows or cells; export to .csv or .jsonl"
                )
            sheet.append([cell_of(value, column) for value, column in zip(row, COLUMNS, strict=True)])
    finally:
        book.save(path)
