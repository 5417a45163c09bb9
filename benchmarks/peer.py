"""Times `generate` beside CTranslate2 on the WebNLG 2020 test set, whole process against whole process.

    pip install ctranslate2
    python benchmarks/peer.py CORPORA

The peer is T5-small in int8, writing a whole text for each graph in batches sorted by length. Stock weights
cost the same as fine-tuned ones once they are made to write as many tokens as our texts hold.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

BASE = "google-t5/t5-small"
BATCH = 64


def run_peer(folder: Path, beam: int) -> None:
    import ctranslate2
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(folder / "model/tokenizer.json"))
    translator = ctranslate2.Translator(str(folder / "model"), compute_type="int8", intra_threads=os.cpu_count())
    jobs = sorted((length, tokenizer.encode(text).tokens) for text, length in json.loads((folder / "jobs").read_text()))
    for start in range(0, len(jobs), BATCH):
        lengths, sources = zip(*jobs[start : start + BATCH], strict=True)
        length = round(sum(lengths) / len(lengths))
        translator.translate_batch(sources, beam_size=beam, min_decoding_length=length, max_decoding_length=length)


def timed(*command: object) -> tuple[float, bytes]:
    started = time.perf_counter()
    output = subprocess.run([sys.executable, *map(str, command)], capture_output=True, check=True).stdout
    return time.perf_counter() - started, output


def main(corpora: Path, folder: Path) -> None:
    from ctranslate2.converters import TransformersConverter
    from quality import webnlg_test_file
    from tokenizers import Tokenizer

    TransformersConverter(BASE, copy_files=["tokenizer.json"]).convert(str(folder / "model"), quantization="int8")
    tokenizer = Tokenizer.from_file(str(folder / "model/tokenizer.json"))
    ours, output = timed("-m", "nlgtui", "generate", webnlg_test_file(corpora), "--format", "jsonl")
    jobs = []
    for record in map(json.loads, output.splitlines()):
        names = record["entities"]
        facts = " && ".join(f"{names[s]} | {relation} | {names[o]}" for s, relation, o in record["facts"])
        jobs.append((facts, len(tokenizer.encode(record["text"]).ids)))
    (folder / "jobs").write_text(json.dumps(jobs))
    print(f"nlgtui: {ours:.1f} s", flush=True)
    for beam in (3, 1):
        seconds, _ = timed(__file__, "--peer", folder, beam)
        print(f"CTranslate2, beam {beam}: {seconds:.1f} s, {seconds / ours:.1f} times as long", flush=True)


if __name__ == "__main__":
    if sys.argv[1] == "--peer":
        run_peer(Path(sys.argv[2]), int(sys.argv[3]))
    else:
        with tempfile.TemporaryDirectory() as temporary:
            main(Path(sys.argv[1]), Path(temporary))
