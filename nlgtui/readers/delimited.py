"""CSV and TSV, with whichever separator the file uses."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from nlgtui.core.errors import InputError
from nlgtui.readers.grids import Line, read_grid
from nlgtui.readers.inputs import Input, Items

_SEPARATORS = "\t;,|"


def separator_of(text: str) -> str | None:
    """The one that gives most rows the same number of cells. `csv.Sniffer` is misled by titles and decimal commas."""

    def agreement(separator: str) -> int:
        rows = islice(csv.reader(io.StringIO(text[:65_536]), delimiter=separator, skipinitialspace=True), 60)
        widths = Counter(len(row) for row in rows if len(row) > 1)
        return max(widths.values(), default=0)

    best = max(_SEPARATORS, key=agreement)
    return best if agreement(best) else None


def _lines(text: str, separator: str) -> Iterator[Line]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, strict=True, skipinitialspace=True)
    start = 1
    try:
        for cells in reader:
            yield start, cells
            start = reader.line_num + 1
    except csv.Error as error:
        causes = {
            "unexpected end": "a quote opens in this row and never closes",
            "field larger": "a cell is past the limit of 131,072 characters; is a quote unclosed?",
        }
        cause = next((plain for prefix, plain in causes.items() if str(error).startswith(prefix)), None)
        raise InputError(
            cause or "text follows a closing quote; a quote inside a cell is written twice", line=start
        ) from error


def lines_of(file: Input) -> tuple[Iterator[Line], str]:
    """The rows, and their separator."""
    text = file.text
    if declared := re.match(r"sep=([^\"\n ])\n", text):
        text = "\n" + text[declared.end() :]
    separator = declared[1] if declared else separator_of(text) or ","
    # Typed files put spaces after a closing quote, which a strict reader refuses.
    gap = re.escape(separator)
    text = re.sub(rf'((?:^|{gap}) *"[^"\n]*") +(?={gap}|$)', r"\1", text, flags=re.MULTILINE)
    return _lines(text, separator), separator


def read(file: Input) -> Items:
    lines, separator = lines_of(file)
    return read_grid(lines, file, usual_sign="." if separator == "," else None)
