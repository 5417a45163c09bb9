"""Changes to a source's facts. They live in the explorer and its stars; the file is never written."""

from dataclasses import replace

from nlgtui.core.errors import InputError
from nlgtui.core.source import Fact, Source
from nlgtui.readers.lines import parse_triple
from nlgtui.readers.triples import source_from_triples


def as_line(source: Source, place: int) -> str:
    subject, relation, value = source.facts[place]
    return " | ".join(part.replace("|", "\\|") for part in (source.entities[subject], relation, source.entities[value]))


def _with_facts(source: Source, facts: list[Fact], entities: dict[str, str], flags: dict[str, bool]) -> Source:
    if not facts:
        raise InputError("a source needs at least one fact")
    if len(set(facts)) < len(facts):
        raise InputError("that fact is there already")
    used = {end for fact in facts for end in (fact.subject, fact.object)}
    kept = {entity: name for entity, name in entities.items() if entity in used}
    truths = {entity: truth for entity, truth in flags.items() if entity in used}
    return replace(source, facts=tuple(facts), entities=kept, flags=truths, references=(), gold_plans=(), picks=())


def without_fact(source: Source, place: int) -> Source:
    facts = [fact for number, fact in enumerate(source.facts) if number != place]
    return _with_facts(source, facts, dict(source.entities), dict(source.flags))


def with_fact(source: Source, line: str, place: int | None = None) -> Source:
    """Adds `subject | relation | object`, or puts it in another fact's place. A known name means that entity."""
    subject, relation, value = parse_triple(line, None)
    typed = source_from_triples("", [(subject, relation, value)])
    entities, flags = dict(source.entities), dict(source.flags)
    old_ends = () if place is None else source.facts[place][::2]

    def entity(spelling: str, as_read: str) -> str:
        wanted = (spelling, typed.entities[as_read])
        for known in (*old_ends, *entities):
            if (known == spelling or entities[known] in wanted) and (known in flags) == (as_read in typed.flags):
                return known
        new = spelling if spelling not in entities else f"{spelling} ({len(entities)})"
        entities[new] = typed.entities[as_read]
        if as_read in typed.flags:
            flags[new] = typed.flags[as_read]
        return new

    fact = Fact(entity(subject, typed.facts[0].subject), relation, entity(value, typed.facts[0].object))
    facts = list(source.facts)
    at = len(facts) if place is None else place
    facts[at : at + 1] = [fact]
    return _with_facts(source, facts, entities, flags)
