"""Reruns the table of Ye, Sun and Wan (2018) on every third test graph, beside a depth-first baseline.

    python benchmarks/transducer.py PREPARED OUT

The baseline is trained in OUT for six minutes, and resumes. BLEU is over the graphs that each row covers.
"""

import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import torch
from ablations import bleu, read

from nlgtui.core.errors import InputError
from nlgtui.core.source import Source
from nlgtui.core.system import Schedule, Settings, carry_on
from nlgtui.metrics.diversity import words_of
from nlgtui.metrics.overlap import overlaps
from nlgtui.neural import batches
from nlgtui.neural.guards import no_repeats
from nlgtui.neural.recurrent import Recurrent
from nlgtui.neural.search import Rules
from nlgtui.neural.t5 import END
from nlgtui.neural.trainer import train
from nlgtui.neural.words import Words
from nlgtui.systems.eds.alignment import align
from nlgtui.systems.eds.english import INFLECTIONS, regular
from nlgtui.systems.eds.features import node_features
from nlgtui.systems.eds.graph import Graph, graph_of
from nlgtui.systems.eds.induction import word_order
from nlgtui.systems.eds.network import FEATURES
from nlgtui.systems.eds.system import EdsSystem, lemmas_of
from nlgtui.systems.eds.templates import KINDS

_COMMON, _SLOTS = 25, 20


def spelt(graph: Graph, order: Sequence) -> str:
    return " ".join(graph.nodes[node].lemma or graph.nodes[node].predicate for node in order)


def transduced(tests: list[Source], gold: list[Source], kinds: Sequence[str]) -> str:
    system, jobs, references = EdsSystem(Settings()), [], []
    system.kinds = kinds
    for source, aligned in zip(tests, gold, strict=True):
        try:
            jobs.append((source, system.space(source).at([1])[0]))
        except InputError:
            continue
        graph = graph_of(aligned.content)
        speaks = list(map(system.model(source).speaks, graph.nodes))
        references.append(
            [spelt(graph, word_order(align(graph, aligned.references[0], aligned.annotation), speaks, graph))]
        )
    lemmas = overlaps([[spelt(graph_of(source.content), lemmas_of(plan)) for source, plan in jobs]], references)
    sentences = bleu([text.text for text in system.realize(jobs)], [source for source, _ in jobs])
    return f"| {', '.join(kinds)} | {lemmas['BLEU'].scores[0]:.1f} | {sentences:.1f} | {len(jobs) / len(tests):.1%} |"


def baseline(sources: list[Source], tests: list[Source], out: Path) -> str:
    """An attentional LSTM over the tree's nodes, depth first. A rare lemma is a slot, with its inflection after it."""
    counts = Counter(node.lemma.lower() for source in sources for node in graph_of(source.content).nodes)

    def slots_of(graph: Graph) -> dict[str, str]:
        rare = dict.fromkeys(n.lemma.lower() for n in graph.nodes if n.lemma and counts[n.lemma.lower()] < _COMMON)
        return {lemma: f"<{number}>" for number, lemma in zip(range(_SLOTS), rare, strict=False)}

    def rows(graph: Graph, slots: dict[str, str], node: int = 0, depth: int = 0) -> Iterator[list[str]]:
        lemma = graph.nodes[node].lemma.lower()
        yield [slots.get(lemma, lemma), f"depth:{min(depth, 9)}", *node_features(graph, node)]
        yield from (row for child in graph.children[node] for row in rows(graph, slots, child, depth + 1))

    def target(source: Source) -> list[str]:
        slots = slots_of(graph_of(source.content))
        forms = {
            regular(lemma, form): [slot, f"+{form}"] for lemma, slot in slots.items() for form in reversed(INFLECTIONS)
        }
        return [token for word in words_of(source.references[0]) for token in forms.get(word, [word])]

    def given(source: Source) -> list[list[str]]:
        return list(rows(graph := graph_of(source.content), slots_of(graph)))

    pairs = [(given(source), target(source)) for source in sources]
    written = Words.learn((word for _, words in pairs for word in words), 5, 3000)
    words = Words.learn((feature for nodes, _ in pairs for row in nodes for feature in row), 5, 6000, written.listed)

    def encoded(nodes: list[list[str]]) -> list[int]:
        return [token for row in nodes for token in words.features(row, FEATURES)]

    network = Recurrent(vocabulary=len(words), written=len(written), features=FEATURES, dropout=0.1)
    examples = [(encoded(nodes), [*written.encode(said), END]) for nodes, said in pairs]
    train(network, examples, Schedule(20, 6, 5e-3, 12_000, 1), 0, out / "depth-first.safetensors")
    inputs = [encoded(given(source)) for source in tests]
    rules = Rules.uncounted(range(3, len(written)), [len(nodes) // FEATURES * 3 + 10 for nodes in inputs])
    texts = []
    for source, found in zip(
        tests,
        batches.write(network, inputs, rules._replace(guards=[no_repeats(3)] * len(tests)), 4, carry_on),
        strict=True,
    ):
        lemmas, said = {slot: lemma for lemma, slot in slots_of(graph_of(source.content)).items()}, [""]
        for word in words.decode(found[0].tokens if found else ()):
            said += [
                regular(said.pop() or "x", word[1:])
                if word[1:] in INFLECTIONS and word[0] == "+"
                else lemmas.get(word, word)
            ]
        texts.append(" ".join(said))
    return f"| depth-first LSTM | | {bleu(texts, tests):.1f} | {sum(map(bool, texts)) / len(tests):.1%} |"


if __name__ == "__main__":
    prepared, folder = map(Path, sys.argv[1:])
    folder.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(0)
    scrambled, with_spans = (read(prepared / f"eds-{name}.jsonl")[::3] for name in ("test", "test-spans"))
    for count in (1, 2, 3):
        print(transduced(scrambled, with_spans, KINDS[:count]), flush=True)
    print(baseline(read(prepared / "eds-train.jsonl"), scrambled, folder))
