"""Reruns the comparison of Stevens-Guille et al. (2020): RST and FACT, each labelled only, self-trained and reranked.

    python benchmarks/methodius.py PREPARED OUT [--rounds N] [--epochs N] [--pool N]

The models say a whole plan at a time by plain beam search, as the paper's do. They are kept in OUT, so a run resumes.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import nlgtui
from nlgtui.core.folders import is_model
from nlgtui.core.source import Source
from nlgtui.core.system import Schedule, Settings
from nlgtui.metrics.report import measured
from nlgtui.readers.content_plans import bracketed, flattened, parse, source_of
from nlgtui.rounds import train_in_rounds
from nlgtui.systems.rst.system import RstSystem


class Published(RstSystem):
    is_as_published = True


def figures(folders: list[Path], sources: list[Source]) -> list[str]:
    """For each model: BLEU, connective errors, and texts with a repetition, omission or hallucination."""
    systems = [Published(Settings(model=folder)) for folder in folders]
    jobs = [(source, *systems[0].space(source).at([1])) for source in sources]
    texts = [[text.text for text in system.realize(jobs)] for system in systems]
    audits = [[systems[0].audit(*pair) for pair in zip(sources, own, strict=True)] for own in texts]
    report = measured([[[text] for text in own] for own in texts], audits, [s.references for s in sources])
    columns = (report[name].values for name in ("BLEU", "connective errors", "any of the three"))
    marks = ["*" * (p is not None and p < 0.05) for p in report["any of the three"].p_values]
    return [f"{bleu:.1f} | {wrong} | {errors}{mark}" for bleu, wrong, errors, mark in zip(*columns, marks, strict=True)]


def compare(form: str, given: argparse.Namespace) -> None:
    def read(name: str) -> list[Source]:
        return list(nlgtui.read(given.prepared / f"{name}{'-fact' * (form == 'FACT')}.tsv"))

    pool = list(nlgtui.read(given.prepared / "exhibits-pool.mr"))[: given.pool]
    pool = [source_of(bracketed(flattened(parse(s.content)))) for s in pool] if form == "FACT" else pool
    folders = {way: given.out / f"{form}-{way}" for way in ("labelled", "self-trained", "reranked")}
    for way, folder in folders.items():
        settings = Settings() if way == "labelled" else Settings(model=folders["labelled"])
        if not is_model(folder):
            arguments = read("exhibits-train"), [] if way == "labelled" else pool, given.rounds, folder
            train_in_rounds(Published, replace(settings, rerank=way == "reranked"), *arguments, Schedule(given.epochs))
    tests = (figures(list(folders.values()), read(name)) for name in ("exhibits-test", "challenge-test"))
    for way, standard, challenge in zip(folders, *tests, strict=True):
        print(f"| {form}, {way} | {standard} | {challenge} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("prepared", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--rounds", type=int, default=1)
    parser.add_argument("--epochs", type=int, default=8)
    parser.add_argument("--pool", type=int, default=2000)
    for chosen in ("RST", "FACT"):
        compare(chosen, parser.parse_args())
