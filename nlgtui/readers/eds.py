"""Elementary Dependency Structures: native, as JSON, converted from MRS, or as the Redwoods JSON lines."""

import json
import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Any

from delphin.codecs import eds as native
from delphin.codecs import edsjson, simplemrs
from delphin.eds import EDS, from_mrs
from delphin.exceptions import PyDelphinException

from nlgtui.core.errors import InputError
from nlgtui.core.source import Source
from nlgtui.readers.brackets import chunks
from nlgtui.readers.eds_rules import parse_rules
from nlgtui.readers.files import located
from nlgtui.readers.inputs import Input, Items, excerpt
from nlgtui.readers.json_documents import documents_of

MAX_NODES = 500


def lemma_of(predicate: str, constant: str | None) -> str:
    """Empty for an abstract predicate.

    >>> lemma_of("_such+as_p", None), lemma_of("named", "New_York"), lemma_of("_1.x/nn_u_unknown", None)
    ('such as', 'New York', '1.x')
    """
    if constant:
        return re.sub(r"(?<=\w)[_+](?=\w)", " ", constant)
    if unknown := re.fullmatch(r"_(.+)/\w+_u_unknown", predicate):
        return unknown[1]
    return predicate.split("_")[1].replace("+", " ") if predicate.startswith("_") else ""


@lru_cache(maxsize=4096)
def parse(content: str) -> tuple[EDS, str]:
    """A source's content -> its graph, and the user's rules if there are any."""
    graph, _, rules = content.partition("\n")
    with _explained(None):
        return native.decode(graph), rules


@contextmanager
def _explained(line: int | None) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except PyDelphinException as error:
        inner = getattr(error, "lineno", None) or 1
        raise InputError(
            f"malformed graph: {getattr(error, 'message', error)}", line=line and line + inner - 1
        ) from error
    except (StopIteration, LookupError, TypeError, ValueError, AttributeError) as error:
        raise InputError("malformed graph: a part is missing or of the wrong kind", line=line) from error
    except InputError as error:
        raise InputError(error.cause, line=line) from error


def _check(graph: EDS) -> None:
    ids = [node.id for node in graph.nodes]
    if not 0 < len(ids) <= MAX_NODES:
        raise InputError(f"a graph needs from 1 to {MAX_NODES} nodes, and this has {len(ids):,}")
    if len(set(ids)) < len(ids):
        raise InputError(f"two nodes are called {excerpt(next(n for n in ids if ids.count(n) > 1))}")
    if missing := sorted({graph.top or ids[0], *(end for n in graph.nodes for end in n.edges.values())} - set(ids)):
        raise InputError(f"the graph points to {excerpt(missing[0])}, which is no node")
    try:
        TopologicalSorter({node.id: node.edges.values() for node in graph.nodes}).prepare()
    except CycleError as error:
        raise InputError(f"the graph has a cycle: {' → '.join(reversed(error.args[1]))}") from error


def _rules(file: Input) -> str:
    """Those that `--rules` names, or that stand beside the file under its name."""
    beside = Path(file.name).with_suffix(".rules") if file.name != "-" else None
    if not (path := file.options.rules or (beside if beside and beside.is_file() else None)):
        return ""
    with located(str(path)):
        parse_rules(text := Input(str(path), file.options, file.tell).text)
    return f"\n{text}"


def _source(graph: EDS, rules: str, source_id: str, line: int | None, item: dict[str, Any]) -> Source:
    """Spans give the word order away, so they go where only training looks."""
    _check(graph)
    name, graph.identifier = str(item.get("id") or graph.identifier or source_id), None
    content = native.encode(graph, lnk=False, indent=False)
    if "\n" in content or not all(
        re.fullmatch(r"[^ \n:,<(\[\]{}]+", part) for n in graph.nodes for part in (n.id, n.predicate)
    ):
        raise InputError("a node's id or predicate holds a space or a bracket")
    spans = {node.id: [node.cfrom, node.cto] for node in graph.nodes if node.cfrom >= 0}
    texts = (item["text"],) if (item.get("text") or "").strip() else ()
    return Source(
        name,
        {node.id: lemma_of(node.predicate, node.carg) or node.predicate for node in graph.nodes},
        references=texts,
        annotation=json.dumps([spans, item.get("derivation") or ""]) if texts and spans else "",
        system="eds",
        content=content + rules,
        line=line,
    )


def _read_chunks(file: Input, brackets: str, decode: Callable[[str], EDS]) -> Items:
    rules = _rules(file)
    for place, chunk in enumerate(chunks(file, brackets[0], brackets[1]), 1):
        try:
            if isinstance(chunk, InputError):
                raise chunk
            named = next((comment[1:] for comment in chunk.comments[-1:] if re.fullmatch(r"#\S+", comment)), str(place))
            with _explained(chunk.line):
                source = _source(decode(chunk.text), rules, named, chunk.line, {})
            yield source
        except InputError as error:
            yield error


def read_native(file: Input) -> Items:
    return _read_chunks(file, "{}", native.decode)


def read_mrs(file: Input) -> Items:
    return _read_chunks(file, "[]", lambda text: from_mrs(simplemrs.decode(text), predicate_modifiers=True))


def read_json(file: Input) -> Items:
    rules, place = _rules(file), 0
    for document in documents_of(file):
        if isinstance(document, InputError):
            yield document
            continue
        line, value = document
        for item in value if isinstance(value, list) else [value]:
            place += 1
            try:
                with _explained(line):
                    graph = native.decode(item["eds"]) if "eds" in item else edsjson.from_dict(item)
                    source = _source(graph, rules, str(place), line, item)
                yield source
            except InputError as error:
                yield error if line else InputError(f"graph {place}: {error.cause}")
