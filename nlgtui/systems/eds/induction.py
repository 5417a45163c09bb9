"""An aligned sentence -> its run and its words' tags. The graph has the tree; spans, labels and templates follow."""

from collections.abc import Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from nlgtui.systems.eds.alignment import Alignment
from nlgtui.systems.eds.english import INFLECTIONS, TOKEN, is_word, regular
from nlgtui.systems.eds.graph import Graph, Node
from nlgtui.systems.eds.templates import FIRST_HALF, GAP, ONLY_LEMMA, SECOND_HALF, SPLIT_LEMMA, WHOLE, Part, Template

CASES = ("as is", "title", "upper")
LITERAL = "="
"""Opens a form that is spelt out, not inflected."""


class Tag(NamedTuple):
    """How a lemma is said, and what comes before it. The last tag of a sentence has no lemma."""

    punctuation: str
    words: str
    form: str
    case: str


def word_order(aligned: Alignment, speaks: Sequence[bool], graph: Graph) -> list[int]:
    """A node that has no word here stands by its span or, lacking that too, by its parent."""
    places: list[float] = []
    for node in range(len(graph.nodes)):
        fallback = aligned.starts.get(node, places[graph.parent(node)] if node else 0) + 0.25
        places.append(aligned.owned[node].start if node in aligned.owned else fallback)
    return sorted((node for node in range(len(places)) if speaks[node]), key=places.__getitem__)


def induce(graph: Graph, aligned: Alignment, order: Sequence[int]) -> tuple[list[Template], list[str]]:
    """Each node's template and label. A subtree in more than two stretches is parted at its widest gap only."""
    places = {node: place for place, node in enumerate(order)}
    spans: list[list[list[int]]] = []
    labels = []
    for node, below in enumerate(graph.subtrees):
        own = sorted(places[inner] for inner in below if inner in places)
        width, cut = max(((b - a, n) for n, (a, b) in enumerate(pairwise(own), 1)), default=(1, 0))
        spans.append([own[:cut], own[cut:]] if width > 1 else [own] * bool(own))
        tokens = [aligned.owned[order[p]].start for p in (spans[-1] or [[]])[-1] if order[p] in aligned.owned] or [0]
        labels.append(aligned.label(graph.nodes[node], tokens[0], tokens[-1]))
    templates: list[Template] = [()] * len(spans)
    for node, own_spans in reversed(list(enumerate(spans))):
        parts: list[tuple[float, Part]] = []
        for child in graph.children[node]:
            kinds = [WHOLE] if len(spans[child]) == 1 else [FIRST_HALF, SECOND_HALF]
            parts += [(span[0], Part(child, kind)) for span, kind in zip(spans[child], kinds, strict=False)]
        if len(own_spans) == 2 and not any(
            place >= own_spans[1][0] for place in [*(p for p, _ in parts), places.get(node, -1)]
        ):
            own_spans[:] = [own_spans[0] + own_spans[1]]
        parts += [(own_spans[1][0] - 0.5, Part(node, GAP))] if len(own_spans) == 2 else []
        parts += (
            [(places[node], Part(node, SPLIT_LEMMA if len(own_spans) == 2 else ONLY_LEMMA))] if node in places else []
        )
        templates[node] = tuple(part for _, part in sorted(parts))
    return templates, labels


def _form(node: Node, said: str, inflection: str | None) -> str:
    lemma = " ".join(TOKEN.findall(node.lemma.lower()))
    is_form = said.isalpha() and len(said) > len(lemma) - 3 and (said[0] == lemma[:1] or said in ("went", "ate"))
    if inflection and is_form and node.part_of_speech in ("_v", "_n") and lemma != "be":
        return inflection
    return next((form for form in INFLECTIONS if lemma and regular(lemma, form) == said), LITERAL + said)


def tags_of(graph: Graph, aligned: Alignment, order: Sequence[int]) -> list[tuple[Tag, str]]:
    """Each with the lemma's words in lower case."""
    tags, done = [], 0
    for node in (*order, None):
        empty = range(len(aligned.tokens), 0) if node is None else range(done, done)
        span = empty if node is None else aligned.owned.get(node, empty)
        gap, said = aligned.tokens[done : span.start], " ".join(aligned.tokens[span.start : span.stop])
        signs = list(takewhile(lambda token: not is_word(token), gap))
        form, case = LITERAL, CASES[0]
        if node is not None and said:
            form = _form(graph.nodes[node], said.lower(), aligned.inflections.get(span.start))
            is_copied = graph.nodes[node].constant and not form.startswith(LITERAL)
            if not is_copied and said != said.lower() and (span.start or said.isupper() or graph.nodes[node].constant):
                case = "upper" if said.isupper() and len(said) > 1 else "title"
        tags.append((Tag(" ".join(signs), " ".join(gap[len(signs) :]).lower(), form, case), said.lower()))
        done = max(done, span.stop)
    return tags
