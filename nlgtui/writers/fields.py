"""What the formats share: a record as a table row, and its entities as stretches of text."""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from nlgtui.core.pair import Record
from nlgtui.core.words import printable

COLUMNS = (
    *("file", "id", "rank", "score", "text", "plan", "faults", "note"),
    *("facts", "sentences", "key", "system", "model", "version"),
)


def faults_of(record: Record) -> str:
    return "; ".join(f"{fault['kind']}: {fault['detail']}" for fault in record.get("faults", ()))


def row_of(record: Record) -> list[str | float | None]:
    nested = {field: json.dumps(record[field], ensure_ascii=False) for field in ("facts", "sentences")}
    cells = record | nested | {"faults": faults_of(record)}
    return [printable(cell) if isinstance(cell := cells.get(column, ""), str) else cell for column in COLUMNS]


def stretches(text: str, mentions: Iterable[Mapping[str, Any]]) -> Iterator[tuple[str, str | None]]:
    """The whole text in order, each part with the entity it names, if any."""
    text, position = printable(text), 0
    for mention in mentions:
        yield text[position : mention["start"]], None
        yield text[mention["start"] : mention["end"]], mention["entity"]
        position = mention["end"]
    yield text[position:], None


def source_of(record: Record) -> tuple[str, str, str]:
    """Equal for the records of one source."""
    return record["file"], record["id"], json.dumps([record["facts"], record.get("content")])


def title_of(record: Record) -> str:
    subject = record["entities"][record["facts"][0][0]] if record["facts"] else record["id"]
    return printable(subject)


def standing_of(record: Record) -> str:
    rank = f"rank {record['rank']:,}" if record["rank"] else "edited"
    return f"{rank}, score {record['score']:.2f}"
