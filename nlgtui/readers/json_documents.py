"""JSON and JSON Lines: tells apart the things they may hold, and reads the triples and objects among them."""

import json
import re
from collections.abc import Iterator
from typing import Any

from nlgtui.core.errors import InputError
from nlgtui.readers import corpora, records
from nlgtui.readers.inputs import MAX_NESTING, Input, Items
from nlgtui.readers.names import ordinal
from nlgtui.readers.neighbourhoods import divide
from nlgtui.readers.quantities import Typed
from nlgtui.readers.tables import Row, sources_of
from nlgtui.readers.triples import source_from_triples, triple_columns

_TRIPLE_KEYS = ("triples", "tripleset", "facts")
_TEXT_KEYS = ("text", "ref", "reference", "references", "target")

Document = tuple[int | None, Any]


def _depth(value: Any) -> int:
    level, depth = [value], 0
    while level := [c for v in level if isinstance(v, dict | list) for c in (v.values() if isinstance(v, dict) else v)]:
        depth += 1
    return depth


def _members(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A key that comes twice keeps both its values."""
    members: dict[str, Any] = {}
    for key, value in pairs:
        members[key] = [members[key], value] if key in members and members[key] != value else value
    return members


def parse(text: str, line: int | None = None) -> Any:
    """Numbers stay text: 2.10 is not 2.1."""
    try:
        value = json.loads(text, parse_float=Typed, parse_int=Typed, parse_constant=str, object_pairs_hook=_members)
        if _depth(value) <= MAX_NESTING:
            return value
    except json.JSONDecodeError as error:
        raise InputError(
            f"malformed JSON: {error.msg.removesuffix(' at').lower()}", line=line or error.lineno
        ) from error
    except RecursionError:
        pass
    raise InputError(f"the JSON is nested more than {MAX_NESTING} deep", line=line)


def documents_of(file: Input) -> Iterator[Document | InputError]:
    is_lines = file.suffix in (".jsonl", ".ndjson") or file.options.format == "jsonl"
    if not is_lines and not re.match(r"\s*[{\[].*[}\]] *\n\s*[{\[]", file.text):
        yield None, parse(file.text)
        return
    for number, line in file.lines():
        try:
            yield from [(number, parse(line, number))] if line.strip() else []
        except InputError as error:
            yield error


def _scalar(value: Any) -> str:
    return ("yes" if value else "no") if isinstance(value, bool) else "" if value is None else value


def _triple(value: Any) -> tuple[str, str, str] | None:
    if isinstance(value, dict) and len(value) == 3 and (places := triple_columns(list(value))):
        value = [list(value.values())[place] for place in places]
    elif isinstance(value, str):
        value = value.split(" | ")
    if isinstance(value, list) and len(value) == 3 and not any(isinstance(part, dict | list) for part in value):
        subject, relation, target = (str(_scalar(part)).strip() for part in value)
        return (subject, relation, target) if subject and relation and target else None
    return None


def flattened(value: Any, path: str = "") -> Iterator[tuple[str, str]]:
    """Nested keys are joined, and several objects in a list are numbered so that their values stay together.

    >>> list(flattened({"size": {"width": "5"}, "offer": [{"price": "1"}, {"price": "2"}]}))
    [('size width', '5'), ('first offer price', '1'), ('second offer price', '2')]
    """
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from flattened(inner, f"{path} {key}".strip() or "value")
    elif isinstance(value, list):
        for place, inner in enumerate(value, 1):
            is_numbered = isinstance(inner, dict | list) and len(value) > 1
            yield from flattened(inner, f"{ordinal(place)} {path}" if is_numbered else path)
    else:
        yield path, _scalar(value)


def _triples_in(value: Any) -> list[Any] | None:
    if isinstance(value, dict):
        value = next((value[key] for key in _TRIPLE_KEYS if key in value), None)
    return value if isinstance(value, list) and value and _triple(value[0]) else None


def _graph(place: int, line: int | None, value: Any, file: Input) -> Items:
    triples = [_triple(item) for item in _triples_in(value) or [None]]
    if None in triples:
        yield InputError(
            f"triple {triples.index(None) + 1} of graph {place} is not [subject, relation, object]", line=line
        )
        return
    fields = value if isinstance(value, dict) else {}
    texts = [text for key in _TEXT_KEYS for _, text in flattened(fields.get(key)) if text]
    source = source_from_triples(str(fields.get("id", place)), filter(None, triples), texts, line)
    yield from divide(source, file)


def _items(document: Any, file: Input) -> list[Any]:
    """The list that a document is or wraps, as in `{"products": [...]}`; else just the document."""
    if (
        isinstance(document, dict)
        and not _triples_in(document)
        and not {"name", "title"} & {k.lower() for k in document}
    ):
        lists = [
            key for key, value in document.items() if isinstance(value, list) and value and isinstance(value[0], dict)
        ]
        if len(lists) == 1:
            if len(document) > 1:
                file.tell(f"the items are taken from “{lists[0]}”; the keys beside it are not said")
            return list(document[lists[0]])
        if len(document) > 1 and all(isinstance(value, dict) for value in document.values()):
            return [{"id" if "name" in value else "name": key} | value for key, value in document.items()]
    return document if isinstance(document, list) else [document]


def read(file: Input) -> Items:
    documents = list(documents_of(file))
    good = [document for document in documents if not isinstance(document, InputError)]
    first = good[0][1] if good else None
    head = first[0] if isinstance(first, list) and first else first
    if isinstance(head, dict) and "@context" in head:
        from nlgtui.readers import rdf

        yield from rdf.read(file, "jsonld")
        return
    if isinstance(first, dict) and "nodes" in first and ("links" in first or "edges" in first):
        from nlgtui.readers import networks

        yield from (
            item
            for d in documents
            for item in ([d] if isinstance(d, InputError) else networks.read_node_link(d[1], file))
        )
        return
    if len(documents) == 1 and good and not _triple(first) and not corpora.reader_for(first):
        documents = [(good[0][0], item) for item in _items(first, file)]
        good = [document for document in documents if not isinstance(document, InputError)]
        first = good[0][1] if good else None

    if records.is_record(first):
        yield from records.sources_of(documents)
    elif reader := corpora.reader_for(first):
        yield from corpora.sources_of(documents, reader, file)
    elif _triples_in(first) and not _triple(first):
        for place, document in enumerate(documents, 1):
            yield from [document] if isinstance(document, InputError) else _graph(place, *document, file)
    elif _triple(first):
        yield from (document for document in documents if isinstance(document, InputError))
        for place, (line, value) in enumerate(good, 1):
            if not _triple(value):
                yield InputError(f"item {place} is not [subject, relation, object]", line=line)
        yield from _graph(1, None, [value for _, value in good if _triple(value)], file)
    else:
        yield from sources_of((_row(place, document) for place, document in enumerate(documents, 1)), file)


def _row(place: int, document: Document | InputError) -> Row | InputError:
    if isinstance(document, InputError):
        return document
    line, value = document
    if not isinstance(value, dict):
        return InputError(f"item {place} is neither an object nor a triple", line=line)
    return Row(line, list(flattened(value)))
