"""Triples as a file spells them -> a source, for formats whose entities have no ids of their own."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from nlgtui.core.source import Fact, Source
from nlgtui.core.words import relation_words
from nlgtui.readers.names import full_name, short_name
from nlgtui.readers.rdf_terms import spoken_iri

TRUTH_VALUES = {"yes": True, "true": True, "no": False, "false": False}

_RESOURCE = re.compile(r"(?:<?https?://dbpedia\.org/resource/|dbr:|dbo:|ex:)\S+|<https?://\S+>")
_ROLES = (
    ("subject", "subj", "head", "source", "s"),
    ("predicate", "relation", "relationship", "property", "pred", "rel", "label", "p"),
    ("object", "obj", "tail", "target", "o", "value"),
)

# After these words, "NO" is Norway and "Yes" a band.
_NAMING_WORDS = frozenset(
    {"region", "code", "name", "title", "artist", "band", "answer", "symbol", "country", "language"}
)


def takes_names(relation: str) -> bool:
    words = relation_words(relation).lower().split() or [""]
    return words[-1] in _NAMING_WORDS and words[0] not in ("is", "has")


def _name_of(spelling: str, is_subject: bool) -> str:
    """Query results hold IRIs. One that is only a value, and from no known namespace, is a web address."""
    if (is_subject and re.fullmatch(r"<?https?://\S+", spelling)) or _RESOURCE.fullmatch(spelling):
        return spoken_iri(spelling.strip("<>"))
    return short_name(spelling)


def source_from_triples(
    source_id: str, triples: Iterable[tuple[str, str, str]], references: Iterable[str] = (), line: int | None = None
) -> Source:
    """Spellings of one name are one entity, and a repeated fact is kept once.

    >>> source_from_triples("1", [("Lake_Orrin", "depth", "9"), ("Lake Orrin", "depth", "9")]).facts
    (Fact(subject='Lake_Orrin', relation='depth', object='9'),)
    """
    ids: dict[str, str] = {}
    facts: dict[tuple[str, str, str], Fact] = {}
    for subject, relation, value in triples:
        subject, value = (ids.setdefault(full_name(spelling), spelling) for spelling in (subject, value))
        facts.setdefault((subject, relation_words(relation), value), Fact(subject, relation, value))

    subjects = {fact.subject for fact in facts.values()}
    short = {entity: _name_of(entity, entity in subjects) for entity in ids.values()}
    uses = Counter(short.values())
    entities = {entity: short[entity] if uses[short[entity]] == 1 else name for name, entity in ids.items()}

    named = subjects | {value for _, words, value in facts if takes_names(words)}
    flags = {
        entity: TRUTH_VALUES[name.lower()]
        for name, entity in ids.items()
        if name.lower() in TRUTH_VALUES and entity not in named
    }
    return Source(source_id, entities, tuple(facts.values()), flags, references=tuple(references), line=line)


def triple_columns(header: Sequence[str]) -> tuple[int, ...] | None:
    """The places of the subject, relation and object, if a header names all three."""
    names = [name.strip().lower() for name in header]
    found = tuple(next((names.index(name) for name in role if name in names), -1) for role in _ROLES)
    return None if -1 in found else found
