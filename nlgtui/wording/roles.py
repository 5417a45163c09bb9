"""Signs in a sentence's wording that a fact is turned round, or hung on the wrong entity.

Sentences come as prose with `<0>`, `<1>`... for the slots. Only clear signs count: no sign is no proof.
"""

import re

from nlgtui.wording.english import PREPOSITIONS, stem
from nlgtui.wording.frames import Frame, Link

_SLOT = r"(?:[Tt]he |an? )?<(\d)>"
_RELATIVE = re.compile(r",? (?:which|who|whose|where|that)\b")
_IS_A = re.compile(r"\b(?:is|was) an? $|^ $")
_BARE_VERB = re.compile(r",? and (?:is|was|has|had|(?!its\b)\w+(?:s|ed))\b(?!.* (?:is|was|are|include)\b)")
_NEW_PREDICATE = re.compile(r",? and (?!whose|which|who|where|the\b|an?\b|<)\w|, (?:is|was|has|had)\b")


def is_turned(link: Link, frame: Frame, prose: str) -> bool:
    """Whether a slot stands where the relation's object belongs though it is none, or likewise for its subject."""
    core = re.sub(r"^(?:is|was|has) (?=\w)", "", link.relation)
    verb, last = stem(core.partition(" ")[0]), core.rpartition(" ")[2]
    # With R for the relation and V for its stem, the signs need not be compiled again for each relation.
    said, stemmed = prose.replace(f" {core} ", " R "), prose.replace(f" {verb}", " V")
    if core in ("part of", "type"):  # People say these of any containing place or kind.
        return bool(re.search(rf"^ (?:The )?<{link.object}> is (?:a )?R(?: of)? (?:the )?<{link.subject}>", said))
    if last in PREPOSITIONS:
        ending = " ".join(core.split()[-2:])
        objects = re.findall(rf" R {_SLOT}", said.replace(f" {ending} ", " R "))
        subjects = re.findall(rf"(?:<\d>|which|and|that|who),? V\w*s {_SLOT}", stemmed) if last == "by" else []
        if last == "of":
            objects += re.findall(r"<(\d)>'s R", prose.replace(f" {core.removesuffix(' of')}", " R"))
    else:
        objects = re.findall(rf"(?:(?:has|had|with) an? R of|(?:'s|whose) R (?:is|was)) {_SLOT}", said)
        objects += re.findall(rf"(?:(?<=\d>)|which|that|who) R {_SLOT}(?!'s| is| was)", said)
        subjects = re.findall(rf"(?:is|was) (?:the|an?) R of {_SLOT}", said)
        subjects += re.findall(rf"^ The R of {_SLOT} (?:is|was)", said)
        objects += re.findall(r"^ The R <(\d)> (?:is|was) <", said)
        if core == link.relation and re.fullmatch(r"\w+(?:[^s]s|ed)", core) and not core.endswith(("ers", "ors")):
            objects += re.findall(rf"(?:and|,) R {_SLOT}", said)
            subjects += re.findall(rf" V\w* by {_SLOT}", stemmed)
    opening = rf"^ (?:The )?<{link.subject}> (?:is|was) (?:the|an?) {re.escape(core.partition(' ')[0])} "
    if " " in core and core == link.relation and last != "of" and re.match(opening, prose):
        return True  # For "drug used for treatment", it is not the disease that is a drug.
    dangling = prose.find(f"<{link.subject}> {core}.")
    if (
        dangling > 0
        and core.endswith("s")
        and not re.search(r"\b(?:what|which|that|whom|where) (?:the )?$", prose[:dangling])
    ):
        return True  # "A feeds B and C feeds."
    alike = [other for other in frame.links if verb in other.relation or core in other.relation]
    return not (
        set(map(int, objects)) <= {other.object for other in alike}
        and set(map(int, subjects)) <= {other.subject for other in alike}
    )


def is_misattached(link: Link, frame: Frame, prose: str, seems_right: bool) -> bool:
    """Looks at what leads up to the later of the fact's two ends."""
    holder, value = sorted((link.subject, link.object or 0))
    _, *rest = re.split(r"<(\d)>", prose)
    slots, gaps = list(map(int, rest[::2])), rest[1::2]
    if value not in slots or holder not in slots[: slots.index(value)]:
        return False
    at = slots.index(value)
    named = max(place for place in range(at) if slots[place] == holder)
    if value == link.object and gaps[at].startswith("'s") and slots.count(value) == 1:
        return True  # "A bought B's branch, C" does not say that A bought B.
    opens_clause = not named or gaps[named - 1].endswith((",", " and"))
    is_owner = (opens_clause and gaps[named].startswith("'s")) or (
        not named and re.match(r" The \w[\w ]* (?:of|for) (?:the )?<", prose)
    )
    if is_owner and at > named + 1 and _BARE_VERB.match(gaps[at - 1]):
        return True  # "A's head is B and owns C" says it of the head.
    if holder != slots[0] and at > named + 1 and gaps[at - 1].startswith(", and") and _BARE_VERB.match(gaps[at - 1]):
        return True  # "A is in B, which has C, and has D" says it of A.
    if at > named + 1 and not seems_right and _RELATIVE.match(gaps[at - 1]) and not _IS_A.search(gaps[at - 2]):
        return True  # "A, which eats B, which lives in C" says it of B.
    if named and holder != slots[0] and slots[named - 1] != holder:
        # "A is in B and has C" says it of A.
        return bool(_NEW_PREDICATE.match(gaps[named])) and not re.search(
            r"(?:and|where|while|,)(?: the)? $", gaps[named - 1]
        )
    # "A is in B, which has C" says it of B, and so does "..., which has C and has D".
    opened = [n for n in range(named + 1, at) if _RELATIVE.match(gaps[n]) and not _IS_A.search(gaps[n - 1])]
    if not opened or seems_right or gaps[named].startswith((",", " who", " which")):
        return False
    is_closed = any(re.search(r"[,;)] ", gap) for gap in [gaps[opened[-1]][2:], *gaps[opened[-1] + 1 : at]])
    return not is_closed and len(frame.links) > 1
