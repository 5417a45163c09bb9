"""Stars and notes, written to SQLite the moment they are made."""

import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_data_path

from nlgtui.core.errors import NlgtuiError
from nlgtui.core.pair import Pair, Record

STARS_FORMAT = 1


class Mark(NamedTuple):
    starred: bool = False
    note: str = ""


class Stars:
    """A row holds a whole record. Its `origin` is the key of the source as the file has it, before any edit."""

    def __init__(self) -> None:
        self.path = Path(os.environ.get("NLGTUI_DATA") or user_data_path("nlgtui", appauthor=False)) / "stars.sqlite"

    @contextmanager
    def _connect(self) -> Iterator[sqlite3.Connection]:
        try:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path)) as database, database:
                version = database.execute("PRAGMA user_version").fetchone()[0]
                if version > STARS_FORMAT:
                    raise NlgtuiError(f"{self.path} was written by a newer nlgtui; upgrade to use stars")
                if not version:
                    columns = (
                        "origin TEXT, key TEXT, starred INTEGER, note TEXT, record TEXT, PRIMARY KEY (origin, key)"
                    )
                    database.execute(f"CREATE TABLE IF NOT EXISTS marks ({columns})")
                    database.execute(f"PRAGMA user_version = {STARS_FORMAT}")
                yield database
        except (sqlite3.Error, OSError) as error:
            raise NlgtuiError(f"cannot use the stars in {self.path}: {error}") from error

    def _select(self, query: str, *values: str) -> list[tuple[str, ...]]:
        if not self.path.exists():
            return []
        with self._connect() as database:
            return database.execute(query, values).fetchall()

    def marks(self, origin: str) -> dict[str, Mark]:
        rows = self._select("SELECT key, starred, note FROM marks WHERE origin = ?", origin)
        return {key: Mark(bool(starred), note) for key, starred, note in rows}

    def origins(self) -> set[str]:
        return {origin for (origin,) in self._select("SELECT DISTINCT origin FROM marks WHERE starred")}

    def starred(self, origin: str) -> list[Record]:
        rows = self._select("SELECT record, note FROM marks WHERE origin = ? AND starred ORDER BY rowid", origin)
        return [json.loads(record) | {"note": note} for record, note in rows]

    def put(self, origin: str, pair: Pair, mark: Mark) -> None:
        with self._connect() as database:
            if mark == Mark():
                database.execute("DELETE FROM marks WHERE origin = ? AND key = ?", (origin, pair.key))
            else:
                database.execute(
                    "INSERT INTO marks VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET "
                    "starred = excluded.starred, note = excluded.note, record = excluded.record",
                    (origin, pair.key, *mark, json.dumps(pair.record())),
                )
