"""Tagged lemmas -> the sentence, checked against its graph."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from nlgtui.core.realization import Fault, Realization
from nlgtui.systems.eds.automaton import Lemmas
from nlgtui.systems.eds.english import FULL_FORMS, inflected, is_glued, is_word
from nlgtui.systems.eds.graph import Graph, Node
from nlgtui.systems.eds.induction import LITERAL, Tag
from nlgtui.wording.draft import Draft
from nlgtui.wording.english import NEGATIONS, indefinite_article, words

Token = tuple[str, Node | None]

_DO = {"past": "did", "s": "does", "base": "do"}
_SHORT_FORMS = {full: short for short, full in FULL_FORMS.items()}
_TENSES = {
    "past": {"was", "were", "did", "had", "d", "could", "would", "might", "used"},
    "fut": {"will", "shall", "ll", "won", "shan", "going"},
}
_CLOSED_PREFIXES = ("un-", "re-", "mis-")
_AUXILIARIES = frozenset(
    "do does did am be is are was were has have had can could will would should must might may shall need".split()
)


def _said(node: Node, tag: Tag, irregular: Mapping[str, str]) -> str:
    if tag.form.startswith(LITERAL):
        text = ""
        for token in tag.form[1:].split():
            text += token if not text or is_glued(text, token) else f" {token}"
    else:
        text = inflected(node.lemma, tag.form, irregular)
    if node.predicate.startswith("named") and tag.form.startswith(LITERAL) and node.lemma[0].isupper():
        return text.upper() if node.lemma.isupper() else text.title()
    if tag.case == "upper" and not node.lemma[1:2].isupper():
        return text.upper()
    return re.sub(r"(?<!\S)[a-z]", lambda first: first[0].upper(), text) if tag.case == "title" or text == "i" else text


def _tokens(graph: Graph, lemmas: Lemmas, tags: Sequence[Tag], irregular: Mapping[str, str]) -> Iterator[Token]:
    """Words that the rules spell out take the place of those that the network would put there."""
    tagged, given = iter(tags), list[str]()
    for lemma in (*lemmas, -1):
        if isinstance(lemma, str):
            given.append(lemma)
            continue
        tag = next(tagged)
        yield from ((token, None) for token in (*tag.punctuation.split(), *(given or tag.words.split())))
        given = []
        if lemma >= 0 and (
            said := _said(graph.nodes[lemma], tag, irregular) or graph.nodes[lemma].predicate * (len(lemmas) == 1)
        ):
            yield said, graph.nodes[lemma]


def _mended(tokens: list[Token], irregular: Mapping[str, str]) -> Iterator[Token]:
    """The tagger decides each place alone, so it can leave a bracket open, a sign stranded or a "not" bare."""
    said = [token for token, _ in tokens]
    for place, (token, node) in enumerate(tokens):
        following, verb = tokens[place + 1] if place + 1 < len(tokens) else ("", None)
        before = said[max(0, place - 4) : place]
        if not node and token in "()" and said.count("(") != said.count(")"):
            continue
        if node and token == "$" and not following[:1].isdigit():
            token = node.lemma
        is_bare = token in ("not", "n't") and verb and not any(w.lower() in _AUXILIARIES or w[0] == "'" for w in before)
        if is_bare and verb and verb.part_of_speech == "_v" and verb.properties.get("TENSE") in ("past", "pres"):
            form = next((form for form in _DO if following == inflected(verb.lemma, form, irregular)), None)
            if form and (form == "past") == (verb.properties["TENSE"] == "past") and verb.lemma != "be":
                yield _DO[form], None
                tokens[place + 1] = verb.lemma, verb
        yield token, node


def lost(graph: Graph, text: str, has_past_form: bool) -> Iterator[str]:
    """Which of the graph's negation and tenses the text does not show."""
    said = set(words(text))
    if any(node.predicate == "neg" for node in graph.nodes) and not said & NEGATIONS:
        yield "negation"
    for tense in sorted({node.properties.get("TENSE", "") for node in graph.nodes} & _TENSES.keys()):
        if not (said & _TENSES[tense] or (tense == "past" and has_past_form)):
            yield "past tense" if tense == "past" else "future tense"


def sentence(graph: Graph, lemmas: Lemmas, tags: Sequence[Tag], irregular: Mapping[str, str]) -> Realization:
    tokens = list(_mended(list(_tokens(graph, lemmas, tags, irregular)), irregular))
    draft, is_first = Draft(capitals=False), True
    for place, (token, node) in enumerate(tokens):
        following = tokens[place + 1][0] if place + 1 < len(tokens) else ""
        if token == "n't" and (not place or tokens[place - 1][0].lower() not in _AUXILIARIES - {"am", "be", "may"}):
            token = "not"
        elif following == "n't":
            token = _SHORT_FORMS.get(token, token)
        elif following and node and node.part_of_speech == "_q":
            token = re.sub(r"\ban?$", indefinite_article(following), token)
        if token == "." and draft.text.endswith("."):
            continue
        if is_first and is_word(token):
            token, is_first = token[0].upper() + token[1:] if token[:2].islower() else token, False
        gap = " " * (not is_glued(draft.text, token) and not (place and tokens[place - 1][0] in _CLOSED_PREFIXES))
        token = token[:-1] if token.lower() in _CLOSED_PREFIXES else "I" if token == "i" and not node else token
        draft.write(gap + token, node and node.id)
    unsaid = [node for number, node in enumerate(graph.nodes) if node.lemma and number not in lemmas]
    faults = [Fault("omission", f"the rules do not say {node.predicate}") for node in unsaid]
    if len(lemmas) == 1 and not any(node.lemma for node in graph.nodes) and tags[0].form == LITERAL:
        faults.append(Fault("literal", "no node has a word, so this is the top's predicate"))
    has_past_form = any(tag.form == "past" for tag in tags)
    faults += [Fault("omission", f"the {what} does not show") for what in lost(graph, draft.text, has_past_form)]
    return replace(draft.finish(), faults=tuple(faults))
