"""The programs that peers.py times beside nlgtui, each as a process of its own.

    python benchmarks/rivals.py ctranslate2|transformers MODEL JOBS BEAM
    python benchmarks/rivals.py lister FILE

The first two write a whole text for each input with T5-small, in batches sorted by length. Stock weights cost the
same as fine-tuned ones once they are made to write as many tokens as our texts hold.
"""

import json
import os
import sys
import time
from collections.abc import Iterator
from functools import cache
from itertools import combinations
from pathlib import Path

BATCH = 64


def _batches(jobs: str) -> Iterator[tuple[list[str], int]]:
    """The clock starts once the model is loaded, so that a sample's time can be scaled without the start-up."""
    started, ordered = time.perf_counter(), sorted(json.loads(Path(jobs).read_text(encoding="utf-8")))
    for start in range(0, len(ordered), BATCH):
        lengths, texts = zip(*ordered[start : start + BATCH], strict=True)
        yield list(texts), round(sum(lengths) / len(lengths))
    print(time.perf_counter() - started)


def ctranslate2(model: str, jobs: str, beam: str) -> None:
    from ctranslate2 import Translator
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(f"{model}/tokenizer.json")
    translator = Translator(model, compute_type="int8", intra_threads=os.cpu_count())
    for texts, length in _batches(jobs):
        sources = [encoding.tokens for encoding in tokenizer.encode_batch(texts)]
        translator.translate_batch(sources, beam_size=int(beam), min_decoding_length=length, max_decoding_length=length)


def transformers(model: str, jobs: str, beam: str) -> None:
    from transformers import AutoTokenizer, T5ForConditionalGeneration

    tokenizer, network = AutoTokenizer.from_pretrained(model), T5ForConditionalGeneration.from_pretrained(model)
    for texts, length in _batches(jobs):
        inputs = tokenizer(texts, padding=True, return_tensors="pt")
        network.generate(**inputs, num_beams=int(beam), min_new_tokens=length, max_new_tokens=length)


def lister(file: str) -> None:
    """Lists every plan, scores it and sorts, under our experts. Each sentence is scored once for each place."""
    import nlgtui
    from nlgtui.core.folders import shipped
    from nlgtui.systems.graph.experts import UNIT
    from nlgtui.systems.graph.space import experts_for
    from nlgtui.systems.graph.statistics import Statistics
    from nlgtui.systems.graph.walks import MAX_FACTS, Step, is_walk

    statistics, started, tops = Statistics.load(shipped("assets") / "graph"), time.perf_counter(), []
    for source in nlgtui.read(file):
        experts, size = experts_for(statistics, source), len(source.facts)
        steps = [Step(fact, forward) for fact in range(size) for forward in (True, False)]
        walks, level = {}, [()]
        while level:
            level = [(*w, s) for w in level for s in steps if all(s.fact != t.fact for t in w)]
            level = [walk for walk in level if is_walk(experts.shape, walk)]
            for walk in level:
                walks.setdefault(sum(1 << step.fact for step in walk), []).append(walk)

        @cache
        def moves(said: int, experts=experts, size=size, walks=walks) -> list[tuple]:
            left = [1 << fact for fact in range(size) if not said >> fact & 1]
            sizes = {*range(1, min(MAX_FACTS, len(left)) + 1), len(left)}
            return [
                (said | facts, sum(experts.sentence_units(said, walk)), sum(step.forward for step in walk), walk)
                for facts in (sum(chosen) for count in sizes for chosen in combinations(left, count))
                for walk in walks.get(facts, ())
            ]

        whole, plans, partial = experts.whole_plan_table(size).tolist(), [], [(0, 0, 0, 0, ())]
        while partial:
            said, total, cuts, forward, plan = partial.pop()
            cuts |= (1 << said.bit_count()) >> 1
            for now, score, more, walk in moves(said):
                if now.bit_count() == size:
                    plans.append((total + score + whole[cuts][forward + more], (*plan, walk)))
                else:
                    partial.append((now, total + score, cuts, forward + more, (*plan, walk)))
        plans.sort(key=lambda entry: -entry[0])
        tops.append([round((plans[0][0] - total) * UNIT, 4) for total, _ in plans[:100]])
    print(json.dumps(tops), time.perf_counter() - started, sep="\n")


if __name__ == "__main__":
    {"ctranslate2": ctranslate2, "transformers": transformers, "lister": lister}[sys.argv[1]](*sys.argv[2:])
