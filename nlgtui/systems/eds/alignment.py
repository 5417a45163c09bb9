"""A training sentence against its graph: which words each node says, and what the derivation calls each stretch."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from delphin import derivation as derivations

from nlgtui.systems.eds.english import FULL_FORMS, INFLECTIONS, TOKEN, is_word, regular
from nlgtui.systems.eds.graph import Graph, Node

_OWNERS = (
    "which_q every_q some_q free_relative_q free_relative_ever_q pron neg recip_pro much-many_a little-few_a".split()
)
"""Of the abstract predicates that share a word, the first here says it."""
_LONGEST_ABSTRACT, _LONGEST_SURFACE = 2, 4
_LABELS = {
    "S": r"sb-hd|flr-hd|cl[-_]|hd_(?:imp|yesno)",
    "NP": r"sp-hd_n|hdn_bnp|np[-_]|hdn-np",
    "N": r"(?:aj|n|num|j)-(?:hdn|n)|hdn[-_]|n_",
    "VP": r"v_|vp|v-v",
    "AP": r"j[-_]|jpr-",
}
_BY_PART_OF_SPEECH = {"_n": "N", "_v": "VP", "_p": "PP", "_a": "AP", "_q": "DET", "pron": "NP", "named": "N"}
_BY_RULE = {"v_pst": "past", "v_psp": "participle", "v_pas": "participle", "v_prp": "ing", "v_3s": "s", "n_pl": "s"}


class Phrase(NamedTuple):
    start: int
    end: int
    label: str | None


class Alignment(NamedTuple):
    tokens: list[str]
    offsets: list[int]
    owned: dict[int, range]
    """Node -> its tokens."""
    starts: dict[int, int]
    """Node -> the first token in its span."""
    phrases: list[Phrase]
    inflections: dict[int, str]
    """Token -> its inflection, where the derivation says."""

    def label(self, node: Node, first: int, last: int) -> str:
        """Of the smallest phrase that holds these tokens."""
        start, end = (self.offsets[min(token, len(self.offsets) - 1)] for token in (first, last))
        around = (phrase for phrase in self.phrases if phrase.start <= start and end < phrase.end)
        smallest = min(around, key=lambda phrase: phrase.end - phrase.start, default=None)
        return (smallest and smallest.label) or _BY_PART_OF_SPEECH.get(node.part_of_speech, "X")


def _phrases(tree: Any, found: list[Phrase], inflections: dict[int, str]) -> Phrase:
    """A phrase whose rule names no category has its head's."""
    if not hasattr(tree, "entity"):
        offsets = [int(offset) for token in tree.tokens for offset in re.findall(r"\d+", token.tfs)] or [0]
        return Phrase(min(offsets), max(offsets), None)
    daughters = [_phrases(daughter, found, inflections) for daughter in tree.daughters]
    own = next((label for label, pattern in _LABELS.items() if re.match(pattern, tree.entity)), None)
    head = daughters[0 if tree.entity.startswith("hd") else -1]
    found.append(Phrase(daughters[0].start, daughters[-1].end, own or head.label))
    if inflection := _BY_RULE.get(tree.entity[:5].removesuffix("_").removesuffix("-")):
        inflections[head.start] = inflection
    return found[-1]


def _spelt(lemma: str, tokens: Sequence[str], free: Sequence[int]) -> Iterator[range]:
    """Where the lemma stands in a regular form."""
    for inflection in INFLECTIONS:
        wanted = TOKEN.findall(regular(lemma.lower(), inflection))
        for start in free:
            span = range(start, start + len(wanted))
            if [token.lower() for token in tokens[start : span.stop]] == wanted and set(span) <= set(free):
                yield span


def _tokens(text: str, prefixes: dict[int, str]) -> Iterator[tuple[str, int, int]]:
    """A prefix that is a node of its own, as in "unread", is cut off with a hyphen."""
    for token in TOKEN.finditer(text.replace("’", "'")):
        prefix = prefixes.get(token.start(), "")
        if prefix and token[0].lower().startswith(prefix) and token[0][len(prefix) :]:
            yield from ((part, *token.span()) for part in (prefix, "-", token[0][len(prefix) :]))
        else:
            yield token[0], *token.span()


def align(graph: Graph, text: str, annotation: str) -> Alignment:
    spans, derivation = json.loads(annotation)
    prefixes = {span[0]: node.lemma[:-1] for node in graph.nodes if node.is_prefix and (span := spans.get(node.id))}
    found = list(_tokens(text, prefixes))
    tokens, offsets = [token for token, _, _ in found], [start for _, start, _ in found]
    for place in range(len(tokens) - 1):
        tokens[place] = (
            FULL_FORMS.get(tokens[place].lower(), tokens[place]) if tokens[place + 1] == "n't" else tokens[place]
        )
    inside = {
        number: [place for place, (_, start, end) in enumerate(found) if start < span[1] and span[0] < end]
        for number, node in enumerate(graph.nodes)
        if (span := spans.get(node.id))
    }

    def precedence(number: int) -> tuple[int, int]:
        node = graph.nodes[number]
        rank = _OWNERS.index(node.predicate) + 2 if node.predicate in _OWNERS else 99
        return int(node.part_of_speech == "_q") if node.lemma else rank, len(inside[number])

    owned: dict[int, range] = {}
    taken: set[int] = set()
    for is_guess in (False, True):
        for number in sorted(inside.keys() - owned.keys(), key=precedence):
            node, free = graph.nodes[number], [place for place in inside[number] if place not in taken]
            words = [place for place in free if is_word(tokens[place])]
            span = next(_spelt(node.lemma, tokens, free), None) if node.lemma and not is_guess else None
            if node.predicate == "neg":
                near = range(inside[number][0], min(len(tokens), inside[number][-1] + 2)) if inside[number] else ()
                words = [n for n in near if n not in taken and tokens[n].lower() in ("not", "n't", "never", "no")][:1]
            length = sum(is_word(tokens[place]) for place in inside[number])
            if is_guess and node.lemma and (words or free) and length <= _LONGEST_SURFACE:
                words = [place for place in words or free[:1] if tokens[place] != "n't"] or words
                span = range(words[0], words[-1] + 1) if taken.isdisjoint(range(words[0], words[-1])) else None
            elif (
                is_guess
                and words
                and length <= _LONGEST_ABSTRACT
                and (node.predicate in _OWNERS or node.predicate[-2:] != "_q")
            ):
                span = range(words[-1], words[-1] + 1) if length == 1 or node.predicate in _OWNERS else None
            if span:
                owned[number] = span
                taken.update(span)
    phrases: list[Phrase] = []
    by_offset: dict[int, str] = {}
    if derivation:
        _phrases(derivations.from_string(derivation), phrases, by_offset)
    inflections = {place: by_offset[offset] for place, offset in enumerate(offsets) if offset in by_offset}
    return Alignment(
        tokens, offsets, owned, {n: places[0] for n, places in inside.items() if places}, phrases, inflections
    )
