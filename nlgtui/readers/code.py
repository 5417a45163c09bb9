"""SQL and C#: a file as one source, or CODE-NN's table of snippets with titles."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from pygments import token as kinds
from pygments.lexers.dotnet import CSharpLexer
from pygments.lexers.sql import SqlLexer

from nlgtui.core.errors import InputError
from nlgtui.core.source import Source
from nlgtui.readers.inputs import Input, Items

MAX_CHARACTERS = 200_000
_LEXERS = {"sql": SqlLexer(), "csharp": CSharpLexer()}
_BEFORE_TABLE = frozenset({"from", "join", "into", "update", "table"})
_SQL = re.compile(r"\b(?:select\b.*\bfrom|insert into|update\b.*\bset|delete from|(?:create|alter) \w+)\b")


class Token(NamedTuple):
    text: str
    alias: str = ""
    """For a table, a column or a literal: `tab0`, `col0`, `str0`, `num0`. It is that entity's id."""
    is_code: bool = True
    """Else white space or a comment."""


def _lexed(language: str, code: str) -> Iterator[tuple[str, str]]:
    """Each token with its class. SQL's quoted and bracketed names are names."""
    quoted = r'(\[[A-Za-z_][\w ]*\]|`[^`\n]+`|"[A-Za-z_][\w ]*")'
    for place, part in enumerate(re.split(rf"('[^']*'|--.*)|{quoted}", code) if language == "sql" else [code]):
        if part and place % 3 == 2:
            yield part, "name"
        elif part:
            for _, kind, text in _LEXERS[language].get_tokens_unprocessed(part):
                named = {"str": kind in kinds.String, "num": kind in kinds.Number, "name": kind is kinds.Name}
                named["blank"] = not text.strip() or kind in kinds.Comment
                yield text, next((name for name, fits in named.items() if fits), "other")


@lru_cache(maxsize=1024)
def tokens_of(content: str) -> list[Token]:
    """A source's content is its language, then on the next line its code."""
    language, _, code = content.partition("\n")
    lexed = list(_lexed(language, code))
    aliases: dict[str, dict[str, str]] = {kind: {} for kind in ("tab", "col", "str", "num")}
    tokens, previous = [], ""
    for place, (text, kind) in enumerate(lexed):
        name = text.strip('[]`"').lower() if kind == "name" else text
        if kind == "name" and language == "sql" and [text for text, _ in lexed[place + 1 : place + 2]] != ["("]:
            kind = "tab" if previous in _BEFORE_TABLE or name in aliases["tab"] else "col"
        own = aliases.get(kind)
        tokens.append(Token(text, "" if own is None else own.setdefault(name, f"{kind}{len(own)}"), kind != "blank"))
        previous = previous if kind == "blank" else text.lower()
    return tokens


def _bare(token: Token) -> str:
    return token.text.strip("@$\"'" if token.alias.startswith("str") else '[]`"') or token.text


def _source(source_id: str, language: str, code: str, line: int | None) -> Source:
    if len(code) > MAX_CHARACTERS:
        raise InputError(f"the code is past the limit of {MAX_CHARACTERS:,} characters", line=line)
    tokens = tokens_of(content := f"{language}\n{unicodedata.normalize('NFC', code).strip()}")
    if not any(token.is_code and re.search(r"[^\W\d]", token.text) for token in tokens):
        raise InputError("there is no code here, besides comments and signs", line=line or 1)
    entities = {token.alias: _bare(token) for token in reversed(tokens) if token.alias}
    return Source(source_id, dict(reversed(entities.items())), system="code", content=content, line=line)


def read(file: Input, language: str) -> Items:
    yield _source(Path(file.name).stem if file.name != "-" else "1", language, file.text, None)


def read_corpus(file: Input) -> Items:
    """Two ids, the title, the code and a number. Rows in a run with the same id and code are one source."""
    rows: list[tuple[int, list[str]]] = []
    for number, line in file.lines():
        if (
            rows and len(rows[-1][1]) == 4 and not re.match(r"\d+\t\d+\t", line)
        ):  # The code held a bare carriage return.
            rows[-1] = rows[-1][0], f"{chr(9).join(rows[-1][1])} {line}".split("\t")
        elif line.strip():
            rows.append((number, line.rstrip("\t").split("\t")))
    snippets = [fields[3] for _, fields in rows if len(fields) > 3]
    language = "sql" if 2 * sum(bool(_SQL.search(code.lower())) for code in snippets) > len(snippets) else "csharp"
    held: Source | None = None
    for number, fields in rows:
        try:
            if len(fields) < 5:
                raise InputError(f"expected five fields parted by tabs, found {len(fields)}", line=number)
            source = _source(fields[1], language, " ".join(fields[3:-1]).replace("\\n", "\n"), number)
        except InputError as error:
            yield from (*[held] * bool(held), error)  # type: ignore[misc]
            held = None
            continue
        if not held or (held.id, held.content) != (source.id, source.content):
            yield from [held] if held else []
            held = source
        held = replace(held, references=(*held.references, *filter(None, [fields[2].strip()])))
    yield from [held] if held else []
