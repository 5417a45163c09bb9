"""Times nlgtui beside its peers, whole process against whole process, and prints the ratios. Linux only.

    pip install ctranslate2
    python benchmarks/peers.py CORPORA [--whole] [--only WORD]

nlgtui always does the whole job. A slow peer does an even sample of it, and its time past start-up is scaled to the
whole; with --whole it does all, which takes an hour and a half.
"""

import json
import sys
import tempfile
from pathlib import Path

from commands import measure
from corpora import arguments, webnlg, webnlg_test_file
from inputs import write_aldrin, write_table
from tokenizers import Tokenizer

BASE = "google-t5/t5-small"
RIVALS = Path(__file__).with_name("rivals.py")


class Race:
    def __init__(self, folder: Path, whole: bool) -> None:
        self.folder, self.whole, self.seconds = folder, whole, 0.0
        self.model = folder / "model"
        # In a process of its own, since a child's peak memory starts from its parent's.
        converter = [sys.executable, "-m", "ctranslate2.converters.transformers", "--copy_files", "tokenizer.json"]
        measure([*converter, "--model", BASE, "--quantization", "int8", "--output_dir", self.model])

    def ours(self, label: str, *arguments: object, output: Path | None = None) -> list[dict]:
        self.seconds, memory, printed = measure([sys.executable, "-m", "nlgtui", *arguments])
        print(f"{label}\n    nlgtui: {self.seconds:.1f} s, {memory:.0f} MB", flush=True)
        return list(map(json.loads, (output.read_bytes() if output else printed).splitlines()))

    def rival(self, label: str, share: float, *arguments: object) -> list[bytes]:
        seconds, _, printed = measure([sys.executable, RIVALS, *arguments])
        *lines, working = printed.splitlines()
        seconds += float(working) * (1 / share - 1)
        scaled = f" (scaled from {share:.1%} of the work)" if share < 1 else ""
        print(f"    {label}: {seconds:.0f} s{scaled}, {seconds / self.seconds:.1f} times as long", flush=True)
        return lines

    def writer(self, peer: str, beam: int, records: list[dict], batches: int) -> None:
        tokenizer, jobs = Tokenizer.from_file(str(self.model / "tokenizer.json")), []
        for record in records:
            names = record["entities"]
            facts = " && ".join(f"{names[s]} | {relation} | {names[o]}" for s, relation, o in record["facts"])
            jobs.append((len(tokenizer.encode(record["text"]).ids), facts))
        count = len(jobs) if self.whole else min(len(jobs), 64 * batches)
        jobs.sort()
        file = self.folder / "jobs.json"
        file.write_text(json.dumps([jobs[(2 * n + 1) * len(jobs) // (2 * count)] for n in range(count)]))
        model = BASE if peer == "transformers" else self.model
        self.rival(f"{peer}, beam {beam}", count / len(jobs), peer, model, file, beam)


def best_texts(race: Race, corpora: Path) -> None:
    records = race.ours("Best text, WebNLG 2020 test", "generate", webnlg_test_file(corpora), "--format", "jsonl")
    race.writer("ctranslate2", 3, records, len(records))
    race.writer("ctranslate2", 1, records, len(records))
    race.writer("transformers", 3, records, 3)


def many_plans(race: Race, _: Path) -> None:
    graph = write_aldrin(race.folder / "six.txt")
    race.writer("ctranslate2", 3, race.ours("5,000 plans", "generate", graph, "-n", 5000, "--format", "jsonl"), 4)


def ranking(race: Race, corpora: Path) -> None:
    def write(name: str, sources: list) -> Path:
        graphs = ("\n".join(" | ".join(fact) for fact in source.facts) for source in sources)
        (race.folder / name).write_text("\n\n".join(graphs), encoding="utf-8")
        return race.folder / name

    sources = [source for source in webnlg(corpora, "test") if len(source.facts) == 7]
    label = f"Top 100 plans of {len(sources)} 7-fact graphs"
    records = race.ours(label, "plans", write("seven.txt", sources), "-n", 100, "--format", "jsonl")
    counts = [record["plan_count"] for record in records[::100]]
    print(f"    at 4 microseconds a plan: {sum(counts) * 4e-6:.0f} s, {sum(counts) * 4e-6 / race.seconds:.0f} times")
    places = range(0, len(sources), 1 if race.whole else 27)
    share = sum(counts[place] for place in places) / sum(counts)
    [tops] = race.rival("list, score and sort", share, "lister", write("some.txt", [sources[n] for n in places]))
    for place, top in zip(places, json.loads(tops), strict=True):
        scores = [record["score"] for record in records[100 * place : 100 * place + 100]]
        if any(abs(scores[0] - score - loss) > 1e-3 for score, loss in zip(scores, top, strict=True)):
            raise SystemExit(f"the rankings of graph {place} differ")


def table(race: Race, _: Path) -> None:
    rows, out = write_table(race.folder / "rows.csv", 10_000), race.folder / "rows.jsonl"
    race.writer("ctranslate2", 3, race.ours("10,000 rows to JSONL", "export", rows, "-o", out, output=out), 5)


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("--whole", action="store_true")
    parser.add_argument("--only", default="")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        race = Race(Path(temporary), given.whole)
        for work in (best_texts, many_plans, ranking, table):
            if given.only in work.__name__:
                work(race, given.corpora)
