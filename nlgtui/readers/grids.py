"""A sheet of cells, from CSV or a workbook: finds its header, and whether it holds triples or a row an item."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from nlgtui.core.errors import InputError
from nlgtui.readers import meanings
from nlgtui.readers.inputs import Input, Items, excerpt
from nlgtui.readers.neighbourhoods import divide
from nlgtui.readers.quantities import decimal_signs, split_unit
from nlgtui.readers.tables import NAME_HEADERS, Row, sources_of
from nlgtui.readers.triples import source_from_triples, triple_columns

Line = tuple[int, Sequence[str]]

MAX_COLUMNS = 1000
_SAMPLE, _MOST_TITLE_LINES = 50, 4
_YEAR = re.compile(r"(?:1[89]|20)\d\d")
_TOTAL = re.compile(r"(?:grand )?totals?:?|summe:?|gesamt:?", re.IGNORECASE)
_ABBREVIATIONS = frozenset("SKU ID EAN ISBN UPC URL GPS USB CPU RAM VAT".split())
_GRAPH_HEADERS = ("graph", "graph id", "graph_id", "eid")


def _width(cells: Sequence[str]) -> int:
    return max((place for place, cell in enumerate(cells, 1) if cell.strip()), default=0)


def _filled(cells: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _header_place(lines: Sequence[Line]) -> int:
    """A title fills fewer cells than the rows below it; a header fills as many as most, bar an unnamed index."""
    for place, (_, cells) in enumerate(lines[:_MOST_TITLE_LINES]):
        if _filled(cells) > 1 and "name" in (cell.strip().lower() for cell in cells):
            return place
    counts = [_filled(cells) for _, cells in lines[:_SAMPLE]]
    usual = max(Counter(count for count in counts if count > 1).items(), key=lambda p: (p[1], p[0]), default=(1, 0))[0]
    for place, count in enumerate(counts):
        following = counts[place + 1] if place + 1 < len(counts) else 0
        is_label = count == 2 and following > count and lines[place][1][0].strip() != ""
        if count >= usual or (count > 1 and count >= usual - 1 and not is_label):
            return place
    return 0


def _value_in(header: Sequence[str]) -> str | None:
    """Years do head columns, and any number may beside a column of names."""
    numbers = (cell for cell in header if decimal_signs(cell) and cell[-1].isdigit() and not _YEAR.fullmatch(cell))
    return None if any(cell.lower() in NAME_HEADERS for cell in header) else next(numbers, None)


def _is_headless_triples(lines: Sequence[Line]) -> bool:
    """Three columns, and a first row whose subject or relation comes again below."""
    first, rest = lines[0][1], [cells for _, cells in lines[1:] if cells != lines[0][1]]
    return all(_width(cells) == 3 for _, cells in lines) and any(
        first[0] in cells or first[1] == cells[1] for cells in rest
    )


def _triples(lines: Sequence[Line], header: Sequence[str], places: Sequence[int], file: Input) -> Items:
    grouping = next((n for n, name in enumerate(header) if name.lower() in _GRAPH_HEADERS), None)
    for place, name in enumerate(header):
        if name and place not in (*places, grouping):
            file.tell(f"column {excerpt(name)} is no part of a triple and is not said")
    graphs: dict[str, list[tuple[str, str, str]]] = defaultdict(list)
    for number, cells in lines:
        padded = [*(cell.strip() for cell in cells), *[""] * len(header)]
        subject, relation, value = (padded[place] for place in places)
        if _width(cells) > len(header) or not (subject and relation and value):
            yield InputError("expected a subject, a relation and an object, and no more", line=number)
        else:
            graphs["1" if grouping is None else padded[grouping]].append((subject, relation, value))
    for graph, triples in graphs.items():
        yield from divide(source_from_triples(graph, triples), file)


def _rows(lines: Sequence[Line], header: Sequence[str]) -> Iterator[Row | InputError]:
    first = [cells[0].strip() for _, cells in lines]
    is_index = header[0] in ("", "Unnamed: 0") and all(cell.isdecimal() for cell in first)
    names = [name or f"column {place}" for place, name in enumerate(header, 1)]
    for number, cells in lines:
        if _width(cells) > len(header):
            cause = f"the row has {_width(cells)} cells but the header has {len(header)}; is a separator unquoted?"
            yield InputError(cause, line=number)
        else:
            pairs = list(zip(names, cells, header, strict=False))[is_index:]
            yield Row(number, [(name, cell) for name, cell, spelt in pairs if spelt or cell.strip()])


def _tidied(header: list[str], body: list[Line], file: Input) -> tuple[list[str], list[Line]]:
    """Takes in a row of units below the header, drops a row of totals, and quietens a header in capitals."""
    if "".join(header).isupper():
        header = [
            re.sub(r"[^\W\d_]+", lambda w: w[0] if w[0] in _ABBREVIATIONS else w[0].lower(), name) for name in header
        ]
    if len(body) > 1 and _width(units := body[0][1]) <= len(header) and not units[0].strip():
        bare = [unit.strip().strip("()[]") for unit in [*units, *[""] * len(header)]]
        if all(split_unit(f"x ({unit})").unit for unit in bare if unit):
            pairs = zip(header, bare, strict=False)
            header, body = [f"{h} ({u})" if u and not split_unit(h).unit else h for h, u in pairs], body[1:]
    if len(body) > 2 and _TOTAL.fullmatch(next(cell for cell in body[-1][1] if cell.strip()).strip()):
        file.tell(f"line {body[-1][0]} is taken for a row of totals and is not said")
        body = body[:-1]
    return header, body


def read_grid(all_lines: Iterable[Line], file: Input, usual_sign: str | None = ".") -> Items:
    lines = [line for line in all_lines if _filled(line[1])]
    if not lines:
        return
    start = _header_place(lines)
    number, cells = lines[start]
    header = [" ".join(cell.split()) for cell in cells[: _width(cells)]]
    if len(header) > MAX_COLUMNS:
        raise InputError(f"{len(header):,} columns are past the limit of {MAX_COLUMNS:,}", line=number)
    if start:
        file.tell(f"the header is taken to be line {number}; what stands above it is not said")
    body = [line for line in lines[start + 1 :] if line[1] != cells]

    header, body = _tidied(header, body, file)

    places = triple_columns(header) if file.options.format != "table" else None
    if places and (len(header) <= 4 or header[places[1]].lower() != "label"):
        yield from _triples(body, header, places, file)
    elif file.options.format != "table" and [name.lower() for name in header[:2]] == ["source", "target"]:
        linked = [(line, ["linked to", *cells]) for line, cells in body]
        yield from _triples(linked, ["", *header], (1, 0, 2), file)
    elif file.options.format == "triples" or (file.options.format != "table" and _is_headless_triples(lines[start:])):
        yield from _triples(lines[start:], [""] * 3, (0, 1, 2), file)
    elif not body:
        raise InputError("there is a header but no row below it", line=number)
    elif any(meanings.has_meanings(header, cells) for _, cells in body[:_SAMPLE]):
        yield from sources_of(meanings.expanded(_rows(body, header)), file)
    elif len(header) == 1:
        raise InputError("found one column only; expected cells parted by commas, semicolons or tabs", line=number)
    elif not file.options.name_column and (value := _value_in(header)):
        cause = f"the header seems to be missing, as {excerpt(value)} is a value; add one, or set --name-column"
        raise InputError(cause, line=number)
    else:
        yield from sources_of(_rows(body, header), file, usual_sign)
