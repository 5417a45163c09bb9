"""The figures in docs/quality.md.

python benchmarks/quality.py CORPORA [--split dev] [--model FOLDER] [--rerank] [--texts FILE]
"""

import argparse
import json
import re
from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path
from statistics import mean

import sacrebleu

import nlgtui
from nlgtui.core.folders import shipped
from nlgtui.core.pair import Pair
from nlgtui.core.plan import PlanFilter
from nlgtui.core.source import Source
from nlgtui.readers.triples import source_from_triples
from nlgtui.systems.graph.experts import PAPER_EXPERTS
from nlgtui.systems.graph.learning import gold_walks
from nlgtui.systems.graph.space import space_for
from nlgtui.systems.graph.statistics import Statistics

PARTS = {"type1": "seen", "type2": "unseen entities", "type3": "unseen categories"}


def sources_in(folder: Path) -> list[Source]:
    return [item for file in sorted(folder.rglob("*.xml")) for item in nlgtui.read(file) if isinstance(item, Source)]


def webnlg_test_file(corpora: Path) -> Path:
    return next((corpora / "webnlg-3.0-en/test").glob("rdf-to-text*with-refs*.xml"))


def report(label: str, pairs: Sequence[Pair]) -> None:
    texts, references = [pair.text for pair in pairs], list(zip_longest(*(pair.source.references for pair in pairs)))
    bleu = sacrebleu.BLEU(lowercase=True).corpus_score(texts, references).score
    chrf = sacrebleu.CHRF(word_order=2, lowercase=True).corpus_score(texts, references).score
    realized = [(pair.source, pair.realization) for pair in pairs if pair.realization]
    whole = sum({m.entity for m in text.mentions} == set(source.entities) for source, text in realized)
    faults = Counter(fault.kind for _, text in realized for fault in text.faults)
    sentences = sum(len(pair.plan.sentences) for pair in pairs)
    print(f"{label}: {len(pairs)} texts, {whole} with every entity, BLEU {bleu:.1f}, chrF++ {chrf:.1f}")
    print(f"    {sentences} planned sentences; faults: {dict(faults)}")


def rel2text(corpora: Path) -> list[Source]:
    items = json.loads((corpora / "rel2text/dev.json").read_text(encoding="utf-8"))["data"]
    triples = (re.split(r" ?<(?:head|rel|tail)> ", item["in"]) for item in items)
    return [
        source_from_triples("", [(s, r, o)], [item["out"]]) for (_, s, r, o), item in zip(triples, items, strict=True)
    ]


def gold_ranks(corpora: Path, folder: Path) -> None:
    ours = Statistics.load(folder)
    paper = Statistics(ours.counts, dict.fromkeys(PAPER_EXPERTS, 1.0))
    sources = [source for source in sources_in(corpora / "webnlg-enriched-1.6-en/dev") if len(source.facts) > 1]
    for label, statistics in (("the paper's four experts", paper), ("the shipped planner", ours)):
        ranks = []
        for source in sources:
            space = space_for(statistics, source, PlanFilter())
            top = {plan.structure: plan.rank for plan in space.at(range(1, min(space.depth, 10) + 1))}
            ranks += [top.get(walks) for walks in gold_walks(source)]
        first, near = mean(rank == 1 for rank in ranks), mean(rank is not None for rank in ranks)
        print(f"{label}: of {len(ranks)} gold plans, {first:.1%} rank first and {near:.1%} in the top 10")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    parser.add_argument("--model", type=Path)
    parser.add_argument("--rerank", action="store_true")
    parser.add_argument("--texts", type=Path, help="write the WebNLG texts here")
    given = parser.parse_args()
    settings, webnlg = nlgtui.Settings(model=given.model, rerank=given.rerank), given.corpora / "webnlg-3.0-en"

    data = sources_in(webnlg / "dev") if given.split == "dev" else webnlg_test_file(given.corpora)
    pairs = nlgtui.generate(data, settings=settings)
    report(f"WebNLG 2020 {given.split}", pairs)
    if given.split == "test":
        kinds = json.loads(next((webnlg / "test").glob("rdf-to-text*instance-types.json")).read_text(encoding="utf-8"))
        for kind, label in PARTS.items():
            report(f"  {label}", [pair for pair in pairs if kinds[pair.source.id] == kind])
    if given.texts:
        given.texts.write_text("".join(json.dumps(pair.record()) + "\n" for pair in pairs), encoding="utf-8")
    report("Rel2Text dev", nlgtui.generate(rel2text(given.corpora), settings=settings))
    gold_ranks(given.corpora, given.model or shipped("assets") / "graph")


if __name__ == "__main__":
    main()
