"""Rows of attributes -> a source for each row: a star of facts about the row's name."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from nlgtui.core.errors import InputError
from nlgtui.core.words import UNNAMED, relation_words
from nlgtui.readers.builder import Thing, build_source
from nlgtui.readers.cells import Column, is_missing, plain_lines
from nlgtui.readers.dates import evident_order
from nlgtui.readers.inputs import Input, Items, excerpt
from nlgtui.readers.neighbourhoods import loosely
from nlgtui.readers.quantities import evident_sign, split_unit

NAME_HEADERS = ("name", "title", "product name", "item name", "full name", "product", "item", "label")
_REFERENCE_HEADER = re.compile(r"(?:refs?|references?|reference text|text|target|target text|gold)(?: ?\d+)?")


class Row(NamedTuple):
    line: int | None
    cells: Sequence[tuple[str, str]]
    """(header, cell). A header may come more than once."""
    references: Sequence[str] = ()


def _plain(header: str) -> str:
    return relation_words(header).lower()


def _named(wanted: str, headers: Collection[str]) -> str:
    for header in headers:
        if _plain(wanted) in (_plain(header), _plain(split_unit(header).relation)):
            return header
    raise InputError(f"no column is called {excerpt(wanted)}; there are: {', '.join(headers)}")


def _name_headers(cells: Mapping[str, list[str]], file: Input) -> list[str]:
    if file.options.name_column:
        return [_named(file.options.name_column, cells)]
    plain = {_plain(header): header for header in reversed(list(cells))}
    if known := next((plain[name] for name in NAME_HEADERS if name in plain), None):
        return [known]
    if {"first name", "last name"} <= plain.keys():
        return [plain["first name"], plain["last name"]]

    def fitness(header: str) -> tuple[bool, bool, bool]:
        values = [cell.strip() for cell in cells[header] if cell.strip()]
        is_wordy = sum(bool(re.match(r"[^\W\d]{2}", value)) for value in values) > len(values) / 2
        is_distinct = len(set(values)) > len(values) * 0.8
        return (
            is_wordy and is_distinct,
            _plain(header).endswith(" name"),
            not re.search(r"\b(?:id|sku|code)$", _plain(header)),
        )

    guess = max(cells, key=fitness)
    file.tell(f"rows are named by column {excerpt(guess)}; --name-column picks another")
    return [guess]


def _reference_headers(cells: Mapping[str, list[str]], file: Input) -> list[str]:
    """In a catalogue, a "reference" is a part number: only a column of sentences is taken for reference texts."""
    if file.options.reference_column:
        return [_named(file.options.reference_column, cells)]
    found = []
    for header, values in cells.items():
        lengths = [len(value.split()) for value in values if value.strip()]
        is_prose = lengths and sum(lengths) >= 3 * len(lengths)
        is_wanted = _plain(header) in map(_plain, file.options.columns)
        if _REFERENCE_HEADER.fullmatch(_plain(header)) and is_prose and not is_wanted:
            file.tell(f"column {excerpt(header)} is taken for reference texts and is not said; --columns can name it")
            found.append(header)
    return found


def sources_of(rows: Iterable[Row | InputError], file: Input, usual_sign: str | None = ".") -> Items:
    """`usual_sign` is the decimal sign to assume where no number in the file shows it."""
    rows = list(rows)
    cells: dict[str, list[str]] = defaultdict(list)
    for row in rows:
        for header, cell in row.cells if isinstance(row, Row) else ():
            cells[header].append(cell)
    references = _reference_headers(cells, file)
    candidates = {header: values for header, values in cells.items() if header not in references}
    if not candidates:
        yield from (row for row in rows if isinstance(row, InputError))
        return
    names = _name_headers(candidates, file)
    ids = [h for h in candidates if _plain(h) == "id" and len(set(cells[h])) == len(cells[h])][:1]
    chosen = [_named(wanted, candidates) for wanted in file.options.columns] or [h for h in candidates if h not in ids]
    said = [header for header in chosen if header not in names]
    everything = {cell.strip() for header in said for cell in cells[header] if type(cell) is str}
    sign, order = evident_sign(everything) or usual_sign, evident_order(everything)
    columns = {header: Column(header, cells[header], sign, order, file) for header in said}

    for place, row in enumerate(rows, 1):
        if isinstance(row, InputError):
            yield row
            continue
        by_header: dict[str, list[str]] = defaultdict(list)
        for header, cell in row.cells:
            by_header[header].append(cell)
        name, own_id = (
            " ".join(line for h in headers for cell in by_header[h] for line in plain_lines(cell))
            for headers in (names, ids)
        )
        if file.options.around and loosely(file.options.around) not in (loosely(name), loosely(own_id)):
            continue
        subject = Thing(UNNAMED, UNNAMED) if is_missing(name, "name") else Thing(name, name)
        facts = [
            (subject, column.relation, thing)
            for header, column in columns.items()
            for cell in by_header.get(header, ())
            for thing in column.things(cell)
        ]
        texts = [*row.references, *(cell.strip() for header in references for cell in by_header[header])]
        if facts:
            yield build_source(own_id or str(place), facts, filter(None, texts), row.line)
        else:
            yield InputError(f"the row {excerpt(name)} has no values to say", line=row.line)
