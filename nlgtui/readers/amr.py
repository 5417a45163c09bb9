"""AMR in PENMAN notation, with its comments, alignments and re-entrancies."""

import logging
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate
from typing import Any

import penman

from nlgtui.core.errors import InputError
from nlgtui.core.source import Source
from nlgtui.readers.brackets import chunks
from nlgtui.readers.inputs import Input, Items, excerpt

Node = tuple[str, list[tuple[str, Any]]]
"""penman's: a variable, and its branches, of which `/` is its concept."""

MAX_NODES, MAX_DEPTH = 2000, 100
_ALIGNMENT = re.compile(r"~(?:[a-z]\.?)?\d+(?:,\d+)*$")

logging.getLogger("penman").setLevel(logging.ERROR)  # We report what it warns of, with a line.


def nodes_of(node: Node) -> Iterator[Node]:
    yield node
    yield from (inner for _, target in node[1] if isinstance(target, tuple) for inner in nodes_of(target))


def concept_of(node: Node) -> str:
    return str(node[1][0][1])


def unquoted(constant: str) -> str:
    return re.sub(r"\\(.)", r"\1", constant[1:-1]) if constant.startswith('"') else constant


def name_of(node: Node) -> str | None:
    """The words of its `:name`."""
    names = (target for role, target in node[1] if role == ":name" and isinstance(target, tuple))
    parts = [(int(r[3:]), unquoted(t)) for r, t in next(names, ("", []))[1] if r[3:].isdecimal() and isinstance(t, str)]
    return " ".join(" ".join(part for _, part in sorted(parts)).split()) or None


def concept_words(concept: str) -> str:
    """
    >>> concept_words("look-up-05")
    'look up'
    """
    return re.sub(r"(?<=\w)-(?=\w)", " ", re.sub(r"(?<=\w)-\d\d$", "", unquoted(concept)))


def _cleaned(node: Node) -> Node:
    variable, branches = node
    if not variable or not branches or branches[0][0] != "/" or not branches[0][1]:
        raise InputError(f"the node {excerpt(variable or '()')} has no concept; one is written (b / boy)")
    if bare := next((role for role, target in branches if target is None), None):
        raise InputError(f"the role {excerpt(bare)} has no value")
    return variable, [
        (_ALIGNMENT.sub("", role), _cleaned(target) if isinstance(target, tuple) else _ALIGNMENT.sub("", target))
        for role, target in branches
        if not role.startswith(":wiki")
    ]


@lru_cache(maxsize=4096)
def parse(text: str) -> Node:
    steps = (1 if mark == "(" else -1 for mark in re.findall(r'"(?:[^"\\]|\\.)*"|([()])', text) if mark)
    if text.count("(") > MAX_NODES or max(accumulate(steps), default=0) > MAX_DEPTH:
        raise InputError(f"the graph is past the limit of {MAX_NODES:,} nodes, nested {MAX_DEPTH} deep")
    try:
        top = _cleaned(penman.parse(text).node)
    except penman.DecodeError as error:
        raise InputError(f"malformed PENMAN: {(error.message or '').lower()}", line=error.lineno) from error
    concepts: dict[str, str] = {}
    for node in nodes_of(top):
        if concepts.setdefault(node[0], concept_of(node)) != concept_of(node):
            raise InputError(f"the variable {excerpt(node[0])} stands for two concepts")
    for role, target in (branch for node in nodes_of(top) for branch in node[1]):
        if (
            role.startswith(":ARG")
            and isinstance(target, str)
            and re.fullmatch(r"[a-z]\d*", target)
            and target not in concepts
        ):
            raise InputError(f"the variable {excerpt(target)} stands for no node")
    return top


def constant_id(variable: str, place: int) -> str:
    return f"{variable}:{place}"


def source_of(text: str, source_id: str = "1", references: tuple[str, ...] = (), line: int | None = None) -> Source:
    top, entities = parse(text), {}
    variables = {variable for variable, _ in nodes_of(top)}
    for node in nodes_of(top):
        if concept_of(node) != "name" or node is top:
            entities[node[0]] = name_of(node) or concept_words(concept_of(node))
            constants = (
                (n, t)
                for n, (role, t) in enumerate(node[1])
                if n and isinstance(t, str) and role not in (":polarity", ":mode", ":polite")
            )
            entities |= {constant_id(node[0], n): unquoted(t) for n, t in constants if t not in variables}
    content = penman.format(penman.Tree(top), indent=None)
    return Source(source_id, entities, references=references, system="amr", content=content, line=line)


def read(file: Input) -> Items:
    for place, chunk in enumerate(chunks(file, "(", ")"), 1):
        if isinstance(chunk, InputError):
            yield chunk
            continue
        fields = {
            key: value.strip() for line in chunk.comments for key, value in re.findall(r"::(\S+)(.*?)(?= ::\S|$)", line)
        }
        text = fields.get("snt") or fields.get("tok")
        try:
            yield source_of(chunk.text, fields.get("id") or str(place), (text,) if text else (), chunk.line)
        except InputError as error:
            yield InputError(error.cause, line=chunk.line + (error.line or 1) - 1)
