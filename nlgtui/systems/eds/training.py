"""Learns the rules, the lexicon and the network from graphs with aligned sentences."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from nlgtui.core.errors import InputError
from nlgtui.core.source import Source
from nlgtui.neural import store
from nlgtui.neural.trainer import Example
from nlgtui.neural.words import Words
from nlgtui.systems.base import Run
from nlgtui.systems.eds.alignment import Alignment, align
from nlgtui.systems.eds.english import INFLECTIONS, regular
from nlgtui.systems.eds.features import encode, lemma_rows, messages, node_features
from nlgtui.systems.eds.graph import Graph, graph_of
from nlgtui.systems.eds.induction import CASES, LITERAL, Tag, induce, tags_of, word_order
from nlgtui.systems.eds.network import EdsNetwork
from nlgtui.systems.eds.templates import LABELS, Template, rule_of, variables_of
from nlgtui.wording.english import NEGATIONS

_SPEAKING_SHARE = 0.3
"""An abstract predicate has a lemma if it has a word this often."""
_SILENT_SHARE = 0.1
"""A lemma may come out as no word only if it did this often."""
_MOST_CLASSES, _MOST_FEATURES = 900, 9000


class Lesson(NamedTuple):
    graph: Graph
    order: list[int]
    templates: list[Template]
    labels: list[str]
    tags: list[tuple[Tag, str]]


def _speakers(aligned: Sequence[tuple[Graph, Alignment]]) -> set[str]:
    seen, owning = Counter[str](), Counter[str]()
    for graph, alignment in aligned:
        seen.update(node.lexeme for node in graph.nodes if not node.lemma)
        owning.update(graph.nodes[node].lexeme for node in alignment.owned)
    return {lexeme for lexeme, count in seen.items() if owning[lexeme] >= _SPEAKING_SHARE * count} | {"neg"}


def study(sources: Sequence[Source]) -> tuple[set[str], list[Lesson]]:
    aligned = [
        (g, align(g, s.references[0], s.annotation)) for s in sources if s.annotation for g in [graph_of(s.content)]
    ]
    if not aligned:
        raise InputError("training needs graphs whose nodes have character spans, each with its `text`")
    speakers, lessons = _speakers(aligned), []
    for graph, alignment in aligned:
        order = word_order(alignment, [bool(node.lemma) or node.lexeme in speakers for node in graph.nodes], graph)
        if order:
            lessons.append(Lesson(graph, order, *induce(graph, alignment, order), tags_of(graph, alignment, order)))
    return speakers, lessons


def _lexicon(lessons: Sequence[Lesson], least: int) -> tuple[dict[str, list[str]], dict[str, str]]:
    """The forms that each lexeme may be spelt out as, and the irregular inflections."""
    forms: dict[str, Counter[str]] = defaultdict(Counter)
    spellings: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for lesson in lessons:
        for number, (tag, said) in zip(lesson.order, lesson.tags, strict=False):
            node = lesson.graph.nodes[number]
            forms[node.lexeme][tag.form] += 1
            if tag.form in INFLECTIONS[1:]:
                spellings[node.lemma, tag.form][said] += 1

    def literals(lexeme: str, counts: Counter[str]) -> Iterator[str]:
        for form, count in counts.items():
            may_be_silent = count > _SILENT_SHARE * counts.total() and not re.match(r"neg$|named|_\w+-_", lexeme)
            if form.startswith(LITERAL) and count >= least and (form != LITERAL or may_be_silent):
                yield form

    usual = {key: counts.most_common(1)[0][0] for key, counts in spellings.items()}
    # A plural that is spelt as its singular is more often a slip of the alignment than a sheep.
    usual = {key: word for key, word in usual.items() if key != (word, "s") or spellings[key][word] > 4}
    irregular = {" ".join(key): word for key, word in usual.items() if word != regular(*key)}
    for (lemma, form), word in usual.items():  # "Kept" is a participle too, if none was seen.
        for other in {"past", "participle"} if form in ("past", "participle") and word.endswith(("t", "d")) else ():
            irregular |= (
                {f"{lemma} {other}": word} if (lemma, other) not in usual and word != regular(lemma, form) else {}
            )
    return {lexeme: found for lexeme, counts in forms.items() if (found := sorted(literals(lexeme, counts)))}, irregular


def learn(sources: Sequence[Source], run: Run) -> None:
    speakers, lessons = study(sources)
    least = 1 if len(lessons) < 1000 else 2
    literals, irregular = _lexicon(lessons, least)
    tags = [tag for lesson in lessons for tag, _ in lesson.tags]
    # Only a node may negate.
    gaps = Counter(tag.words for tag in tags if NEGATIONS.isdisjoint(tag.words.replace("'", " ").split()))
    classes = [
        [signs for signs, count in Counter(tag.punctuation for tag in tags).items() if count >= least**3],
        [words for words, count in gaps.most_common(_MOST_CLASSES) if count >= least**2],
        [*INFLECTIONS, *sorted({LITERAL}.union(*literals.values()))],
        list(CASES),
    ]
    numbers = [{name: number for number, name in enumerate(names)} for names in classes]
    seen = (f for n in lessons for node in range(len(n.graph.nodes)) for f in node_features(n.graph, node))
    links = sorted({link for lesson in lessons for _, _, link in messages(lesson.graph)})
    words = Words.learn(seen, least + (least > 1), _MOST_FEATURES, links)
    rules: Counter[str] = Counter()
    examples: list[Example] = []
    for graph, order, templates, labels, own_tags in lessons:
        both = [(label, label) for label in labels]
        rules.update(
            " ".join(rule_of(graph, node, template, both)) for node, template in enumerate(templates) if template
        )
        states = [
            (variables_of(template) - 1) * len(LABELS) + LABELS.index(label) if template else -1
            for template, label in zip(templates, labels, strict=True)
        ]
        given = encode(graph, words), states, [t for t in templates if len(t) > 1], lemma_rows(graph, order)
        examples.append(
            (given, [[ids.get(field, -1) for ids, field in zip(numbers, tag, strict=True)] for tag, _ in own_tags])
        )
    network = EdsNetwork(vocabulary=len(words), classes=list(map(len, classes)))
    run.fit(network, examples, network.loss)
    store.save_small(
        run.out,
        network,
        words=words.listed,
        classes=classes,
        rules=rules,
        speakers=sorted(speakers),
        literals=literals,
        irregular=irregular,
    )
