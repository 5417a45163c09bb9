"""`subject | relation | object`, a line a fact, with a blank line between graphs."""

import re

from nlgtui.core.errors import InputError
from nlgtui.readers.inputs import Input, Items, excerpt
from nlgtui.readers.neighbourhoods import divide
from nlgtui.readers.triples import source_from_triples, triple_columns

_FIELD = re.compile(r'\s*("[^"]*"(?=\s*\|)|(?:\\\||[^|])*)\s*\|')
_NOTHING = re.compile(r"[\s|:-]*|\s*#[^|]*")


def parse_triple(line: str, number: int | None) -> tuple[str, str, str]:
    """
    >>> parse_triple('Tool | usage | "a | b"', 1)
    ('Tool', 'usage', '"a | b"')
    """
    fields = [field.strip().replace("\\|", "|") for field in _FIELD.findall(f"{line}|")]
    if len(fields) > 3 and not fields[-1]:  # As in a Markdown table.
        fields = fields[not fields[0] : -1]
    if len(fields) != 3:
        found = f"{len(fields)} parts (quote a value that holds a |)" if len(fields) > 3 else excerpt(line)
        raise InputError(f"expected `subject | relation | object`, found {found}", line=number)
    for role, field in zip(("subject", "relation", "object"), fields, strict=True):
        if not field.strip('"_ '):
            raise InputError(f"the {role} is empty", line=number)
    return fields[0], fields[1].strip('" '), fields[2]


def read(file: Input) -> Items:
    blocks = ([(n, line) for n, line in block if not _NOTHING.fullmatch(line)] for block in file.blocks())
    for place, block in enumerate(filter(None, blocks), 1):
        try:
            triples = [parse_triple(line, number) for number, line in block]
        except InputError as error:
            yield error
            continue
        if triple_columns(triples[0]) == (0, 1, 2):
            del triples[0]
        if triples:
            yield from divide(source_from_triples(str(place), triples, line=block[0][0]), file)
