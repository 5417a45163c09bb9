"""How many of the WebNLG 2020 test set's facts an independent judge finds entailed by each system's texts.

    python benchmarks/entailment.py CORPORA [--model FOLDER] [--verdicts FILE]

A fact is put as "The RELATION of SUBJECT is OBJECT." and counts if entailment is the judge's likeliest label.
"""

import json
import random
from pathlib import Path
from statistics import mean

import torch
from corpora import arguments, webnlg
from transformers import AutoModelForSequenceClassification, AutoTokenizer

import nlgtui
from nlgtui.core.selection import Selection
from nlgtui.core.words import relation_words
from nlgtui.metrics.significance import sign_test
from nlgtui.pipeline import run_shared

JUDGE, FACTS, BATCH = "facebook/bart-large-mnli", 600, 8


def judge(questions: set[tuple[str, str]], file: Path | None) -> dict[tuple[str, str], bool]:
    """Verdicts already in the file are not asked for again."""
    stored = map(json.loads, file.read_text(encoding="utf-8").splitlines()) if file and file.exists() else ()
    verdicts = {(text, claim): verdict for text, claim, verdict in stored}
    tokenizer, model = AutoTokenizer.from_pretrained(JUDGE), AutoModelForSequenceClassification.from_pretrained(JUDGE)
    asked = sorted(questions - verdicts.keys(), key=lambda question: len(tokenizer(*question).input_ids))
    for start in range(0, len(asked), BATCH):
        batch = asked[start : start + BATCH]
        with torch.inference_mode():
            logits = model(**tokenizer(*map(list, zip(*batch, strict=True)), padding=True, return_tensors="pt")).logits
        verdicts.update(zip(batch, (logits.argmax(1) == model.config.label2id["entailment"]).tolist(), strict=True))
        if file:
            with file.open("a", encoding="utf-8") as stream:
                stream.writelines(json.dumps([*question, verdicts[question]]) + "\n" for question in batch)
    return verdicts


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--verdicts", type=Path, help="keep the judge's verdicts here between runs")
    given = parser.parse_args()
    sources, rng = webnlg(given.corpora, "test"), random.Random(0)
    sample = rng.sample([(place, fact) for place, source in enumerate(sources) for fact in source.facts], FACTS)
    chosen = [sources[place] for place, _ in sample]
    claims = [
        f"The {relation_words(relation)} of {source.entities[subject]} is {source.entities[value]}."
        for source, (_, (subject, relation, value)) in zip(chosen, sample, strict=True)
    ]

    def ours(selection: Selection) -> list[str]:
        return [pair.text for [pair] in run_shared(nlgtui.Settings(model=given.model), chosen, selection)]

    amazon = (given.corpora / "webnlg-2020-outputs/Amazon_AI_(Shanghai)/primary.en").read_text(encoding="utf-8")
    systems = {
        "nlgtui, best plan": ours(Selection()),
        "nlgtui, a plan from the top 10%": ours(Selection(1, "sample", 0.1)),
        "Amazon AI": [amazon.split("\n")[place] for place, _ in sample],
        "a human reference": [rng.choice(source.references) for source in chosen],
    }
    questions = {name: list(zip(texts, claims, strict=True)) for name, texts in systems.items()}
    verdicts = judge(set().union(*questions.values()), given.verdicts)
    results = {name: [verdicts[question] for question in asked] for name, asked in questions.items()}
    for name, found in results.items():
        both = list(zip(results["nlgtui, best plan"], found, strict=True))
        p_value = sign_test(both.count((True, False)), both.count((False, True)))
        print(f"{name}: {mean(found):.1%} of {FACTS} facts entailed; against the best plan, p = {p_value:.3f}")


if __name__ == "__main__":
    main()
