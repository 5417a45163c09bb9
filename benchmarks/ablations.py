"""What PHVM, AMR's anonymisation and CODE-NN are each measured against, for docs/quality-systems.md.

    python benchmarks/ablations.py PREPARED OUT unplanned | anonymisation | pretrained

Each trains models of its own in OUT, for about ten minutes of one core, and resumes.
"""

import random
import sys
from dataclasses import replace
from pathlib import Path

import torch

import nlgtui
from nlgtui.core.folders import is_model
from nlgtui.core.source import Source
from nlgtui.core.system import Schedule, Settings, carry_on
from nlgtui.metrics.diversity import distinct, self_bleu
from nlgtui.metrics.overlap import overlaps
from nlgtui.neural import adapters, batches
from nlgtui.neural.guards import no_repeats
from nlgtui.neural.pretrained import vocabulary_for
from nlgtui.neural.recurrent import Recurrent
from nlgtui.neural.search import Draw, Rules
from nlgtui.neural.t5 import END
from nlgtui.neural.trainer import train
from nlgtui.neural.words import Words
from nlgtui.rounds import train_in_rounds
from nlgtui.systems.amr.system import AmrSystem
from nlgtui.systems.phvm import system as phvm
from nlgtui.systems.phvm.alignment import NEXT
from nlgtui.systems.phvm.model import features_of
from nlgtui.systems.phvm.network import FEATURES
from nlgtui.systems.phvm.training import study, words_for


def read(path: Path) -> list[Source]:
    return [source for source in nlgtui.read(path) if isinstance(source, Source)]


def bleu(texts: list[str], sources: list[Source]) -> float:
    return overlaps([texts], [source.references for source in sources])["BLEU"].scores[0]


def unplanned(prepared: Path, out: Path) -> None:
    """PHVM's items, words and copying, under one attentional decoder with no latent and no plan."""
    lore, lessons = study(read(prepared / "adverts-train.jsonl"), random.Random(0))
    slots = [f"<item {number}>" for number in range(phvm.MAX_FACTS)]
    known, written = words_for(lessons)
    words = Words([*slots, *known.listed])

    def encoded(items: list) -> list[int]:
        return [
            t
            for slot, item in zip(slots, items, strict=False)
            for t in words.features([slot, *features_of(item)], FEATURES)
        ]

    examples = []
    for items, (said, groups) in lessons:
        steps = (step for group in groups for step in (*(slots[item] for item in group), None))
        target = filter(None, (next(steps) if word == NEXT else word for word in said))
        examples.append(
            (encoded(items), [token if token < written + len(slots) else 2 for token in words.encode(target)] + [END])
        )
    network = Recurrent(vocabulary=len(words), written=written + len(slots), features=FEATURES, width=160, dropout=0.15)
    train(network, examples, Schedule(10, None, 4e-3, 2200, 1), 0, out / "unplanned.safetensors")

    def plain(sources: list[Source], count: int, heat: float) -> list[str]:
        jobs = [lore.items(source) for source in sources for _ in range(count)]
        rules = Rules(
            *(words.encode(slots), [[int(n < len(items)) for n in range(len(slots))] for items in jobs], ()),
            *(
                range(len(slots) + 4, written + len(slots)),
                [()] * len(jobs),
                [300] * len(jobs),
                [no_repeats(6)] * len(jobs),
            ),
            [Draw(seed, heat) for seed in range(len(jobs))],
        )
        found = batches.write(network, list(map(encoded, jobs)), rules, 1, carry_on)
        names = ({slot: item.names[0] for slot, item in zip(slots, items, strict=False)} for items in jobs)
        return [
            "".join(own.get(w, w) for w in words.decode(texts[0].tokens if texts else ()))
            for own, texts in zip(names, found, strict=True)
        ]

    def planned(sources: list[Source], count: int, heat: float) -> list[str]:
        system = phvm.PhvmSystem(Settings())
        system.heat, system.tries = heat, 1
        return [
            text.text
            for text in system.realize([(s, plan) for s in sources for plan in system.space(s).at(range(1, count + 1))])
        ]

    tests = read(prepared / "adverts-test.jsonl")
    for name, write in (("PHVM", planned), ("no latents, no plans", plain)):
        for heat in (1e-6, 0.6):
            five = write(tests[:100], 5, heat)
            alike = self_bleu([five[start : start + 5] for start in range(0, len(five), 5)])
            print(f"| {name} | {heat:.1f} | {distinct(write(tests, 1, heat), 6):.1f} | {alike:.1f} |", flush=True)


class Spelling(AmrSystem):
    anonymises = False


def anonymisation(prepared: Path, out: Path) -> None:
    """One epoch each, from the base."""
    for kind in (AmrSystem, Spelling):
        if not is_model(folder := out / kind.__name__):
            train_in_rounds(
                kind, Settings(), read(prepared / "amr-train.amr"), [], 0, folder, Schedule(1, from_base=True)
            )
        system = kind(Settings(model=folder))
        for name in ("prince", "questions"):
            tests = read(prepared / f"amr-{name}-test.amr")
            texts = [
                text.text for text in system.realize([(source, system.space(source).at([1])[0]) for source in tests])
            ]
            audits = [system.audit(*pair) for pair in zip(tests, texts, strict=True)]
            kept = f"{sum(audit.named for audit in audits)} of {sum(audit.entities for audit in audits)}"
            print(f"| anonymised: {kind.anonymises} | {name} | {bleu(texts, tests):.1f} | {kept} |", flush=True)


def pretrained(prepared: Path, out: Path) -> None:
    """An adapter on T5-small that reads the start of the code itself, beside the shipped bag of words, on dev."""
    for language in ("sql", "csharp"):
        sources, tests = (read(prepared / f"{language}-{split}.tsv") for split in ("train", "dev"))
        vocabulary = vocabulary_for(
            (f" {text.lower()}" for s in sources for text in (s.content, *s.references)), ["<>"]
        )

        def encoded(text: str, longest: int, vocabulary=vocabulary) -> list[int]:
            return [*vocabulary.encode(" " + " ".join(text.lower().split()))[:longest], END]

        network = adapters.trainable(vocabulary)
        examples = [(encoded(source.content, 48), encoded(source.references[0], 30)) for source in sources]
        train(network, examples, Schedule(1, 3, 3e-3, 700, 1), 0, out / f"{language}.safetensors")
        rules = Rules.uncounted(range(4, len(vocabulary)), [30] * len(tests))._replace(
            guards=[no_repeats(2)] * len(tests)
        )
        found = batches.write(network, [encoded(source.content, 48) for source in tests], rules, 4, carry_on)
        texts = [vocabulary.decode(own[0].tokens) if own else "" for own in found]
        shipped = [pair.text for pair in nlgtui.generate([replace(source, references=()) for source in tests])]
        print(f"| {language} | {bleu(shipped, tests):.1f} | {bleu(texts, tests):.1f} |", flush=True)


if __name__ == "__main__":
    torch.manual_seed(0)
    Path(sys.argv[2]).mkdir(parents=True, exist_ok=True)
    {run.__name__: run for run in (unplanned, anonymisation, pretrained)}[sys.argv[3]](
        Path(sys.argv[1]), Path(sys.argv[2])
    )
