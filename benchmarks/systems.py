"""The figures of every system but `graph`, for docs/quality-systems.md and docs/speed.md.

    python benchmarks/systems.py PREPARED [NAME...] [--split dev]

PREPARED is the output of training/corpora.py. The time is that of the whole `generate` command, start-up included.
"""

import argparse
import json
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import fmean

from commands import measure

import nlgtui
from nlgtui.core.source import Source
from nlgtui.core.system import Settings
from nlgtui.metrics.diversity import repeats, words_of
from nlgtui.metrics.report import measured
from nlgtui.pipeline import Pipeline
from nlgtui.systems.eds.graph import graph_of

Texts = Sequence[str]


def adverts(sources: Sequence[Source], texts: Texts) -> dict[str, float]:
    """On characters, with a plain search for each value, apart from the system's own aligner."""
    references = [source.references[0] for source in sources]

    def rate(some: Texts) -> float:
        grams = [text[n : n + 6] for text in some for n in range(len(text) - 5)]
        return 100 * len(set(grams)) / len(grams)

    return {
        "values found %": 100
        * fmean(s.entities[f.object] in text for s, text in zip(sources, texts, strict=True) for f in s.facts),
        "length % of references": 100 * sum(map(len, texts)) / sum(map(len, references)),
        "distinct 6-grams %": rate(texts),
        "the references'": rate(references),
        "texts that repeat one %": 100 * fmean(repeats(" ".join(text), 6) for text in texts),
        "<UNK>": sum("UNK" in text for text in texts),
    }


_FOODS = """water salt sugar flour butter oil egg milk cream cheese onion garlic pepper tomato potato carrot celery rice
pasta noodle bean corn chicken beef pork bacon sausage ham turkey shrimp salmon tuna lemon lime orange apple banana
strawberry blueberry pineapple chocolate cocoa vanilla cinnamon nutmeg ginger cumin oregano basil parsley cilantro
thyme vinegar honey mustard mayonnaise ketchup yeast walnut pecan almond peanut coconut raisin oat mushroom spinach
broccoli zucchini wine broth yogurt""".split()


def recipes(sources: Sequence[Source], texts: Texts) -> dict[str, float]:
    """Apart from the system's own names and list: by words alone, and 69 common foods."""

    def stems(text: str) -> set[str]:
        return {word.removesuffix("s").removesuffix("e").removesuffix("i").removesuffix("y") for word in words_of(text)}

    everyday = stems(
        "cup tablespoon teaspoon pound ounce large small medium chopped sliced and or to of for into in with"
    )
    foods, figures = stems(" ".join(_FOODS)), {}
    for label, some in (("", texts), (", references", [source.references[0] for source in sources])):
        pairs = [(source, stems(text)) for source, text in zip(sources, some, strict=True)]
        lines = ((stems(s.entities[fact.object]) - everyday, said) for s, said in pairs for fact in s.facts)
        figures[f"ingredients used %{label}"] = 100 * fmean(
            any(w.isalpha() and w in said for w in own) for own, said in lines
        )
        held = (" ".join(source.entities.values()).lower() for source in sources)
        clean = (all(food in given for food in foods & said) for given, (_, said) in zip(held, pairs, strict=True))
        figures[f"no invented food %{label}"] = 100 * fmean(clean)
    return figures


def restaurants(sources: Sequence[Source], texts: Texts) -> dict[str, float]:
    """A slot is wrong if it is missing or denied wrongly, or if the text holds a value that only other inputs have."""
    values = {s.entities[f.object].lower() for s in sources for f in s.facts if f.object not in s.flags}
    errors = slots = 0
    for source, text in zip(sources, map(str.lower, texts), strict=True):
        own = [name.lower() for entity, name in source.entities.items() if entity not in source.flags]
        for name in sorted(own, key=len, reverse=True):
            errors += name.removeprefix("the ") not in text
            text = text.replace(name.removeprefix("the "), "#", 1)
        said = f" {' '.join(words_of(text))} "
        errors += sum(f" {value} " in said for value in values - set(own))
        before, found, _ = said.partition("friendly")
        is_denied = any(word in ("not", "no", "non") or "n't" in word for word in before.split()[-4:])
        errors += (not is_denied if found else None) != next(iter(source.flags.values()), None)
        slots += len(source.entities)
    return {"slot errors %": 100 * errors / slots}


def graphs(sources: Sequence[Source], texts: Texts) -> dict[str, float]:
    negated = [
        t for s, t in zip(sources, texts, strict=True) if any(n.predicate == "neg" for n in graph_of(s.content).nodes)
    ]
    return {
        "negated": len(negated),
        "kept": sum(any(w in text.lower() for w in ("not", "n't", "no ", "never")) for text in negated),
    }


TESTS: dict[str, tuple[str, str, Callable[[Sequence[Source], Texts], dict[str, float]] | None]] = {
    "adverts": ("adverts-{}.jsonl", "phvm", adverts),
    "recipes": ("recipes-{}.jsonl", "phvm", recipes),
    "restaurants": ("e2e-{}.csv", "phvm", restaurants),
    "weather": ("weather-{}.jsonl", "records", None),
    "exhibits": ("exhibits-{}.tsv", "rst", None),
    "challenge": ("challenge-{}.tsv", "rst", None),
    "eds": ("eds-{}.jsonl", "eds", graphs),
    "prince": ("amr-prince-{}.amr", "amr", None),
    "questions": ("amr-questions-{}.amr", "amr", None),
    "sql": ("sql-{}.tsv", "code", None),
    "csharp": ("csharp-{}.tsv", "code", None),
}


def run(name: str, path: Path, options: Sequence[str]) -> None:
    _, system, extra = TESTS[name]
    sources = [source for source in nlgtui.read(path) if isinstance(source, Source)]
    seconds, memory, printed = measure(
        [sys.executable, "-m", "nlgtui", "generate", path, "--system", system, "--format", "jsonl", *options]
    )
    records = [json.loads(line) for line in printed.splitlines()]
    texts = [record["text"] for record in records]
    rivals = path.with_name(f"{path.stem}-codenn.txt")
    everyone = [texts, *([rivals.read_text(encoding="utf-8").splitlines()] if rivals.exists() else [])]
    auditor = Pipeline(Settings(system)).system(system)
    audits = [[auditor.audit(*pair) for pair in zip(sources, some, strict=True)] for some in everyone]
    report = measured([[[text] for text in some] for some in everyone], audits, [s.references for s in sources])
    figures = {key: [value and round(value, 2) for value in found.values] for key, found in report.items()}
    figures |= {key: round(value, 2) for key, value in (extra(sources, texts) if extra else {}).items()}
    figures |= {"distinct texts": len(set(texts)), "with a fault": sum(bool(record["faults"]) for record in records)}
    print(f"{name}: {len(texts):,} texts, {seconds:.1f} s, {len(texts) / seconds:.0f} a second, {memory:.0f} MB")
    print(
        "   ",
        "; ".join(f"{key} {value}" for key, value in figures.items()),
        report["BLEU"].p_values[1:] or "",
        flush=True,
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("prepared", type=Path)
    parser.add_argument("names", nargs="*", default=list(TESTS))
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    given, passed_on = parser.parse_known_args()
    for chosen in given.names:
        run(chosen, given.prepared / TESTS[chosen][0].format(given.split), passed_on)
