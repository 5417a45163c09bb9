"""A content plan and its text as tokens, with slots for the values."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from nlgtui.core.realization import Realization
from nlgtui.core.source import Source
from nlgtui.readers.content_plans import CONNECTIVES, OTHERS, THIS, ContentPlan, Tree, is_plural, leaves, spelling
from nlgtui.wording.draft import Draft

TYPE, OTHER_TYPE = "<type>", "<type other>"
_SINGULAR = {"were": "was", "are": "is", "originate": "originates"}
"""The corpus contrasts with several exhibits nearly always."""
_NAMED_WITH_THE = re.compile(r"(?!the )[a-z -]+ (?:period|technique|style)")


def slots_of(plan: ContentPlan) -> dict[str, str]:
    """Entity -> slot, named for the first fact that has it, and marked if only the other exhibit has."""
    slots = {THIS: TYPE, **dict.fromkeys(OTHERS, OTHER_TYPE)}
    places = sorted(place for tree in plan.trees for place in leaves(tree))
    facts = sorted(
        (plan.facts[place] for place in places), key=lambda fact: (fact.subject != THIS, fact.subject not in OTHERS)
    )
    roles = [(f.object, f.relation + " other" * (f.subject in OTHERS)) for f in facts]
    for entity, role in roles + [(fact.subject, f"subject of {fact.relation}") for fact in facts]:
        while entity not in slots and role != "type" and f"<{role}>" in slots.values():
            role += "'"
        slots.setdefault(entity, f"<{role}>")
    return slots


def reslotted(words: Sequence[str], old: ContentPlan, new: ContentPlan) -> list[str]:
    """A sentence names its slots by its own facts, and a whole plan by all."""
    slots = slots_of(new)
    renamed = {slot: slots[entity] for entity, slot in slots_of(old).items() if entity in slots}
    return [renamed.get(word, word) for word in words]


def plan_tokens(plan: ContentPlan, source: Source) -> list[str]:
    slots = slots_of(plan)

    def spelt(tree: Tree) -> Iterator[str]:
        if isinstance(tree, int):
            subject, predicate, value = plan.facts[tree]
            yield from [] if subject == THIS else [subject if subject in OTHERS else f"of {slots[subject]}"]
            yield from ["additive"] if tree in plan.additive else []
            yield from [] if slots[value] == f"<{predicate}>" else [f"fact {predicate}"]
            yield f"has {slots[value]}"
        else:
            yield from (f"({tree[0]}", *(token for child in tree[1] for token in spelt(child)), ")")

    marks = ["RST" if plan.is_rst else "FACT", *["plural"] * is_plural(source.entities.get(THIS, ""))]
    return [*marks, *(token for tree in plan.trees for token in (*spelt(tree), *["|"] * plan.is_rst)), "||"]


def _words(text: str) -> str:
    return " ".join(re.sub(r"([,;.])(?=\s|$)", r" \1", text.lower()).split())


def text_tokens(text: str, plan: ContentPlan, source: Source) -> list[str]:
    text, names = _words(text), {entity: re.escape(_words(name)) for entity, name in source.entities.items()}
    patterns = [
        (
            rf"(?:(?<=this )|(?<=these )|(?<=is a )|(?<=is an )|(?<=another )|(?<=are )|(?<=some )){names.get(THIS)}",
            TYPE,
        )
    ]
    patterns += [
        (rf"(?:(?<=like the )|(?<=the other )|(?<=previous )){names[e]}", OTHER_TYPE) for e in OTHERS if e in names
    ]
    values = [(names[e], slot) for e, slot in slots_of(plan).items() if slot not in (TYPE, OTHER_TYPE)]
    patterns += [(f"(?:the )?{name}", slot) for name, slot in sorted(values, key=lambda value: -len(value[0]))]
    for pattern, slot in patterns:
        text = re.sub(rf"(?<!\S){pattern}(?!\S)", slot.replace(" ", "\0"), text)
    return ["a" if word == "an" else word.replace("\0", " ") for word in text.split()]


def is_delexicalised(source: Source) -> bool:
    """Then the text is written as the corpus writes: in lower case, with spaces around punctuation."""
    values = [(fact.object, source.entities[fact.object]) for fact in source.facts if fact.relation != "type"]
    return all(
        re.search(r"\d|^roman", name) and " " not in entity and name == spelling(entity) for entity, name in values
    )


def filled(words: Sequence[str], plan: ContentPlan, source: Source) -> Realization:
    is_plain = is_delexicalised(source)
    draft = Draft(capitals=not is_plain)
    entities: Mapping[str, str] = {s: e for e, s in reversed(slots_of(plan).items()) if e in source.entities}
    kind = next((fact.object for fact in plan.facts if fact[:2] == (THIS, "type")), None)
    connectives = {word: name for name, word in CONNECTIVES.items() if name in source.entities}
    for place, word in enumerate(words):
        if (
            word in _SINGULAR
            and words[place - 1] == "which"
            and OTHERS[0] in source.entities
            and not is_plural(source.entities[OTHERS[0]])
        ):
            word = _SINGULAR[word]
        if word in entities:
            entity, kind = (kind, None) if word == TYPE and kind else (entities[word], kind)
            name = source.entities[entity]
            draft.write(" the" * bool(_NAMED_WITH_THE.fullmatch(name) and not draft.text.endswith(" the")))
            draft.name(name, entity)
        elif word not in ",;." or is_plain:
            draft.write(f" {word}", connectives.get(word))
        elif not draft.text.endswith(word):
            draft.write(word)
        if word == ".":
            draft.end_sentence()
    text = draft.finish()
    return text if plan.is_rst else replace(text, spans=((0, len(text.text)),))  # A FACT plan is one group.
