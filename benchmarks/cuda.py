"""Checks a GPU's results against the processor's, and times it beside transformers' `generate`. Needs no network.

    python benchmarks/cuda.py [--device cuda] [--rows 20000]

The peer is a T5-small with random weights in our number format, searching greedily on the same inputs, in batches
sorted by length, and made to write as many tokens as our sentences hold.
"""

import argparse
import tempfile
import time
from pathlib import Path
from statistics import mean

import torch
from inputs import write_table
from transformers import T5Config, T5ForConditionalGeneration

import nlgtui
from nlgtui.core.folders import shipped
from nlgtui.core.system import carry_on
from nlgtui.neural import batches, store
from nlgtui.neural.devices import fast_format, pick_device
from nlgtui.neural.t5 import END, pad
from nlgtui.systems.graph.framing import frames_of
from nlgtui.wording.codec import Codec
from nlgtui.wording.realizer import Realizer

FOLDER = shipped("assets") / "graph"
CHECKED, PEER_BATCH, MOST_LOSS = 200, 1024, 0.05


def main(device: torch.device, rows: int) -> None:
    with tempfile.TemporaryDirectory() as temporary:
        plans = nlgtui.plans(write_table(Path(temporary) / "rows.csv", rows))
    frames = [framed.frame for pair in plans for framed in frames_of(pair.source, pair.plan.structure)]
    realizer, (exact, vocabulary) = (
        Realizer(FOLDER, str(device)),
        store.load(FOLDER, torch.device("cpu"), torch.float32),
    )
    codec = Codec(vocabulary)
    sources, rules = list(map(codec.encode_frame, frames)), realizer.shortlist.rules(frames)

    expected = batches.write(exact, sources[:CHECKED], rules, 1, carry_on)
    found = batches.write(realizer.model, sources[:CHECKED], rules, 1, carry_on)
    agreement = mean([h.tokens for h in a] == [h.tokens for h in b] for a, b in zip(expected, found, strict=True))
    print(f"{realizer.description}: {agreement:.1%} of {len(found)} sentences equal those of float32 on the processor")

    def likelihood(results: list) -> float:
        pairs = [
            (source, [*(row[0].tokens if row else ()), END]) for source, row in zip(sources, results, strict=False)
        ]
        return sum(batches.log_likelihoods(exact, pairs, carry_on)) / sum(len(target) for _, target in pairs)

    # Rounding tips near ties, so sentences may differ; but float32 must find them nearly as likely as its own.
    loss = likelihood(expected) - likelihood(found)
    print(f"    float32 finds them {loss:.3f} nats a token less likely")

    started = time.perf_counter()
    written = batches.write(realizer.model, sources, rules, 1, carry_on)
    ours = time.perf_counter() - started
    print(f"nlgtui's search: {len(frames) / ours:,.0f} sentences a second")
    started = time.perf_counter()
    realizer.say(frames, carry_on)
    print(f"    with tokenising, the check and retries: {len(frames) / (time.perf_counter() - started):,.0f}")

    number_format = torch.bfloat16 if fast_format(device) == torch.bfloat16 else torch.float32
    peer = T5ForConditionalGeneration(T5Config(decoder_start_token_id=0)).to(device, number_format).eval()
    jobs = sorted((len(row[0].tokens) + 1, source) for row, source in zip(written, sources, strict=True) if row)
    peer.generate(pad(sources[:8], device), max_new_tokens=4)
    started = time.perf_counter()
    for start in range(0, len(jobs), PEER_BATCH):
        lengths, batch = zip(*jobs[start : start + PEER_BATCH], strict=True)
        inputs, length = pad(batch, device), round(mean(lengths))
        peer.generate(inputs, attention_mask=inputs != 0, min_new_tokens=length, max_new_tokens=length).tolist()
    theirs = time.perf_counter() - started
    print(
        f"transformers: {len(jobs) / theirs:,.0f} sentences a second, {theirs / ours:.1f} times as long as our search"
    )
    if loss > MOST_LOSS:
        raise SystemExit("the results differ by more than rounding explains")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cuda")
    parser.add_argument("--rows", type=int, default=20_000)
    given = parser.parse_args()
    main(pick_device(given.device), given.rows)
