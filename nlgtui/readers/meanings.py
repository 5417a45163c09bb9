"""Meaning representations as in E2E and ViGGO: `name[Juniper], familyFriendly[yes]`."""

import re
from collections.abc import Iterable, Sequence

from nlgtui.core.errors import InputError
from nlgtui.readers.inputs import Input, Items, excerpt
from nlgtui.readers.tables import Row, sources_of

_PAIR = re.compile(r"\s*([^\[\],]+?)\s*\[([^\[\]]*)\]\s*(?:,|$)")
_DIALOGUE_ACT = re.compile(r"\w+\((.*)\)")
_HEADERS = ("mr", "meaning_representation", "meaning representation")
_REFERENCE_HEADERS = ("ref", "reference", "human_reference", "target", "text")


def pairs_of(text: str) -> list[tuple[str, str]] | None:
    text = text.strip()
    if act := _DIALOGUE_ACT.fullmatch(text):
        text = act[1]
    pairs, position = [], 0
    while position < len(text) and (pair := _PAIR.match(text, position)):
        pairs.append((pair[1], pair[2]))
        position = pair.end()
    return pairs if pairs and position == len(text) else None


def has_meanings(header: Sequence[str], first_row: Sequence[str]) -> bool:
    return any(name.lower() in _HEADERS and "[" in cell for name, cell in zip(header, first_row, strict=False))


def _expand(row: Row | InputError) -> Row | InputError:
    if isinstance(row, InputError):
        return row
    text = next((cell for header, cell in row.cells if header.lower() in _HEADERS), "")
    if not (pairs := pairs_of(text)):
        return InputError(f"expected `attribute[value], ...`, found {excerpt(text)}", line=row.line)
    return Row(row.line, pairs, [cell.strip() for header, cell in row.cells if header.lower() in _REFERENCE_HEADERS])


def expanded(rows: Iterable[Row | InputError]) -> list[Row | InputError]:
    """E2E has a row for each reference. Rows in a run that differ in that alone are one."""
    found: list[Row | InputError] = []
    for row in map(_expand, rows):
        last = found[-1] if found else None
        if isinstance(row, Row) and isinstance(last, Row) and row.cells == last.cells and any(row.references):
            found[-1] = last._replace(references=[*last.references, *row.references])
        else:
            found.append(row)
    return found


def read(file: Input) -> Items:
    rows = (Row(number, [("mr", line)]) for number, line in file.lines() if line.strip())
    return sources_of(expanded(rows), file)
