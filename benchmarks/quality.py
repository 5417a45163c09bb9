"""BLEU, chrF++ and the planner's figures in docs/quality.md.

python benchmarks/quality.py CORPORA [--split dev] [--model FOLDER] [--rerank] [--planners]
"""

import json
import shutil
import tempfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import mean

from corpora import arguments, rel2text, sources_in, webnlg

import nlgtui
from nlgtui.core.pair import Pair
from nlgtui.core.plan import PlanFilter
from nlgtui.core.selection import Selection
from nlgtui.metrics.overlap import overlaps
from nlgtui.pipeline import run_shared
from nlgtui.systems.graph.experts import PAPER_EXPERTS
from nlgtui.systems.graph.learning import gold_walks
from nlgtui.systems.graph.space import space_for
from nlgtui.systems.graph.statistics import Statistics

PARTS = {"type1": "seen", "type2": "unseen entities", "type3": "unseen categories"}
RANDOM_STRIDE = 6
"""A random rank among millions takes seconds to reach, so only some graphs get one."""


def report(label: str, pairs: Sequence[Pair]) -> None:
    found = overlaps([[pair.text for pair in pairs]], [pair.source.references for pair in pairs])
    scores = ", ".join(f"{name} {overlap.scores[0]:.1f}" for name, overlap in found.items())
    realized = [(pair.source, pair.realization) for pair in pairs if pair.realization]
    whole = sum({m.entity for m in text.mentions} == set(source.entities) for source, text in realized)
    faults = Counter(fault.kind for _, text in realized for fault in text.faults)
    sentences = sum(len(pair.plan.sentences) for pair in pairs)
    print(f"{label}: {len(pairs)} texts, {whole} with every entity, {scores}")
    print(f"    {sentences} planned sentences; faults: {dict(faults)}", flush=True)


def gold_ranks(corpora: Path, planners: dict[str, Statistics]) -> None:
    """On the enriched dev graphs whose entities are not those of any training graph."""
    trained = {frozenset(source.entities) for source in webnlg(corpora, "train")}
    dev = sources_in(corpora / "webnlg-enriched-1.6-en/dev")
    sources = [s for s in dev if len(s.facts) > 1 and s.gold_plans and frozenset(s.entities) not in trained]
    for label, statistics in planners.items():
        ranks = []
        for source in sources:
            space = space_for(statistics, source, PlanFilter())
            top = {plan.structure: plan.rank for plan in space.at(range(1, min(space.depth, 10) + 1))}
            ranks += [top.get(walks) for walks in gold_walks(source)]
        first, near = mean(rank == 1 for rank in ranks), mean(rank is not None for rank in ranks)
        print(f"{label}: of {len(ranks)} gold plans, {first:.1%} rank first and {near:.1%} in the top 10")


def compare_planners(corpora: Path, best: Sequence[Pair], settings: nlgtui.Settings) -> None:
    ours = Statistics.load(settings.model)
    paper = Statistics(ours.counts, dict.fromkeys(PAPER_EXPERTS, 1.0))
    gold_ranks(corpora, {"the paper's four experts": paper, "the shipped planner": ours})
    with tempfile.TemporaryDirectory() as temporary:
        folder = shutil.copytree(settings.model, Path(temporary) / "paper")
        paper.save(folder)
        pairs = nlgtui.generate([pair.source for pair in best], settings=replace(settings, model=folder))
        report("the paper's four experts", pairs)
    some = best[::RANDOM_STRIDE]
    report(f"every {RANDOM_STRIDE}th graph, best plan", some)
    drawn = run_shared(settings, [pair.source for pair in some], Selection(1, "sample"))
    report(f"every {RANDOM_STRIDE}th graph, random plan", [pair for [pair] in drawn])


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--rerank", action="store_true")
    parser.add_argument("--planners", action="store_true", help="also the paper's planner, and random plans")
    given = parser.parse_args()
    settings = nlgtui.Settings(model=given.model, rerank=given.rerank)

    pairs = nlgtui.generate(webnlg(given.corpora, given.split), settings=settings)
    report(f"WebNLG 2020 {given.split}", pairs)
    if given.split == "test":
        [file] = (given.corpora / "webnlg-3.0-en/test").glob("rdf-to-text*instance-types.json")
        kinds = json.loads(file.read_text(encoding="utf-8"))
        for kind, label in PARTS.items():
            report(f"  {label}", [pair for pair in pairs if kinds[pair.source.id] == kind])
    report("Rel2Text dev", nlgtui.generate(rel2text(given.corpora), settings=settings))
    if given.planners:
        compare_planners(given.corpora, pairs, settings)


if __name__ == "__main__":
    main()
