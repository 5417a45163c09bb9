"""A record a line."""

import json
import re
from collections.abc import Iterable
from pathlib import Path

from nlgtui.core.pair import Record

# JSON allows these as they are, but terminals obey them, and some line readers break at them.
_UNSAFE = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def dumps(value: object) -> str:
    return _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(value, ensure_ascii=False))


def write(records: Iterable[Record], path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(f"{dumps(record)}\n" for record in records)
