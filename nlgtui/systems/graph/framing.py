"""A plan's walks as the frames that the realizer says."""

from collections.abc import Iterator
from typing import NamedTuple

from nlgtui.core.source import Source
from nlgtui.core.words import relation_words
from nlgtui.systems.graph.walks import Walks, entity_ends
from nlgtui.wording.frames import Frame, Link
from nlgtui.wording.references import Referents


class Framed(NamedTuple):
    frame: Frame
    entities: list[str]
    """Each slot's entity."""
    flags: list[tuple[str, str]]
    """Each yes/no fact's relation words and value."""
    loops: list[int]


def frames_of(source: Source, walks: Walks) -> Iterator[Framed]:
    topic, referents = "", Referents(source)
    for walk in walks:
        entities = [entity_ends(source, walk[0])[0]]
        links, flags, loops = [], [], []
        for step in walk:
            start, arrival = entity_ends(source, step)
            relation = source.facts[step.fact].relation
            own = source.wordings.get(relation)
            words, origin = own or relation_words(relation), entities.index(start)
            if arrival in source.flags:
                links.append(Link(origin, words, None, source.flags[arrival], bool(own)))
                flags.append((words, arrival))
            else:
                subject, value = (origin, len(entities)) if step.forward else (len(entities), origin)
                links.append(Link(subject, words, value, verbatim=bool(own)))
                loops += [value] * (start == arrival)
                entities.append(arrival)
        names = tuple(source.entities[entity] for entity in entities)
        # Only a pronoun could come of it, and frames that do not differ are said once.
        goes_on = entities[0] == topic and referents.takes_pronoun(topic)
        yield Framed(Frame(names, tuple(links), 0 if goes_on else None), entities, flags, loops)
        topic = entities[0]
