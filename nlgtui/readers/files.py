"""Picks a file's reader from its name and content, and holds what is true of reading any file."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from nlgtui.core.errors import InputError
from nlgtui.readers.comparisons import compare_rows
from nlgtui.readers.inputs import Input, Items, ReadOptions, excerpt
from nlgtui.readers.wordings import BESIDE_INPUT, Wordings


class Format(NamedTuple):
    module: str
    """Imported on first use, so that a format's libraries load only for its files."""
    suffixes: tuple[str, ...] = ()
    function: str = "read"
    arguments: tuple[str, ...] = ()


FORMATS = {
    "lines": Format("lines"),
    "webnlg": Format("webnlg"),
    "turtle": Format("rdf", (".ttl", ".trig", ".n3"), arguments=("turtle",)),
    "ntriples": Format("rdf", (".nt", ".nq"), arguments=("ntriples",)),
    "rdfxml": Format("rdf", arguments=("rdfxml",)),
    "jsonld": Format("rdf", (".jsonld",), arguments=("jsonld",)),
    "graphml": Format("networks", (".graphml",), "read_graphml"),
    "gexf": Format("networks", (".gexf",), "read_gexf"),
    "json": Format("json_documents", (".json",)),
    "jsonl": Format("json_documents", (".jsonl", ".ndjson")),
    "csv": Format("delimited", (".csv", ".tsv", ".tab")),
    "table": Format("delimited"),
    "triples": Format("delimited"),
    "xlsx": Format("workbook", (".xlsx", ".xlsm")),
    "keyvalue": Format("key_values", (".yaml", ".yml")),
    "mr": Format("meanings"),
    "rst": Format("content_plans"),
    "eds": Format("eds", (".eds",), "read_native"),
    "edsjson": Format("eds", function="read_json"),
    "mrs": Format("eds", (".mrs",), "read_mrs"),
    "amr": Format("amr", (".amr", ".penman")),
    "sql": Format("code", (".sql",), arguments=("sql",)),
    "csharp": Format("code", (".cs",), arguments=("csharp",)),
    "codenn": Format("code", function="read_corpus"),
}
_XML_ROOTS = {"RDF": "rdfxml", "graphml": "graphml", "gexf": "gexf"}
_TURTLE = re.compile(r"(?i:@prefix|@base|prefix\s+\S*:|base\s+<)|(?:<\w+:[^\s>]*>|_:\w+)\s+(?:<|a\s)")
_OPENINGS = {
    "rst": r"(?i)\[\s*__|(?!\{)(?:.*\n){0,4}.*\[__arg1 ",
    "eds": r'\{\s*(?:[\w.-]*:\s*)?(?:\(fragmented\)\s*)?\|?[\w.-]+:[^\s"\[]+(?:\(".*?"\))?(?:\{[^{}]*\})?\[',
    "edsjson": r'\[?\s*\{(?:\s*"\w+": ?(?:"(?:[^"\\]|\\.)*"|[\w.]+),)*\s*'
    r'"(?:eds": ?"\{|nodes": ?\{\s*"[^"]*": ?\{\s*"label": ?"[^"]*",\s*"(?:edges|lnk|type|properties|carg)")',
    "mrs": r"\[\s*(?:<\S*>\s*)?(?:L?TOP|INDEX|RELS):",
    "amr": r"\(\s*[\w.-]+\s*/",
    "codenn": r"\d+\t\d+\t[^\t\n]+\t[^\n]+\t[\d.eE+-]+\t*(?:\n|$)",
}
"""How the notations open that are neither graph nor table, once comment lines are gone."""


def _notation_of(file: Input) -> str | None:
    head = re.sub(r"(?m)^[ \t]*#.*", "", file.text[:20_000]).lstrip()
    return next((name for name, opening in _OPENINGS.items() if re.match(opening, head)), None)


def _format_of(file: Input) -> str:
    by_name = next((name for name, known in FORMATS.items() if file.suffix in known.suffixes), None)
    if by_name not in (None, "csv", "json", "jsonl"):
        return str(by_name)
    if file.data.startswith(b"PK\x03\x04"):
        return "xlsx"
    if file.data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("this is an old or encrypted Office file; save it as .xlsx or .csv")
    if known := _notation_of(file) or by_name:
        return known
    lines = [line.strip() for line in file.text[:20_000].split("\n") if line.strip() and not line.startswith("#")][:30]
    first = lines[0] if lines else ""
    if _TURTLE.match(first):
        return "turtle"
    is_markup = re.match(r"<[?!\w]", first) and ("|" not in first or "<mtriple" in first)
    if is_markup or file.suffix in (
        ".xml",
        ".rdf",
        ".owl",
    ):
        root = re.search(r"<(?:\w+:)?(RDF|graphml|gexf)\b", file.text[:20_000])
        return _XML_ROOTS[root[1]] if root else "webnlg"
    if re.match(r'\{\s*(?:["}]|$)|\[\s*(?:["{\[\]]|$)', first):
        return "json"

    from nlgtui.readers.meanings import pairs_of

    if pairs_of(first):
        return "mr"
    shares = {
        "lines": sum(line.count("|") >= 2 for line in lines),
        "keyvalue": sum(bool(re.match(r"[^:|,;\t]+:(?!//)|- ", line)) for line in lines),
        "csv": max(sum(mark in line for line in lines) for mark in ",;\t") * (len(lines) > 1 and first[-1] != "."),
    }
    best = max(shares, key=shares.__getitem__)
    if best == "lines" and len(lines) > 1 and all(line.strip("|").count("|") > 2 for line in lines):
        return "csv"
    return best if shares[best] > len(lines) / 2 and (best != "csv" or " | " not in first) else "lines"


@contextmanager
def located(name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise error if error.file else error.in_file(name) from error.__cause__
    except OSError as error:
        raise InputError((error.strerror or str(error)).lower(), name) from error


def _wordings(file: Input, notify: Callable[[str], None]) -> Wordings | None:
    path = file.options.wordings
    if path is None and file.name != "-" and (beside := Path(file.name).parent / BESIDE_INPUT).is_file():
        path = beside
        file.tell(f"using the wordings in {path}")
    if path is None:
        return None
    with located(str(path)):
        return Wordings(Input(str(path), file.options, notify))


def read(name: str | Path, options: ReadOptions | None = None, notify: Callable[[str], None] = lambda _: None) -> Items:
    """A file's sources and its bad rows, in order; `-` is standard input. A file with no good source raises."""
    file = Input(str(name), options or ReadOptions(), notify)
    label = "standard input" if file.name == "-" else file.name
    with located(label):
        with file.open(limit=2**62) as stream:
            if not stream.read(4096).strip(b" \t\r\n\xef\xbb\xbf") and not stream.read(1):
                raise InputError("the file is empty")
        wordings = _wordings(file, notify)
        kind = file.options.format or _format_of(file)
        if kind not in FORMATS:
            raise InputError(f"there is no format {excerpt(kind)}; choose from {', '.join(FORMATS)}")
        module, _, function, arguments = FORMATS[kind]
        held: list[InputError] | None = []
        items = getattr(import_module(f"nlgtui.readers.{module}"), function)(file, *arguments)
        for item in compare_rows(items, file.options) if file.options.compare or file.options.against else items:
            if wordings and not isinstance(item, InputError):
                try:
                    item = wordings.apply(item)
                except InputError as error:
                    item = error
            if not isinstance(item, InputError):
                yield from held or ()
                held = None
                yield replace(item, file=file.name)
            elif held is None:
                yield item.in_file(label)
            else:
                held.append(item.in_file(label))
        if held is not None:
            missing = f"no entity is called {excerpt(around)}" if (around := file.options.around) else "found no facts"
            raise held[0] if held else InputError(missing)
