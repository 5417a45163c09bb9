"""`key: value` lines, with a blank line between items. Values stay text, which YAML's would not."""

import re
from collections.abc import Sequence

from nlgtui.core.errors import InputError
from nlgtui.readers.inputs import Input, Items, excerpt
from nlgtui.readers.tables import Row, sources_of

PAIR = re.compile(r"(?:- )?\s*([^:|]*[^\W][^:|]*):(?!//)(.*)")


def _unquoted(value: str) -> str:
    quoted = re.fullmatch(r"(['\"])(.*)\1", value.strip())
    return quoted[2] if quoted and quoted[1] not in quoted[2] else value.strip()


def _rows(block: Sequence[tuple[int, str]]) -> list[Row]:
    if len(block) > 1 and re.fullmatch(r"\w+:\s*", block[0][1]) and re.match(r"\s*- \w[^:]*: ", block[1][1]):
        block = block[1:]  # A heading over a list of items.
    margin = min((len(line) - len(line.lstrip()) for _, line in block), default=0)
    block = [(number, line[margin:]) for number, line in block]
    rows: list[tuple[int, list[tuple[str, str]]]] = []
    parents: list[tuple[int, str]] = []
    for number, line in block:
        text = line.strip()
        indent = len(line) - len(line.lstrip(" \t-"))
        pair = PAIR.fullmatch(text) if len(text.partition(":")[0]) < 200 else None
        if text.startswith("- ") and parents and not (pair and pair[2].startswith(" ")):
            rows[-1][1].append((" ".join(key for _, key in parents), _unquoted(text[2:])))
        elif pair:
            if not rows or line.startswith("- "):
                rows.append((number, []))
            parents = [parent for parent in parents if parent[0] < indent]
            key, value = " ".join([*(key for _, key in parents), pair[1].strip()]), pair[2].strip()
            if text.startswith("- ") and parents:
                raise InputError(
                    "a list of items inside an item cannot be read from this format; use JSON", line=number
                )
            if value:
                listed = re.fullmatch(r"\[(.*,.*)\]", value)
                rows[-1][1].extend((key, _unquoted(item)) for item in (listed[1].split(",") if listed else [value]))
            else:
                parents.append((indent, pair[1].strip()))
        else:
            raise InputError(f"expected `key: value`, found {excerpt(line)}", line=number)
    return [Row(*row) for row in rows]


def read(file: Input) -> Items:
    rows: list[Row | InputError] = []
    for block in file.blocks():
        try:
            rows += _rows([(number, line) for number, line in block if not re.match(r"\s*#|---\s*$", line)])
        except InputError as error:
            rows.append(error)
    return sources_of(rows, file)
