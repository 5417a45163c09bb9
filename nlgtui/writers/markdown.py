"""Markdown, with entities in bold."""

import re
from collections.abc import Iterable
from itertools import groupby
from pathlib import Path

from nlgtui.core.pair import Record
from nlgtui.core.words import printable
from nlgtui.writers.fields import faults_of, source_of, standing_of, stretches, title_of


def _escaped(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>&#|~$@]|:(?=\S)|(?<=www)\.", r"\\\g<0>", printable(text))


def _text(record: Record) -> str:
    # Asterisks do not make bold next to punctuation; a tag always does.
    parts = stretches(record["text"], record["mentions"])
    return "".join(
        _escaped(part)
        if entity is None
        else f"**{_escaped(part)}**"
        if part[0].isalnum() and part[-1].isalnum()
        else f"<b>{_escaped(part)}</b>"
        for part, entity in parts
    )


def write(records: Iterable[Record], path: Path) -> None:
    with path.open("w", encoding="utf-8") as file:
        for (name, source_id, _), group in groupby(records, source_of):
            for place, record in enumerate(group):
                if not place:
                    origin = _escaped(f"From {Path(name).name}, source {source_id}.")
                    file.write(f"## {_escaped(title_of(record))}\n\n{origin}\n\n")
                text = re.sub(
                    r"^([-+])|^(\d+)([.)])", lambda m: f"\\{m[1]}" if m[1] else f"{m[2]}\\{m[3]}", _text(record)
                )
                file.write(f"{text}\n\n- Plan ({standing_of(record)}): {_escaped(record['plan'])}\n")
                for label, value in (("Faults", faults_of(record)), ("Note", record.get("note"))):
                    if value:
                        file.write(f"- {label}: {_escaped(value)}\n")
                file.write("\n")
