"""Another system's texts: a line for each source, or an exported JSONL file."""

from collections.abc import Sequence

from nlgtui.core.errors import InputError
from nlgtui.core.source import Source
from nlgtui.readers.files import located, read
from nlgtui.readers.inputs import Input, ReadOptions


def read_lines(name: str) -> list[str]:
    with located(name):
        return [line.strip() for _, line in Input(name, ReadOptions(), print).lines() if line.strip()]


def read_outputs(name: str, sources: Sequence[Source]) -> list[Sequence[str]]:
    """For each source, its texts. An empty line is an empty text."""
    file = Input(name, ReadOptions(), print)
    with located(name):
        found: list[Sequence[str]] = []
        if file.suffix == ".jsonl":
            for place, item in enumerate(read(name)):
                if isinstance(item, InputError):
                    raise item
                if place < len(sources) and item.key() != sources[place].key():
                    raise InputError(f"these are not the facts of source {sources[place].id}", line=item.line)
                found.append(item.references or [""])
        else:
            found += ([line.strip()] for line in file.text.removesuffix("\n").split("\n"))
            while len(found) > len(sources) and found[-1] == [""]:
                found.pop()
        if len(found) != len(sources):
            raise InputError(f"it holds texts for {len(found):,} sources, but the input has {len(sources):,}")
    return found
