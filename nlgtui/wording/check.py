"""A quick look at a candidate sentence: is each relation said, the right way round, and nothing added?

It works on words alone: the reader weighs each fact, and rules look for clear signs. A relation that the training
data knows may be said as people said it there. Any other must keep its own words unless the reader is sure, since
the model's paraphrase of it is only a guess.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from nlgtui.core.words import KIND_RELATIONS
from nlgtui.wording.english import (
    FUNCTION_WORDS,
    GENDERED,
    KIND_NOUNS,
    NEGATIONS,
    UNITS,
    content_stems,
    forms_of,
    stem,
    words,
)
from nlgtui.wording.frames import Frame, Link, Template, prose_of
from nlgtui.wording.garbles import garbles
from nlgtui.wording.lexicon import Lexicon
from nlgtui.wording.roles import is_misattached, is_turned

# Levels of the reader's log odds.
WRONG = -2.7
UNCLEAR = -0.5
"""Below it, a known relation carries a doubt, and any other fails."""
DOUBTFUL = 0.0
"""Unless above it, a better sentence is worth seeking."""
SURE = 2.5

# The value itself says these: "opened in 1964" needs no "year".
_IMPLIED = content_stems("date year period place location name number type instance count")
_ALTERNATIVES = re.compile(r"\w+(?:(?:, \w+)* or \w+|(?: ?/ ?\w+)+)")

_KINDS = {stem(kind): content_stems(evidence) for kind, evidence in KIND_NOUNS.items()}
_CLAUSE_BREAK = re.compile(r"[,;]| (?:and|but|which|that|with|though|although|while)\b")


class Finding(NamedTuple):
    kind: str
    detail: str


def _says(said: set[str], wanted: str) -> bool:
    return wanted in said or any(len(a) > 3 and b.startswith(a) for s in said for a, b in ((s, wanted), (wanted, s)))


def _surroundings(link: Link, frame: Frame, prose: str) -> str:
    """The words that may say this link: those beside its later end, or beside any value in the same list."""
    alike = [other for other in frame.links if other.relation == link.relation]
    ends = {str(max(other.subject, other.object or 0)) for other in alike}
    parts = re.split(r"<(\d)>", prose)
    places = [place for place in range(1, len(parts), 2) if parts[place] in ends]
    # The relation may also stand before a mention of its other end: "the capital of A is B".
    starts = [place - 3 for place in places if place > 2 and int(parts[place - 2]) in (link.subject, link.object)]
    return " ".join(parts[n] for n in [*starts, *(place + side for place in places for side in (-1, 1))])


def _keeps_its_words(link: Link, frame: Frame, prose: str) -> bool:
    own = content_stems(link.relation)
    said = {stem(word) for word in words(prose if link.object is None else _surroundings(link, frame, prose))}
    if link.verbatim:
        return link.relation.lower() in prose.lower() or (link.object is None and own <= said)
    if link.relation in KIND_RELATIONS and link.object is not None and link.relation != "type":
        return bool(re.search(rf"\b(?:[Aa]n?|[Tt]he|of)(?: <\d>,?(?: and)?)* <{link.object}>", prose))
    needed = own if link.object is None else (own - _IMPLIED) or own - content_stems("type instance")
    for group in map(content_stems, _ALTERNATIVES.findall(link.relation)):
        needed -= group if group & said else set()
    # "engine type | V8 engine" need not say "engine" twice.
    in_value = set() if link.object is None else content_stems(frame.names[link.object])
    symbols = set(re.findall(r"[^\w\s/,.;:()'-]", link.relation))
    return symbols <= set(prose) and all(_says(said, word) or (len(needed) > 1 and word in in_value) for word in needed)


def _guessed_verb(link: Link, prose: str) -> str | None:
    """ "Owned by the B kit supplier" keeps the relation's words, but says another."""
    verbs = re.findall(rf"(\w+ed) by (?:the |an? )?<{link.object}>", prose)
    return next((verb for verb in verbs if not _says(content_stems(link.relation), stem(verb))), None)


def _fact_finding(link: Link, odds: float, frame: Frame, prose: str, is_known: bool) -> Finding | None:
    is_free = link.object is not None and not link.verbatim and link.relation not in KIND_RELATIONS - {"type"}
    if not (is_free and odds > (WRONG if is_known else SURE)) and not _keeps_its_words(link, frame, prose):
        return Finding("omission", f"“{link.relation}” is not said")
    if link.object is None:
        return None
    if is_turned(link, frame, prose):
        return Finding("direction", f"“{link.relation}” is turned round or has the wrong value")
    if is_misattached(link, frame, prose, is_known and odds > DOUBTFUL):
        return Finding("attachment", f"“{link.relation}” seems to be said of another entity")
    if odds <= (WRONG if is_known else UNCLEAR):
        return Finding("direction", f"“{link.relation}” seems turned round, or said of another entity")
    if not is_known and odds < 2 * SURE and (guess := _guessed_verb(link, prose)):
        return Finding("addition", f"“{guess} by” is not in the data")
    return None


def _polarity_findings(frame: Frame, prose: str) -> Iterator[Finding]:
    def negations(text: str) -> int:
        return sum(word in NEGATIONS for word in words(text))

    for link in frame.links:
        if link.object is None:
            cues = content_stems(link.relation)
            clause = max(_CLAUSE_BREAK.split(prose), key=lambda part: len(cues & content_stems(part)))
            if negations(clause) - negations(link.relation) != (not link.holds):
                yield Finding("negation", f"“{link.relation}” has the wrong polarity")
    if negations(prose) != sum(negations(link.relation) + (not link.holds) for link in frame.links):
        yield Finding("negation", "a negation is added or lost")


def _additions(frame: Frame, prose: str, lexicon: Lexicon) -> Iterator[str]:
    relations = " ".join(link.relation for link in frame.links)
    licensed = {stem(word) for word in words(relations)}
    forms = {form for word in words(relations) for form in forms_of(word)}
    evidence = licensed | content_stems(" ".join(frame.names))
    bare = re.sub(r"<\d>", "_", prose)
    yield from (sign for sign in re.findall(r"[^\w\s,.;:'()/-]", bare) if sign not in relations)
    for place, word in enumerate(re.findall(r"[^\W_]+", bare)):
        root, lower = stem(word.lower()), word.lower()
        is_capitalised = not word.islower() and (place or prose.startswith(" <"))
        is_guess = (root in _KINDS and not _KINDS[root] & evidence) or word in UNITS or word in GENDERED
        is_made_up = lower not in forms and lower not in lexicon.words and lower not in FUNCTION_WORDS
        if is_made_up or (root not in licensed and (is_capitalised or is_guess)):
            yield word

    # "Located in the nearest town of" says more than "nearest town" does.
    for link in frame.links:
        is_known = link.relation in lexicon.known
        if link.object and not link.verbatim and (" " in link.relation or not is_known):
            lead_in = rf"\b(\w+) (?:in|on|at|from|by|to) (?:the|an?) R (?:of )?(?:the )?<{link.object}>"
            found = re.findall(lead_in, prose.replace(f" {link.relation} ", " R "))
            yield from (word for word in found if stem(word) not in licensed and (word == "located" or not is_known))


def check(frame: Frame, template: Template, lexicon: Lexicon, odds: Sequence[float] = ()) -> list[Finding]:
    """`odds` are the reader's, if the caller has them already."""
    prose = prose_of(template)
    findings = list(_polarity_findings(frame, prose))
    for link, its_odds in zip(frame.links, odds or lexicon.odds(frame, template), strict=True):
        if finding := _fact_finding(link, its_odds, frame, prose, link.relation in lexicon.known):
            findings.append(finding)
    findings += (Finding("addition", f"“{word}” is not in the data") for word in _additions(frame, prose, lexicon))
    return [*findings, *(Finding("garbled", cause) for cause in garbles(frame, prose, lexicon.known))]
