"""Mends a few turns of phrase that the model overuses. None of them changes what is said."""

import re
from itertools import pairwise

from nlgtui.wording.clues import layout_of
from nlgtui.wording.frames import Form, Frame, Link, Slot, Template, prose_of
from nlgtui.wording.lexicon import Lexicon

_SERIES_WITHOUT_AND = re.compile(r" (?:The )?<0> (?:is|was|has) (?!.* (?:and|wh\w+)\b).*>, (?:is|was|has) [^<,]*<\d>\.")


def _mended(link: Link, frame: Frame, before: str, after: str, of_thing: bool, lexicon: Lexicon) -> tuple[str, str]:
    """The prose on either side of a link's object."""
    values = [other.object or 0 for other in frame.links if other[:2] == link[:2]]
    # A known relation may hold a town and its country; any other's list needs its "and".
    if before == "," and len(values) > 1 and link.object == max(values) and link.relation not in lexicon.known:
        return " and", after
    if link.relation not in before:
        return before, after
    if len(values) > 1:
        is_listed = link.relation.endswith("s") and not link.relation.endswith(("ss", "us")) and after in (",", " and")
        return before.replace(f"{link.relation} is", f"{link.relation} are") if is_listed else before, after
    measure = re.search(r" has (?:an?|the) ((?:(?! has ).)+) of( the)?$", before)
    measure = measure if measure and measure[1] == link.relation else None
    if measure and link.relation in ("sex", "gender", "sex or gender"):
        return f"{before[: measure.start()]} is", after
    # "Has a length of 5" is English; "has a mayor of Smith" is not.
    is_name = frame.names[link.object or 0][0].isupper()
    is_odd = link.relation not in lexicon.known or link.relation.endswith(("ier", "tor", "ner"))
    if measure and is_name and is_odd and re.match(r"\.| and |, (?:and|is|has|was) ", after):
        owner = "its" if of_thing or " which " in before else "the"
        return f"{before[: measure.start()]} has{measure[2] or ''}", f" as {owner} {link.relation}{after}"
    return before, after


def lists_its_values(frame: Frame, template: Template) -> bool:
    """Whether values of one relation that follow each other are said as a list, not each in a clause."""
    slots, gaps = layout_of(template)
    return all(
        len(gaps[slots.index(second.object)]) <= 3 and not {"is", "has"} & set(gaps[slots.index(second.object)])
        for first, second in pairwise(frame.links)
        if first[:2] == second[:2] and first.subject < (first.object or 0) < (second.object or 0)
    )


def polish(frame: Frame, template: Template, lexicon: Lexicon) -> Template:
    """
    >>> frame = Frame(("Orrin", "Tarn Beck"), (Link(0, "outflow", 1),))
    >>> polish(frame, (Slot(0, Form.THING), " has an outflow of", Slot(1), "."), Lexicon())[1::2]
    (' has', ' as its outflow.')
    """
    parts = list(template)
    of_thing = any(isinstance(part, Slot) and part.form is Form.THING for part in parts)
    for place, part in enumerate(parts[1:-1], 1):
        before, after = parts[place - 1], parts[place + 1]
        link = next((link for link in frame.links if isinstance(part, Slot) and link.object == part.number), None)
        if link and isinstance(before, str) and isinstance(after, str):
            parts[place - 1], parts[place + 1] = _mended(link, frame, before, after, of_thing, lexicon)
    if _SERIES_WITHOUT_AND.fullmatch(prose_of(template)) and isinstance(last := parts[-3], str):
        parts[-3] = f" and{last[1:]}"
    return tuple(parts)
