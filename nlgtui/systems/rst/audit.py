"""The error analysis of the Methodius appendix, made against the plan, so that it needs no reference."""

import re
from collections import Counter

from nlgtui.core.realization import Audit
from nlgtui.core.source import Source
from nlgtui.readers.content_plans import OTHERS, THIS, is_placeholder

CLASSES = ("unlike", "like", "like for unlike", "unlike for like", "no connective", "other connective error")
ERRORS = (*CLASSES[2:4], CLASSES[5])


def _connective(text: str) -> str | None:
    found = re.search(r"\b(?:un)?like\b", text.lower())
    return found[0] if found else None


def connective_classes(source: Source, text: str) -> tuple[tuple[str, bool], ...]:
    """The connective that is due is the reference's if there is one, else that of the values."""
    subject = THIS if THIS in source.entities else source.facts[0].subject
    own = {fact[1:] for fact in source.facts if fact.subject == subject}
    rivals = OTHERS if subject == THIS else (source.facts[-1].subject,)
    theirs = [fact[1:] in own for fact in source.facts if fact.subject in rivals]
    due = (
        _connective(source.references[0])
        if source.references
        else ("like" if any(theirs) else "unlike")
        if theirs
        else None
    )
    table = {
        ("unlike", "unlike"): 0,
        ("like", "like"): 1,
        ("unlike", "like"): 2,
        ("like", "unlike"): 3,
        (None, None): 4,
    }
    found = table.get((due, _connective(text)), 5)
    return *((name, number == found) for number, name in enumerate(CLASSES)), (
        "connective errors",
        CLASSES[found] in ERRORS,
    )


def audit(source: Source, text: str) -> Audit:
    """A value may come once for each fact that has it, and once more if a later sentence is about it."""
    text, exhibits = " ".join(text.lower().split()), (THIS, *OTHERS)
    facts = [fact for fact in source.facts if fact.relation != "type"]
    names = {fact.object: source.entities[fact.object].lower() for fact in facts}
    subjects = {fact.subject for fact in facts} - set(exhibits)
    allowed = Counter(value for _, _, value in {(s in exhibits or s, r, v) for s, r, v in facts}) + Counter(subjects)
    counts = {}
    for value, name in sorted(names.items(), key=lambda pair: -len(pair[1])):
        text, counts[value] = re.subn(rf"(?<![\w-]){re.escape(name)}(?![\w-])", " ", text)
    strays = [word for word in text.split() if is_placeholder(word.replace("-", "_"))]
    invented = set(strays) - {source.entities[subject] for subject in subjects}
    named, repeated = sum(map(bool, counts.values())), sum(count > allowed[value] for value, count in counts.items())
    return Audit(len(names), named, len(names) - named, repeated, len(invented))
