"""RDF statements as facts.

Labels are names, not facts. A blank node without a name is never an entity: its statements pass to
whatever holds it, so that `ticket [ price 14 ; currency "EUR" ]` becomes `ticket price | 14 EUR`.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cache

import pyoxigraph

from nlgtui.core.errors import InputError
from nlgtui.core.words import relation_words
from nlgtui.readers.builder import Thing
from nlgtui.readers.inputs import MAX_NESTING, Input
from nlgtui.readers.names import ordinal
from nlgtui.readers.neighbourhoods import Edge, loosely
from nlgtui.readers.quantities import split_unit, spoken_number
from nlgtui.readers.rdf_terms import BASE, RDF, Value, in_language, local_name, spoken_iri, spoken_literal

_LABELS = (
    "http://www.w3.org/2000/01/rdf-schema#label",
    "http://www.w3.org/2004/02/skos/core#prefLabel",
    *("http://schema.org/name", "https://schema.org/name", "http://xmlns.com/foaf/0.1/name"),
    *("http://purl.org/dc/terms/title", "http://purl.org/dc/elements/1.1/title"),
)
_TYPE, _FIRST, _REST, _NIL = (RDF + name for name in ("type", "first", "rest", "nil"))
_WIKIBASE = "http://wikiba.se/ontology#"
_LINKS = re.compile(r"\b(?:url|homepage|website|page|same as|see also|image|logo|depiction|thumbnail|license)$", re.I)
_MEASURES = (
    ("price", "price currency"),
    ("price", "currency"),
    ("value", "unit text"),
    ("value", "currency"),
    ("value", "unit"),
)
_MOST_FACTS_INHERITED = 10_000

Statement = tuple[str, str | Value]


class RdfGraph:
    def __init__(self, quads: Iterable[pyoxigraph.Quad], file: Input) -> None:
        self._language = file.options.language
        self._labels: dict[str, list[tuple[int, Value]]] = defaultdict(list)
        self._statements: dict[str, list[Statement]] = defaultdict(list)
        self._held: dict[str, str] = {}
        """Blank node -> the predicate that holds it."""
        blanks: dict[str, str] = {}
        shared: dict[str, str] = {}
        label_ranks = {label: rank for rank, label in enumerate(_LABELS)}

        def node(term: object) -> str:
            if isinstance(term, pyoxigraph.NamedNode):
                return shared.setdefault(iri := term.value, iri)
            if isinstance(term, pyoxigraph.BlankNode):
                return blanks.setdefault(term.value, f"_:b{len(blanks)}")  # The parser's own ids are random.
            raise InputError("statements about statements (RDF 1.2 triple terms) cannot be said")

        for quad in quads:
            subject, predicate, term = node(quad.subject), node(quad.predicate), quad.object
            if isinstance(term, pyoxigraph.Literal):
                kind = f"@{language}" if (language := term.language) else term.datatype.value
                value = Value(term.value, shared.setdefault(kind, kind))
                if predicate in label_ranks:
                    self._labels[subject].append((label_ranks[predicate], value))
                else:
                    self._statements[subject].append((predicate, value))
            elif not (target := node(term)).startswith(_WIKIBASE) and not predicate.startswith(_WIKIBASE):
                self._statements[subject].append((predicate, target))
                if target.startswith("_:"):
                    self._held[target] = predicate
        self._relation = cache(self._name_relation)
        self._free_circles()

    def _is_dissolved(self, node: str) -> bool:
        return node in self._held and node not in self._labels

    def _free_circles(self) -> None:
        """Blank nodes that only hold each other have nobody to pass their statements to, so one stands for itself."""
        reached: set[str] = set()
        for node in sorted(self._statements, key=self._is_dissolved) if self._held else ():
            if node not in reached:
                if self._is_dissolved(node):
                    del self._held[node]
                queue = [node]
                for holder in queue:
                    inner = {
                        o for _, o in self._statements.get(holder, ()) if isinstance(o, str) and self._is_dissolved(o)
                    }
                    queue += inner - reached
                    reached |= inner

    def _names(self, node: str) -> list[str]:
        labels = [
            value for _, value in sorted(self._labels.get(node, ()), key=lambda pair: pair[0]) if value.text.strip()
        ]
        return list(dict.fromkeys(value.text.strip() for value in in_language(labels, self._language)))

    def _name_relation(self, predicate: str) -> str:
        if predicate == _TYPE:
            return "is a"
        # Wikidata's facts use prop/direct/P31, and its labels entity/P31.
        names = self._names(predicate) or self._names(re.sub(r"/prop/(?:direct/)?(?=P\d+$)", "/entity/", predicate))
        return names[0] if names else relation_words(local_name(predicate))

    def _kind(self, node: str) -> str:
        kinds = (o for p, o in self._statements.get(node, ()) if p == _TYPE and isinstance(o, str) and o[:2] != "_:")
        return next((self._thing(kind, "is a").name for kind in kinds), "item")

    def _thing(self, node: str, relation: str = "") -> Thing:
        if names := self._names(node):
            name = names[0].lower() if relation == "is a" and names[0].istitle() else names[0]
        elif node.startswith("_:"):
            name = f"the {self._kind(node)}"
        elif node not in self._statements and (_LINKS.search(relation) or node.startswith(("mailto:", "tel:"))):
            name = re.sub(rf"^(?:mailto:|tel:|{BASE})", "", node)
        else:
            name = spoken_iri(node, is_class=relation == "is a")
        return Thing(node, name)

    def _members(self, target: str | Value) -> list[str | Value]:
        """A list's members; anything else is its own one member."""
        members, seen = [], set()
        while (
            isinstance(target, str)
            and target not in seen
            and _FIRST in (cell := dict(self._statements.get(target, ())))
        ):
            seen.add(target)
            members.append(cell[_FIRST])
            target = cell.get(_REST, _NIL)
        return members or [Value("none", "") if target == _NIL else target]

    def _pairs(self, node: str) -> list[tuple[str, str | Value]]:
        """The node's relations and values, without translations, and with each amount joined to its unit."""
        statements = [
            (p, member) for p, o in dict.fromkeys(self._statements.get(node, ())) for member in self._members(o)
        ]
        tagged: dict[str, list[Value]] = defaultdict(list)
        for predicate, value in statements:
            if isinstance(value, Value) and value.language:
                tagged[predicate].append(value)
        kept = {(predicate, value) for predicate in tagged for value in in_language(tagged[predicate], self._language)}
        pairs = [
            (self._relation(p), o) for p, o in statements if not (isinstance(o, Value) and o.language) or (p, o) in kept
        ]
        counts, values = Counter(relation for relation, _ in pairs), dict(pairs)
        for amount, unit in _MEASURES:
            number, unit_name = values.get(amount), values.get(unit)
            if counts[amount] == counts[unit] == 1 and isinstance(number, Value) and isinstance(unit_name, Value):
                joined = Value(f"{spoken_literal(number)} {unit_name.text}", "")
                return [(r, joined if r == amount else o) for r, o in pairs if r != unit]
        return pairs

    def _describe(self, node: str, prefix: str, path: tuple[str, ...]) -> Iterator[tuple[str, Thing]]:
        if len(path) > MAX_NESTING:
            raise InputError(f"blank nodes are nested more than {MAX_NESTING} deep")
        pairs = self._pairs(node)
        siblings = Counter(r for r, o in pairs if isinstance(o, str) and self._is_dissolved(o))
        numbered: Counter[str] = Counter()
        for own, target in pairs:
            relation = _joined(prefix, own)
            if isinstance(target, Value):
                yield from _literal(relation, target)
            elif not self._is_dissolved(target):
                thing = self._thing(target, own)
                # `brand [ a Brand ]` says one thing twice.
                if not (
                    own == "is a"
                    and node in self._held
                    and _roots(self._relation(self._held[node])) & _roots(thing.name)
                ):
                    yield relation, thing
            elif target in path or all(p == _TYPE for p, _ in self._statements.get(target, ())):
                yield relation, Thing(target, f"{'the same' if target in path else 'an unnamed'} {self._kind(target)}")
            else:
                numbered[own] += 1
                holder = re.sub(r"^has |(?<=[^su])s$", "", relation)
                label = f"{ordinal(numbered[own])} {holder}" if siblings[own] > 1 else holder
                yield from self._describe(target, label, (*path, target))

    def subjects(self) -> Collection[str]:
        return [node for node in self._statements if not self._is_dissolved(node)]

    def facts_of(self, subject: str) -> list[Edge]:
        if self._is_dissolved(subject):
            return []
        thing = self._thing(subject)
        facts = [(thing, "alternative name", Thing(name, name, scope="value")) for name in self._names(subject)[1:]]
        for relation, value in self._describe(subject, "", (subject,)):
            facts.append((thing, relation, value))
            if self._held and len(facts) > _MOST_FACTS_INHERITED:
                raise InputError(f"{thing.name} has more than {_MOST_FACTS_INHERITED:,} facts through its blank nodes")
        return facts

    def find(self, wanted: str) -> list[str]:
        iri, loose = wanted.strip("<>"), loosely(wanted)
        if iri in self._statements or iri in self._labels:
            return [iri]
        if labelled := [n for n, labels in self._labels.items() if any(loosely(v.text) == loose for _, v in labels)]:
            return labelled
        targets = (o for statements in self._statements.values() for _, o in statements if isinstance(o, str))
        spellings = {loose, loose.rpartition(":")[2]}
        return [
            n for n in dict.fromkeys([*self._statements, *targets]) if n == iri or loosely(local_name(n)) in spellings
        ]

    def pointing_at(self, node: str) -> Iterable[str]:
        return [subject for subject, statements in self._statements.items() if any(o == node for _, o in statements)]


def _roots(words: str) -> set[str]:
    return {word[:5] for word in words.lower().split()}


def _joined(prefix: str, relation: str) -> str:
    """
    >>> _joined("ticket", "price"), _joined("address", "street address"), _joined("weight", "value")
    ('ticket price', 'street address', 'weight')
    """
    if not prefix or _roots(prefix) <= _roots(relation):
        return relation
    relation = relation.removeprefix(prefix.rpartition(" ")[2] + " ")
    return prefix if relation == "value" else f"{prefix} {'type' if relation == 'is a' else relation}"


def _literal(relation: str, value: Value) -> Iterator[tuple[str, Thing]]:
    if value.truth is not None:
        yield relation, Thing(value.text, "yes" if value.truth else "no", value.truth, relation)
    elif name := spoken_literal(value, relation):
        bare, unit = split_unit(relation)
        measured = spoken_number(name, ".", unit) if unit else None
        yield bare if measured else relation, Thing(value.text, measured or name, scope="value")
