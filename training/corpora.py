"""Splits the corpora of every system but `graph` into training, dev and test files.

    python training/corpora.py DATA OUT

DATA holds the corpora as their sources publish them, unpacked; docs/training.md lists them.
"""

import json
import random
import re
import sys
from collections.abc import Iterable
from pathlib import Path

from delphin.codecs import eds


def lines_of(data: Path, name: str) -> list[str]:
    """Some rows hold a bare carriage return."""
    return next(data.rglob(name)).read_bytes().decode().removesuffix("\n").split("\n")


def write(path: Path, lines: Iterable[str]) -> None:
    path.write_bytes("".join(f"{line}\n" for line in lines).encode())


def tables(data: Path, out: Path) -> None:
    adverts = [line.replace("BRAND", "") for line in lines_of(data, "advertisegen-train5000.jsonl")]
    write(out / "adverts-train.jsonl", adverts[:-100])
    write(out / "adverts-dev.jsonl", adverts[-100:])
    write(out / "adverts-test.jsonl", lines_of(data, "advertisegen-dev.jsonl"))
    keys = ("title", "ingredients", "directions")
    recipes = [json.dumps({key: json.loads(line)[key] for key in keys}) for line in lines_of(data, "recipes.jsonl")]
    write(out / "recipes-train.jsonl", recipes[1300:])
    write(out / "recipes-dev.jsonl", recipes[1000:1300])
    write(out / "recipes-test.jsonl", recipes[:1000])
    for split, name in {"train": "trainset", "dev": "devset", "test": "testset_w_refs"}.items():
        write(out / f"e2e-{split}.csv", lines_of(data, f"e2e/{name}.csv"))
    weather = lines_of(data, "weathergov-test.jsonl")
    write(out / "weather-train.jsonl", (line for place, line in enumerate(weather) if place % 10))
    write(out / "weather-dev.jsonl", weather[::10])
    write(out / "weather-test.jsonl", lines_of(data, "weathergov-dev.jsonl"))


def methodius(data: Path, out: Path) -> None:
    names = {
        "exhibits-train": "train",
        "exhibits-dev": "valid",
        "exhibits-test": "test",
        "challenge-test": "challengetest",
    }
    for form, ending in (("RST", ""), ("FACT", "-fact")):
        for ours, theirs in names.items():
            sides = (lines_of(data, f"{form}-SM-data/{theirs}.mr-ar.{side}") for side in ("mr", "ar"))
            write(out / f"{ours}{ending}.tsv", map("\t".join, zip(*sides, strict=True)))


def _scrambled(graph: str, rng: random.Random) -> str:
    """Without the spans, the order of the nodes and their ids: each gives the word order away."""
    parsed = eds.decode(graph)
    rng.shuffle(parsed.nodes)
    names = {node.id: f"n{place}" for place, node in enumerate(parsed.nodes)}
    for node in parsed.nodes:
        node.id, node.edges = names[node.id], {role: names[end] for role, end in node.edges.items()}
    return eds.encode(type(parsed)(names.get(parsed.top), parsed.nodes), lnk=False, indent=False)


def redwoods(data: Path, out: Path) -> None:
    """Markup that leaves no trace in the graph is blanked in training; other sentences with markup are left out."""
    items = {split: list(map(json.loads, lines_of(data, f"eds/{split}.jsonl"))) for split in ("train", "dev", "test")}
    seen, rng = {item["text"].lower() for item in items["train"]}, random.Random(0)
    for item in items["train"]:
        item["text"] = re.sub(r"⌊[>∗•#]|[>∗•#]⌋(?!\w)", "  ", item["text"])
    for split, found in items.items():
        plain = [item for item in found if not re.search("[⌊⌋]", item["text"])]
        if split != "train":
            unseen = [item for item in plain if item["text"].lower() not in seen]
            write(out / f"eds-{split}-spans.jsonl", map(json.dumps, unseen))
            plain = [{"id": item["id"], "text": item["text"], "eds": _scrambled(item["eds"], rng)} for item in unseen]
        write(out / f"eds-{split}.jsonl", map(json.dumps, plain))


def _detokenised(text: str) -> str:
    text = re.sub(r" (?=[,.;:!?)]|n't\b|'(?:s|ll|ve|re|d|m)\b)|(?<=\() ", "", text).replace("can not", "cannot")
    return re.sub(r'" (.*?) "', r'"\1"', re.sub(r"(?<=\w) - (?=\w)", "-", text))


def _graphs(data: Path, name: str) -> list[tuple[str, str]]:
    """Each sentence, written as people write, with its graph."""
    found = []
    for block in "\n".join(lines_of(data, name)).split("\n\n"):
        if said := re.search(r"(?m)^# ::snt (.*)", block):
            text, graph = re.sub(r"</?\w[^<>]*>", "", said[1]).strip(), re.sub(r"(?m)^#.*\n", "", block)
            if name.startswith("massive"):
                text = (
                    re.sub(r"\bi\b", "I", text[0].upper() + text[1:])
                    + (".", "?")["amr-unknown" in graph and "imperative" not in graph]
                )
            found.append((_detokenised(text) if name.startswith("little") else text, graph))
    return found


def amr(data: Path, out: Path) -> None:
    """QALD-9 has no splits here, so every fourth question is kept for testing."""
    prince = {split: _graphs(data, f"little-prince-3.0-{split}.txt") for split in ("train", "dev", "test")}
    questions = _graphs(data, "qald9-train.txt")
    others = [question for place, question in enumerate(questions) if place % 4]
    short = [pair for pair in _graphs(data, "bio-0.8-train-part.txt") if len(pair[0].split()) < 16]
    kept_out = {text.lower() for text, _ in [*prince["dev"], *prince["test"], *questions[::4], *others[::10]]}
    train = [*prince["train"], *others, *_graphs(data, "massive-en.txt")[::2], *short]
    splits = {
        "train": [pair for pair in train if pair[0].lower() not in kept_out],
        **{f"prince-{split}": prince[split] for split in ("dev", "test")},
        "questions-dev": others[::10],
        "questions-test": questions[::4],
    }
    for split, pairs in splits.items():
        write(out / f"amr-{split}.amr", (f"# ::snt {text}\n{graph}\n" for text, graph in pairs))
    plain = [
        s for s in lines_of(data, "childrens-books.txt") if 4 < len(s.split()) < 17 and not re.search(r" [A-Z]\w|—", s)
    ]
    first = random.Random(0).sample(plain, 4000)
    write(out / "amr-sentences-1.txt", first)
    write(out / "amr-sentences-2.txt", random.Random(0).sample(sorted(set(plain) - set(first)), 3500))


def code(data: Path, out: Path) -> None:
    """The snippets of `dev` and `eval` are taken out of `test`. Theirs get a row for each reference."""
    for language in ("sql", "csharp"):
        rows = {
            name: [line.split("\t") for line in lines_of(data, f"{language}/{name}.txt")]
            for name in ("valid", "test", "dev", "eval")
        }
        kept_out = {field for row in rows["dev"] + rows["eval"] for field in (row[0], row[1], row[3])}
        train = (
            row for row in rows["valid"] + rows["test"] if len(row) == 5 and kept_out.isdisjoint([*row[:2], row[3]])
        )
        write(out / f"{language}-train.tsv", ("\t".join(row).replace("\r", "") for row in train))
        for name, split in (("dev", "dev"), ("eval", "test")):
            titles = [line.split("\t") for line in lines_of(data, f"{language}/{name}-ref.txt")]
            outputs = dict(line.split("\t") for line in lines_of(data, f"{language}/{name}-codenn-output.txt"))
            scored = [row for row in rows[name] if row[1] in outputs]
            lines = ("\t".join([*row[:2], title, *row[3:]]) for row in scored for key, title in titles if key == row[1])
            write(out / f"{language}-{split}.tsv", (line.replace("\r", "") for line in lines))
            write(out / f"{language}-{split}-codenn.txt", (outputs[row[1]] for row in scored))


if __name__ == "__main__":
    data, out = map(Path, sys.argv[1:])
    out.mkdir(parents=True, exist_ok=True)
    for prepare in (tables, methodius, redwoods, amr, code):
        prepare(data, out)
