"""The corpora that the benchmarks read, from the folder that docs/training.md describes."""

import argparse
import json
import re
from pathlib import Path

import nlgtui
from nlgtui.core.folders import shipped
from nlgtui.core.source import Source
from nlgtui.readers.triples import source_from_triples


def arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    parser.add_argument("--model", type=Path, default=shipped("assets") / "graph")
    return parser


def sources_in(path: Path) -> list[Source]:
    files = sorted(path.rglob("*.xml")) if path.is_dir() else [path]
    return [item for file in files for item in nlgtui.read(file) if isinstance(item, Source)]


def webnlg_test_file(corpora: Path) -> Path:
    return next((corpora / "webnlg-3.0-en/test").glob("rdf-to-text*with-refs*.xml"))


def webnlg(corpora: Path, split: str) -> list[Source]:
    return sources_in(webnlg_test_file(corpora) if split == "test" else corpora / "webnlg-3.0-en" / split)


def rel2text(corpora: Path) -> list[Source]:
    items = json.loads((corpora / "rel2text/dev.json").read_text(encoding="utf-8"))["data"]
    triples = (re.split(r" ?<(?:head|rel|tail)> ", item["in"]) for item in items)
    return [
        source_from_triples("", [(s, r, o)], [item["out"]]) for (_, s, r, o), item in zip(triples, items, strict=True)
    ]
