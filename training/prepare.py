"""Turns the corpora that are not WebNLG XML into JSONL records for `nlgtui train`.

    python training/prepare.py CORPORA OUT

CORPORA holds the unpacked corpora (docs/training.md). Only train splits are read.
"""

import csv
import json
import random
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from synthetic import Triple, synthetic_pairs

import nlgtui
from nlgtui.core.source import Source
from nlgtui.core.words import relation_words
from nlgtui.readers.triples import source_from_triples
from nlgtui.wording.alignment import align
from nlgtui.wording.english import content_stems

Pair = tuple[list[Triple], str]


def rel2text(corpora: Path) -> Iterator[Pair]:
    for item in json.loads((corpora / "rel2text/train.json").read_text(encoding="utf-8"))["data"]:
        _, subject, relation, value = re.split(r" ?<(?:head|rel|tail)> ", item["in"])
        yield [(subject, relation, value)], item["out"]


def webnlg_sources(corpora: Path) -> Iterator[Source]:
    for file in sorted((corpora / "webnlg-3.0-en/train").rglob("*.xml")):
        yield from (item for item in nlgtui.read(file) if isinstance(item, Source))


def dart_wiki(corpora: Path) -> Iterator[Pair]:
    for item in json.loads((corpora / "dart-1.1.1-convlab/dialogues.json").read_text(encoding="utf-8")):
        if item["data_split"] == "train" and item["domains"][0].startswith("Wiki"):
            turn = item["turns"][0]
            triples = [(s, r.lower(), o) for s, r, o in turn["tripleset"]]
            if all(re.match(r"[^\W\d]", s) and o.strip() for s, _, o in triples):
                yield triples, turn["utterance"]


def names_its_columns(pair: Pair) -> bool:
    """Many of DART's texts pass over a column's name or bring in the page's title."""
    return all(content_stems(relation_words(relation)) <= content_stems(pair[1]) for _, relation, _ in pair[0])


def grafted(facts: list[Triple], count: int) -> Iterator[Pair]:
    """Small trees of unrelated facts, without texts: arrangements of rare relations that no corpus has."""
    rng = random.Random(0)
    for _ in range(count):
        triples = [rng.choice(facts)]
        for _, relation, value in rng.sample(facts, rng.randint(1, 4)):
            inner = [o for _, _, o in triples if o[0].isupper() and rng.random() < 0.2]
            triples.append((rng.choice(inner or [triples[0][0]]), relation, value))
        yield triples, ""


def meaning_representations(path: Path, count: int) -> list[Pair]:
    """A sample of the plain descriptions that say every attribute in its own words."""
    pairs = []
    with path.open(encoding="utf-8-sig", newline="") as file:
        for row in csv.DictReader(file):
            values = dict(re.findall(r"(\w[\w ]*)\[([^\]]*)\]", row["mr"]))
            if (name := values.pop("name", None)) and re.match(r"inform\(|name\[", row["mr"]):
                triples = [(name, key, part) for key, value in values.items() for part in value.split(", ") if part]
                source = source_from_triples("", triples)
                if sum(len(frame.links) for frame, _ in align(source, row["ref"])) == len(triples):
                    pairs.append((triples, row["ref"]))
    return random.Random(0).sample(pairs, min(count, len(pairs)))


def write(path: Path, pairs: Iterable[Pair]) -> None:
    with path.open("w", encoding="utf-8") as file:
        for number, (triples, text) in enumerate(pairs, 1):
            source = source_from_triples(str(number), triples)
            record = {"version": 1, "id": source.id, "entities": source.entities, "facts": source.facts}
            print(json.dumps(record | {"flags": source.flags, "text": text}, ensure_ascii=False), file=file)


def main(corpora: Path, out: Path) -> None:
    (out / "unlabelled").mkdir(parents=True, exist_ok=True)
    write(out / "rel2text.jsonl", rel2text(corpora))
    dart = list(dart_wiki(corpora))
    write(out / "dart.jsonl", filter(names_its_columns, dart))
    write(out / "e2e.jsonl", meaning_representations(corpora / "e2e/trainset.csv", 500))
    write(out / "viggo.jsonl", meaning_representations(corpora / "viggo/train.csv", 300))
    write(out / "synthetic.jsonl", synthetic_pairs(rows=2000, graphs=2000))
    tables = [(triples, "") for triples, _ in dart if len(triples) > 1 and all(r[0].isalpha() for _, r, _ in triples)]
    rare = [triple for [triple], _ in rel2text(corpora)]
    graphs = [([tuple(fact) for fact in s.facts], "") for s in webnlg_sources(corpora) if len(s.facts) > 2]
    rng = random.Random(0)
    write(out / "unlabelled/pool.jsonl", [*rng.sample(tables, 600), *rng.sample(graphs, 700), *grafted(rare, 1400)])


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:3]))
