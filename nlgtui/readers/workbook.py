"""Excel workbooks. A cell is read as Excel shows it: `00731`, `12.50`, `15%`."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from typing import Any

import openpyxl

from nlgtui.core.errors import InputError
from nlgtui.readers.grids import MAX_COLUMNS, Line, read_grid
from nlgtui.readers.inputs import Input, Items, excerpt
from nlgtui.readers.quantities import Typed

_MAX_UNPACKED_BYTES = 300 * 2**20
_MAX_ROWS = 1_048_576


def _number(value: float, style: str) -> str:
    """Pads as the cell's format does, but never rounds a digit away."""
    style = style.split(";")[0]
    bare = re.sub(r'"[^"]*"|\[[^]]*\]|[\\_*].', "", style)
    number = Decimal(f"{value:.15g}" if isinstance(value, float) else value) * (100 if "%" in bare else 1)
    whole, _, fraction = f"{abs(number):f}".partition(".")
    whole_style, _, fraction_style = bare.partition("E")[0].partition(".")
    fraction = fraction.rstrip("0").ljust(fraction_style.count("0"), "0")
    digits = whole.zfill(whole_style.count("0")) + (f".{fraction}" if fraction else "")
    currency = re.search(r"[€£¥₹]|(?<!\[)\$", style)
    unit = re.search(r'[0#]\\? ?" ?([^\W\d]+)"', style)
    ending = "%" if "%" in bare else f" {unit[1]}" if unit else ""
    return Typed(f"{'-' * (number < 0)}{currency[0] if currency else ''}{digits}{ending}")


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        return _number(value, cell.number_format or "")
    if isinstance(value, datetime.time):
        return value.isoformat("seconds" if value.second else "minutes")
    return "" if value is None else str(value)


def _lines(values: Any, formulas: Any, file: Input) -> Iterator[Line]:
    for sheet in (values, formulas):
        sheet.reset_dimensions()  # Some writers state them wrongly.
    for number, (row, written) in enumerate(zip(values.iter_rows(), formulas.iter_rows(), strict=True), 1):
        if number > _MAX_ROWS or any(cell.value is not None for cell in row[MAX_COLUMNS:]):
            raise InputError(f"a sheet may have {_MAX_ROWS:,} rows of {MAX_COLUMNS:,} columns", line=number)
        for cell, formula in zip(row, written, strict=True):
            if formula.data_type == "f" and cell.value is None and cell.data_type == "n":
                file.tell("some formulas have no saved value and are not said; open and save the file in a spreadsheet")
        yield number, [_shown(cell) for cell in row[:MAX_COLUMNS]]


def _sheets(file: Input) -> dict[str, list[Line]]:
    try:
        with zipfile.ZipFile(io.BytesIO(file.data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > _MAX_UNPACKED_BYTES:
                raise InputError(f"the workbook unpacks to more than the limit of {_MAX_UNPACKED_BYTES >> 20} MiB")
        with warnings.catch_warnings(action="ignore"):
            book, formulas = (
                openpyxl.load_workbook(io.BytesIO(file.data), read_only=True, data_only=data_only, keep_links=False)
                for data_only in (True, False)
            )
            wanted = file.options.sheet
            sheets = [
                s
                for s in book.worksheets
                if (s.title.lower() == wanted.lower() if wanted else s.sheet_state == "visible")
            ]
            if wanted and not sheets:
                raise InputError(f"no sheet is called {excerpt(wanted)}; there are: {', '.join(book.sheetnames)}")
            return {sheet.title: list(_lines(sheet, formulas[sheet.title], file)) for sheet in sheets}
    except InputError:
        raise
    except Exception as error:  # openpyxl lets through whatever its zip and XML layers raise.
        raise InputError(f"this is not a readable .xlsx workbook ({error})") from error


def read(file: Input) -> Items:
    sheets = {title: lines for title, lines in _sheets(file).items() if any(any(cells) for _, cells in lines)}
    for title, lines in sheets.items():
        if len(sheets) == 1:
            yield from read_grid(lines, file)
            continue
        items: list[Any] = []
        try:
            items += read_grid(lines, file)
        except InputError as error:
            items.append(error)
        for item in items:
            if isinstance(item, InputError):
                yield InputError(f"sheet {excerpt(title)}: {item.cause}", line=item.line)
            else:
                yield replace(item, id=f"{title}!{item.id}")
