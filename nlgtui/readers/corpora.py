"""JSON items in the shapes of three corpora: advertisements, recipes, and typed records such as WeatherGov's."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from nlgtui.core.errors import InputError
from nlgtui.core.source import Source
from nlgtui.core.words import UNNAMED
from nlgtui.readers.builder import Thing, build_source
from nlgtui.readers.cells import is_missing
from nlgtui.readers.inputs import Input, Items, excerpt

Item = dict[str, Any]
Reader = Callable[[Item, Input], Source]

_RECIPE_EXTRAS = {"language", "source", "tags", "url", "image"}
_FIELD = re.compile(r"time|min|mean|max|mode(?:-bucket[\d-]*)?")


def _texts(value: Any) -> list[str]:
    text = " ".join(value if isinstance(value, list) else [value or ""]).strip()
    return [text] if text else []


def _tell_of_extras(item: Item, file: Input, *read: str) -> None:
    for key in sorted(item.keys() - {"id", *read}):
        file.tell(f"the key {excerpt(key)} is not said")


def _advertisement(item: Item, file: Input) -> Source:
    _tell_of_extras(item, file, "content", "summary")
    facts = []
    for pair in filter(str.strip, item["content"].split("*")):
        attribute, _, value = map(str.strip, pair.partition("#"))
        if not (attribute and value):
            raise InputError(f"expected `attribute#value`, found {excerpt(pair)}")
        facts.append((Thing(UNNAMED, UNNAMED), attribute, Thing(value, value, scope=attribute)))
    return build_source("", facts, _texts(item.get("summary")))


def _recipe(item: Item, file: Input) -> Source:
    _tell_of_extras(item, file, "title", "ingredients", "directions")
    title = Thing(item["title"].strip(), item["title"])
    lines = [line.strip() for line in item["ingredients"] if line.strip() and not line.strip().endswith(":")]
    facts = [(title, "ingredient", Thing(line, line, scope="ingredient")) for line in lines]
    return build_source("", facts, _texts(item.get("directions")))


def _records_in(line: str) -> list[dict[str, str]]:
    """
    >>> _records_in("gust time 6-21 max 32 skyCover time 6-9 mode-bucket-0-100-4 50-75")
    [{'type': 'gust', 'time': '6-21', 'max': '32'}, {'type': 'skyCover', 'time': '6-9', 'mode': '50-75'}]
    """
    records: list[dict[str, str]] = []
    words = iter(line.split())
    for word in words:
        if not _FIELD.fullmatch(word):
            records.append({"type": word})
        elif not records or (value := next(words, None)) is None:
            raise InputError(f"the field {excerpt(word)} needs a record's type before it and a value after it")
        else:
            records[-1][word.partition("-")[0]] = value
    return records


def _record_name(record: dict[str, str]) -> str:
    return f"{record['type'].strip()} {record.get('time', '')}".strip()


def _records(item: Item, file: Input) -> Source:
    """A record is a subject, named by its type and time. `selected` is kept as the gold plan."""
    _tell_of_extras(item, file, "records", "selected", "text")
    facts = []
    for place, record in enumerate(_records_in(given) if isinstance(given := item["records"], str) else given):
        name = _record_name(record)
        fields = {
            field: value
            for field, value in record.items()
            if field != "type" and not is_missing(str(value or "").strip())
        }
        if not fields:
            raise InputError(f"the record {excerpt(name)} has no field")
        facts += [
            (Thing(name, name, scope=place), field, Thing(f"{name} {field}", str(value), scope=place))
            for field, value in fields.items()
        ]
    source = build_source("", facts, _texts(item.get("text")))
    places = defaultdict(list)
    for place, fact in enumerate(source.facts):
        places[fact.subject].append(place)
    chosen = (
        _record_name(dict(re.findall(r"(\w+) \| (\S+)", record)))
        for record in re.split(r"(?=\btype \| )", item.get("selected", ""))[1:]
    )
    gold = tuple((name, tuple(places[name])) for name in dict.fromkeys(chosen) if name in places)
    return replace(source, gold_plans=(gold,) if gold else ())


def reader_for(item: Any) -> Reader | None:
    if not isinstance(item, dict):
        return None
    keys = item.keys() - {"id"}
    if re.fullmatch(r"[^#*\s]+#[^#*]+(?:\*[^#*]+#[^#*]+)*\*?", content := str(item.get("content"))) and (
        "*" in content or keys <= {"content", "summary"}
    ):
        return _advertisement
    if {"title", "ingredients"} <= keys <= {"title", "ingredients", "directions", *_RECIPE_EXTRAS}:
        return _recipe if isinstance(item["ingredients"], list) and "{" not in str(item["ingredients"]) else None
    records: Any = item.get("records")
    is_typed = isinstance(records, list) and records and isinstance(records[0], dict) and "type" in records[0]
    is_line = isinstance(records, str) and any(map(_FIELD.fullmatch, records.split()[1:2]))
    if is_line or (is_typed and "name" not in records[0] and keys <= {"records", "selected", "text"}):
        return _records
    return None


def sources_of(documents: Iterable[tuple[int | None, Any] | InputError], reader: Reader, file: Input) -> Items:
    for place, document in enumerate(documents, 1):
        if isinstance(document, InputError):
            yield document
            continue
        line, item = document
        try:
            source = reader(item, file)
            if not source.facts:
                raise InputError(f"item {place} has no values to say")
            yield replace(source, id=str(item.get("id", place)), line=line)
        except InputError as error:
            yield InputError(error.cause, line=line)
        except (KeyError, TypeError, AttributeError):
            yield InputError(f"item {place} does not have the keys and shape of the first", line=line)
