"""Times whole commands, for docs/speed.md. Linux only.

    python benchmarks/commands.py CORPORA [WORD...]

With words, only the rows whose names hold one of them are run.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from inputs import write_aldrin, write_ntriples, write_star, write_table

from nlgtui.core.folders import shipped


def measure(command: list[object]) -> tuple[float, float, bytes]:
    """Seconds, peak memory in MB, and what it printed."""
    started = time.perf_counter()
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    printed = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"failed: {command}")
    return time.perf_counter() - started, usage.ru_maxrss * 1024 / 1e6, printed


def main(corpora: Path, words: list[str], folder: Path) -> None:
    _, anders, *_ = (shipped("samples") / "appendix.txt").read_text(encoding="utf-8").split("\n\n")
    four, six, out = folder / "four.txt", write_aldrin(folder / "six.txt"), folder / "out.jsonl"
    four.write_text(anders, encoding="utf-8")
    rows: dict[str, tuple[int, list[object]]] = {
        "--help": (5, ["--help"]),
        "plans, one graph": (5, ["plans", four]),
        "generate, one graph": (5, ["generate", four]),
        "generate, a 30-fact star": (3, ["generate", write_star(folder / "30.txt", 30)]),
        "generate, a 300-fact star": (1, ["generate", write_star(folder / "300.txt", 300)]),
        "plans, WebNLG 2017 test": (3, ["plans", corpora / "webnlg-2017/test/testdata_with_lex.xml"]),
        "plans, every k-th of 171,024": (3, ["plans", six, "--spread", 25]),
        "plans, down to rank 4,000,000 of an 8-fact star": (
            1,
            ["plans", write_star(folder / "8.txt", 8), "--spread", 2],
        ),
        "export, 1,000 rows": (1, ["export", write_table(folder / "a.csv", 1000), "-fo", out]),
        "plans, one entity of 1,000,000 triples": (
            1,
            ["plans", write_ntriples(folder / "a.nt", 10**6), "--around", "e77"],
        ),
    }
    for name, (repeats, arguments) in rows.items():
        if not words or any(word in name for word in words):
            seconds, memory, _ = zip(
                *(measure([sys.executable, "-m", "nlgtui", *arguments]) for _ in range(repeats)), strict=True
            )
            print(f"| {name} | {median(seconds):.2f} s | {max(memory):.0f} MB |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(sys.argv[1]), sys.argv[2:], Path(temporary))
