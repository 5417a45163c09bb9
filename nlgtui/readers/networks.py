"""networkx graphs, and the files that networkx reads: GraphML, GEXF and node-link JSON."""

import io
import warnings
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import networkx
from lxml import etree

from nlgtui.core.errors import InputError
from nlgtui.core.source import Source
from nlgtui.readers.builder import Thing, build_source
from nlgtui.readers.cells import is_missing
from nlgtui.readers.dates import spoken_day
from nlgtui.readers.inputs import Input, Items, excerpt
from nlgtui.readers.names import full_name, spoken_value
from nlgtui.readers.neighbourhoods import Edge, divide
from nlgtui.readers.safe_xml import parse_xml

_NAME_KEYS = ("label", "name", "title", "text")
_RELATION_KEYS = ("relation", "label", "predicate", "relationship", "type", "name", "interaction", "kind")
_POSITIONS = frozenset({"x", "y", "z", "pos", "position", "viz"})
_DRAWING = _POSITIONS | {
    "size",
    "color",
    "r",
    "g",
    "b",
    "width",
    "height",
    "shape",
    "shape_type",
    "fill",
    "vx",
    "vy",
    "fx",
    "fy",
}
_BOOKKEEPING = frozenset({"id", "key", "networkx_key", "index", "suid", "selected", "shared name"})


def _first(attributes: Mapping[Any, Any], keys: tuple[str, ...]) -> Any:
    """The first of these keys that has a value, in any letter case."""
    present = {str(key).lower(): key for key, value in attributes.items() if value is not None and str(value).strip()}
    return next((present[key] for key in keys if key in present), None)


def _values(key: str, value: Any) -> Iterator[tuple[str, Thing]]:
    if isinstance(value, Mapping):
        yield from (pair for inner, item in value.items() for pair in _values(f"{key} {inner}", item))
    elif isinstance(value, list | tuple | set):
        items = sorted(value, key=str) if isinstance(value, set) else value
        yield from (pair for item in items for pair in _values(key, item))
    elif isinstance(value, bool):
        yield key, Thing(str(value).lower(), "yes" if value else "no", value, key)
    elif value is not None and not is_missing(text := str(value).strip(), key):
        yield key, Thing(text, spoken_day(text) or spoken_value(text), scope=key)


def source_from_networkx(graph: Any, tell: Callable[[str], None] = lambda _: None) -> Source:
    """Edges are facts, and so are nodes' attributes, apart from those that only say how to draw them."""
    nodes: dict[Any, Thing] = {}
    attributes: list[Edge] = []
    for node, data in graph.nodes(data=True):
        # networkx gives a GEXF node without a label its id for one.
        name_key = _first({key: value for key, value in data.items() if value != node}, _NAME_KEYS)
        name = full_name(str(node)) if name_key is None else str(data[name_key])
        nodes[node] = Thing(str(node), name, scope=None if isinstance(node, str) else type(node).__name__)
        skipped = _BOOKKEEPING | (_DRAWING if _POSITIONS.intersection(data) else set())
        for key, value in data.items():
            if (
                key != name_key
                and str(key).lower() not in skipped
                and not (key in _NAME_KEYS and value in (node, name))
            ):
                attributes += [(nodes[node], relation, thing) for relation, thing in _values(str(key), value)]
    edges = []
    for start, end, data in graph.edges(data=True):
        relation_key = _first(data, _RELATION_KEYS)
        edges.append(
            (nodes[start], "linked to" if relation_key is None else str(data[relation_key]).strip(), nodes[end])
        )
        for key in data:
            if key != relation_key and str(key).lower() not in _BOOKKEEPING | _DRAWING:
                tell(f"the edges' attribute {excerpt(str(key))} is not said")
    mentioned = {thing for fact in edges + attributes for thing in (fact[0], fact[2])}
    if lonely := [thing.name for thing in nodes.values() if thing not in mentioned]:
        tell(f"nodes with no edge or attribute are not said: {len(lonely):,}, such as {excerpt(lonely[0])}")
    return build_source("1", edges + attributes)


def _read(kind: str, load: Callable[[], Any], file: Input) -> Items:
    try:
        with warnings.catch_warnings(action="ignore"):
            graph = load()
    except (networkx.NetworkXError, KeyError, ValueError, TypeError, AttributeError, IndexError) as error:
        raise InputError(f"malformed {kind}: {'missing ' * isinstance(error, KeyError)}{error}") from error
    if (source := source_from_networkx(graph, file.tell)).facts:
        yield from divide(source, file)


def _as_directed(file: Input, default: str, on_edge: str) -> io.BytesIO:
    """networkx turns undirected edges round as it pleases, and their labels would then be false."""
    root = parse_xml(file)
    for graph in root.iter("{*}graph"):
        graph.set(default, "directed")
    for number, edge in enumerate(root.iter("{*}edge")):
        edge.attrib.pop(on_edge, "")
        edge.set("id", f"e{number}")
    return io.BytesIO(etree.tostring(root))


def read_graphml(file: Input) -> Items:
    return _read(
        "GraphML",
        lambda: networkx.read_graphml(_as_directed(file, "edgedefault", "directed"), force_multigraph=True),
        file,
    )


def read_gexf(file: Input) -> Items:
    return _read("GEXF", lambda: networkx.read_gexf(_as_directed(file, "defaultedgetype", "type")), file)


def read_node_link(document: dict[str, Any], file: Input) -> Items:
    def load() -> Any:
        # With no ids, links give nodes by their places, as in D3. Keys could only merge two edges.
        nodes = [{"id": str(place)} | node for place, node in enumerate(document["nodes"])]
        edges = [edge | {"key": None} for edge in document["edges" if "edges" in document else "links"]]
        return networkx.node_link_graph(
            {"directed": True, "multigraph": True, "nodes": nodes, "edges": edges}, edges="edges"
        )

    return _read("node-link JSON", load, file)
