"""`--compare`: gives each row those facts of another row that are plainly the same as its own, or plainly not."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from nlgtui.core.errors import InputError
from nlgtui.core.source import Source
from nlgtui.readers.builder import Thing, build_source
from nlgtui.readers.content_plans import CONNECTIVES
from nlgtui.readers.inputs import Items, ReadOptions, excerpt
from nlgtui.readers.neighbourhoods import loosely

COMPARED = "compared rows"
"""The content of such a source. Its first fact is of the row to describe."""
_NUMBER = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?")
_WORD = re.compile(r"[^\W\d]+|[^\w\s,.()/-]")


def _meaning(thing: Thing) -> tuple[object, ...]:
    """The same for "1.50 KG" and "1.5kg". A number with a leading zero is a code."""
    name = thing.name.casefold()
    numbers = [n if re.match(r"0\d", n) else Decimal(n.replace(",", "")) for n in _NUMBER.findall(name)]
    return thing.truth, name.startswith("-"), tuple(numbers), tuple(_WORD.findall(name))


def _differ(one: Thing, other: Thing) -> bool:
    """ "1 kg" may be "1000 g", and "leather" may be "soft leather"."""
    words, others = (set(_WORD.findall(thing.name.casefold())) for thing in (one, other))
    if _NUMBER.search(one.name) or _NUMBER.search(other.name):
        is_dated = all(re.search(r"[^\W\d] \d{4}$|, \d{4}$", thing.name) for thing in (one, other))
        return (words == others or is_dated) and _meaning(one) != _meaning(other)
    return not (words <= others or others <= words)


def _values(source: Source) -> tuple[Thing, dict[str, list[Thing]]]:
    subject, values = source.facts[0].subject if source.facts else "", defaultdict(list)
    if source.content or {fact.subject for fact in source.facts} != {subject}:
        raise InputError("--compare needs rows of attributes, and this is no row", line=source.line)
    for _, relation, value in source.facts:
        values[relation].append(Thing(value, source.entities[value], source.flags.get(value), relation))
    return Thing(subject, source.entities[subject]), values


def compared(source: Source, other: Source) -> Source:
    (subject, own), (rival, theirs) = _values(source), _values(other)
    if subject.name == rival.name:
        return source
    shared: list[tuple[Thing, str, Thing]] = []
    used = set()
    for relation, values in own.items():
        meanings = [_meaning(value) for value in theirs.get(relation, ())]
        if same := [value for value in values if _meaning(value) in meanings]:
            shared += [(rival, relation, value) for value in same]
            used.add("similarity")
        elif len(values) == len(meanings) == 1 and _differ(values[0], theirs[relation][0]):
            shared.append((rival, relation, theirs[relation][0]))
            used.add("contrast")
    if not shared:
        return source
    facts = [(subject, relation, value) for relation, values in own.items() for value in values]
    both = build_source(source.id, facts + shared, source.references, source.line)
    entities = {**both.entities, **{connective_id(name): CONNECTIVES[name] for name in sorted(used)}}
    return replace(both, entities=entities, system="rst", content=COMPARED)


def connective_id(relation: str) -> str:
    """No cell is spelt so, as cells are stripped."""
    return f" {relation}"


def compare_rows(items: Items, options: ReadOptions) -> Iterator[Source | InputError]:
    other, held = None, list(items) if options.against else items
    if wanted := options.against:
        rows = [item for item in held if isinstance(item, Source) and item.facts]
        named = (row for row in rows if loosely(wanted) == loosely(row.entities[row.facts[0].subject]))
        if not (other := next(named, None) or next((row for row in rows if row.id == wanted), None)):
            raise InputError(f"no row is called {excerpt(wanted)}")
    for item in held:
        if isinstance(item, Source):
            _values(item)
        yield compared(item, other) if other and isinstance(item, Source) else item
        other = item if isinstance(item, Source) and not wanted else other
