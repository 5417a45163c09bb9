"""Turtle, N-Triples, RDF/XML and JSON-LD, parsed by Oxigraph, which has no way to reach the network."""

import json
import re
from typing import Any

import pyoxigraph

from nlgtui.core.errors import InputError
from nlgtui.readers.inputs import MAX_BYTES, MAX_STREAMED_BYTES, Input, Items
from nlgtui.readers.neighbourhoods import divide_graph
from nlgtui.readers.rdf_graph import RdfGraph
from nlgtui.readers.rdf_terms import BASE

_FORMATS = {
    "turtle": pyoxigraph.RdfFormat.TRIG,
    "ntriples": pyoxigraph.RdfFormat.N_QUADS,
    "rdfxml": pyoxigraph.RdfFormat.RDF_XML,
    "jsonld": pyoxigraph.RdfFormat.JSON_LD,
}
_SCHEMA_ORG = re.compile(r"https?://(?:www\.)?schema\.org/?(?:docs/jsonldcontext\.json(?:ld)?)?")
_SCHEMA_CONTEXT = {"@vocab": "http://schema.org/", "schema": "http://schema.org/", "id": "@id", "type": "@type"}


def _offline(value: Any, in_context: bool = False) -> Any:
    """The document with schema.org's context written out. Its numbers are text by now, as `@version` may not be."""
    if isinstance(value, dict):
        return {
            key: 1.1 if key == "@version" else _offline(inner, key in ("@context", "@import"))
            for key, inner in value.items()
        }
    if isinstance(value, list):
        return [_offline(inner, in_context) for inner in value]
    if in_context and isinstance(value, str):
        if not _SCHEMA_ORG.fullmatch(value):
            raise InputError(f"the remote @context {value} is not fetched; paste its content in place of its address")
        return _SCHEMA_CONTEXT
    return value


def _content(file: Input, kind: str) -> Any:
    if kind == "jsonld":
        from nlgtui.readers.json_documents import parse

        return json.dumps(_offline(parse(file.text)))
    if kind == "rdfxml":
        from lxml import etree

        from nlgtui.readers.safe_xml import parse_xml

        return etree.tostring(parse_xml(file))
    stream = file.open(MAX_STREAMED_BYTES)
    if stream.seek(0, 2) > MAX_BYTES // 10:
        stream.seek(0)
        return stream  # A dump this large comes from a program, in UTF-8 as the format demands.
    stream.close()
    return file.text


def read(file: Input, kind: str) -> Items:
    content = _content(file, kind)
    try:
        graph = RdfGraph(pyoxigraph.parse(content, _FORMATS[kind], base_iri=BASE, lenient=True), file)
    except SyntaxError as error:
        cause = re.sub(r"^Parser error (?:at|between) [^:]*: ", "", error.msg)
        raise InputError(
            f"malformed RDF: {cause}", line=error.lineno if kind in ("turtle", "ntriples") else None
        ) from error
    finally:
        if hasattr(content, "close"):
            content.close()
    yield from divide_graph(graph, file)
