"""The records that `export` writes, read back: a source's texts become its references, and its plans its picks."""

import json
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from nlgtui.core.errors import InputError
from nlgtui.core.pair import RECORD_VERSION
from nlgtui.core.realization import Fault, Mention, Realization
from nlgtui.core.source import Fact, Pick, Source
from nlgtui.readers.inputs import Items
from nlgtui.readers.quantities import Typed


def is_record(value: Any) -> bool:
    return isinstance(value, dict) and {"version", "entities", "facts"} <= value.keys()


def _numbers(value: Any) -> Any:
    if isinstance(value, list):
        return tuple(map(_numbers, value))
    return json.loads(value) if isinstance(value, Typed) else value


def _pick(record: Any) -> Pick:
    text = record.get("text")
    mentions = tuple(Mention(m["entity"], int(m["start"]), int(m["end"])) for m in record.get("mentions", ()))
    faults = tuple(Fault(f["kind"], f["detail"], int(f["start"]), int(f["end"])) for f in record.get("faults", ()))
    spans = _numbers(record.get("sentence_spans", []))
    if text and spans and spans[-1][1] != len(text):  # Someone has corrected the text, so the offsets are stale.
        mentions, faults, spans = (), (), ()
    realization = Realization(text, mentions, faults, spans) if text else None
    rank = int(record["rank"]) if record.get("rank") else None
    return Pick(_numbers(record["structure"]), rank, realization, str(record.get("note", "")))


def source_of(record: Any, line: int | None = None) -> Source:
    try:
        if int(record["version"]) > RECORD_VERSION:
            raise InputError(f"record version {record['version']} needs a newer nlgtui", line=line)
        entities = {entity: name.strip() for entity, name in record["entities"].items()}
        facts = tuple(Fact(*(part[:] + "" for part in fact)) for fact in record["facts"])
        flags = {entity: bool(truth) for entity, truth in record.get("flags", {}).items()}
        text = record.get("text", "").strip()
        source = Source(
            *(str(record.get("id", line)), entities, facts, flags),
            wordings={relation: words.strip() for relation, words in record.get("wordings", {}).items()},
            references=(text,) if text else (),
            picks=(_pick(record),) if "structure" in record else (),
            system=str(record.get("system", "graph")),
            content=str(record.get("content", "")),
            line=line,
        )
    except (KeyError, TypeError, ValueError, IndexError, AttributeError) as error:
        raise InputError("not an exported record: it needs `version`, `entities` and `facts`", line=line) from error
    for subject, relation, value in facts:
        if not (entities.get(subject) and entities.get(value) and relation.strip()) or subject in flags:
            raise InputError(f"the fact {subject} | {relation} | {value} does not fit `entities`", line=line)
    return source


def sources_of(documents: Iterable[tuple[int | None, Any] | InputError]) -> Items:
    held: Source | None = None
    for document in documents:
        try:
            if isinstance(document, InputError):
                raise document
            source = source_of(document[1], document[0])
        except InputError as error:
            yield from [held] if held else []
            yield error
            held = None
            continue
        if held and (held.id, held.key(), held.entities) == (source.id, source.key(), source.entities):
            held = replace(held, references=held.references + source.references, picks=held.picks + source.picks)
        else:
            yield from [held] if held else []
            held = source
    yield from [held] if held else []
