"""Product rows and small graphs with their sentences, composed from the word lists beside this file.

The corpora have almost no units, negations or verb-like relations, which is what users' files are full of.
"""

import random
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from nlgtui.readers.names import MONTHS

Triple = tuple[str, str, str]

FIRST = """Alpine Harbor Nordic Cedar Atlas Willow Summit Coral Ember Frost Granite Lumen Maple Nova Orbit
    Pine Quartz Raven Solar Terra Urban Vista Zephyr Aero Breeze Cobalt Delta Echo Flint Halo Ivory
    Jade Linden Marina Onyx""".split()
PRODUCTS = """Kettle Chair Lamp Backpack Boot Speaker Laptop Blender Tent Desk Sofa Jacket Bottle Camera Router
    Bike Drill Rug Pan Watch Phone Hotel Cafe Loft Scarf Toaster Headset Bench Vase Printer Pro Mini
    X2 500 Max""".split()
BODIES = """Works Labs Group Foods Logistics Systems Bank Trust Farm Press Studio Institute Server Engine
    Library Service Plant Station Bridge Creek Valley Mills Motors Network Module Museum Harbour
    Market Gateway""".split()
KINDS = ["product", "device", "hotel", "tool", "accessory", "appliance", "vehicle", "building", "web service", "brand"]
PLACES = """Portugal Japan Canada Sweden Vietnam Peru Kenya Lyon Osaka Leeds Denver Turin Oslo Cairo Lima
    Porto""".split()


class Clause(NamedTuple):
    """A predicate of the row's subject, or a whole clause if it starts with "its"."""

    triples: list[Triple]
    words: str


def _rows(name: str) -> list[list[list[str]]]:
    lines = (Path(__file__).parent / name).read_text(encoding="utf-8").splitlines()
    return [[cell.split("; ") for cell in line.split(" | ")] for line in lines if not line.startswith("#")]


def _listing(items: list[str]) -> str:
    return items[0] if len(items) == 1 else f"{', '.join(items[:-1])} and {items[-1]}"


def _with_article(noun: str) -> str:
    return f"{'an' if noun[0] in 'aeio' else 'a'} {noun}"


class Composer:
    def __init__(self, seed: int) -> None:
        self.rng = random.Random(seed)
        self.attributes = _rows("attributes.txt")
        self.flags = [(kind, flag) for [kind], flags in _rows("flags.txt") for flag in flags]
        self.verbs = [(kind, verb) for [kind], verbs in _rows("verbs.txt") for verb in verbs]
        self.verb = self.verbs[0]

    def name(self, kinds: list[str]) -> str:
        return f"{self.rng.choice(FIRST)} {self.rng.choice(kinds)}"

    def value(self, pattern: str) -> str:
        rng = self.rng
        year = str(rng.randint(1850, 2025))
        date = f"{rng.choice(MONTHS)} {rng.randint(1, 28)}, {year}"
        whole = {"@": self.name(BODIES), "^": rng.choice(PLACES), "&": year, "%": date}
        return whole.get(pattern) or "".join(str(rng.randint(2, 950)) if c == "#" else c for c in pattern)

    def attribute(self, subject: str) -> Clause:
        [attribute], patterns, predicates = self.rng.choice(self.attributes)
        predicate = self.rng.choice(predicates)
        listable = attribute in ("colour", "color", "material", "ingredients", "ports", "sizes", "tags", "features")
        count = self.rng.choice((1, 2, 2, 3)) if listable and predicate != "I" else 1
        values = [self.value(pattern) for pattern in self.rng.sample(patterns, count)]
        if attribute == "branch" or attribute == "store":
            values = self.rng.sample(PLACES, self.rng.randint(1, 3))
        shorthand = {"N": f"has {_with_article(attribute)} of _", "I": f"its {attribute} is _"}
        words = shorthand.get(predicate, predicate).replace("_", _listing(values))
        return Clause([(subject, attribute, value) for value in values], words)

    def flag(self, subject: str) -> Clause:
        kind, flag = self.rng.choice(self.flags)
        holds, prefixed = self.rng.random() < 0.45, self.rng.random() < 0.25
        verb, _, rest = flag.partition(" ")
        be = "are" if flag.endswith(("s", "children")) else "is"
        relation, yes, no = {
            "is": (f"is {flag}" if prefixed else flag, f"is {flag}", f"is not {flag}"),
            "has a": (f"has {flag}" if prefixed else flag, f"has {_with_article(flag)}", f"has no {flag}"),
            "has": (f"has {flag}" if prefixed else flag, f"has {flag}", f"does not have {flag}"),
            "verb": (flag, flag, f"does not {verb[:-1]} {rest}"),
            "included": (f"{flag} included", f"has {flag} included", f"does not have {flag} included"),
            "allowed": (f"{flag} allowed", f"allows {flag}", f"does not allow {flag}"),
            "required": (
                f"{flag} {be} required" if prefixed else f"{flag} required",
                f"requires {flag}",
                f"does not require {flag}",
            ),
        }[kind]
        return Clause([(subject, relation, "yes" if holds else "no")], yes if holds else no)

    def edge(self, subject: str, backward: bool) -> tuple[Clause, str]:
        # One relation often comes twice in a graph, in either direction.
        kind, entry = self.verb = self.verb if self.rng.random() < 0.25 else self.rng.choice(self.verbs)
        other = self.name(BODIES)
        if kind in ("active", "passive"):
            relation, _, turned = entry.rpartition(" ")
            past = "is" if relation.endswith("s") else "was"
            forward = relation if kind == "active" else f"is {relation}"
            reverse = f"{past} {turned} by {other}" if kind == "active" else f"{turned} {other}"
        else:
            relation = entry
            forward = f"is {entry}" if kind == "is" else entry
            reverse = f"is what {other} {forward}"
            if kind == "is" and entry.endswith((" in", " on")) and entry != "based on":
                reverse = f"is where {other} is {entry[:-3]}"
            forward = forward.replace("is member", "is a member")
        if kind in ("is", "passive") and self.rng.random() < 0.2:
            relation = f"is {relation}"
        if backward:
            return Clause([(other, relation, subject)], reverse), other
        return Clause([(subject, relation, other)], f"{forward} {other}"), other

    def sentence(self, subject: str, said_as: str, clauses: list[Clause]) -> tuple[list[Triple], str]:
        """Predicates share the subject until a clause of its own comes between."""
        runs = [(own, [c.words for c in run]) for own, run in groupby(clauses, lambda c: c.words.startswith("its "))]
        if not runs[0][0]:
            opening = f"{said_as} {_listing(runs[0][1])}"
        elif said_as == "It":
            opening = "I" + _listing(runs[0][1])[1:]
        else:
            attribute, _, value = runs[0][1][0][4:].partition(" is ")
            opening = _listing([f"The {attribute} of {said_as.replace('The ', 'the ')} is {value}", *runs[0][1][1:]])
        later = [f"{'' if own else 'it '}{_listing(words)}" for own, words in runs[1:]]
        text = ", ".join([opening, *later[:-1], f"and {later[-1]}"]) if later else opening
        return [triple for clause in clauses for triple in clause.triples], text + "."

    def row(self) -> tuple[list[Triple], str]:
        subject = self.name(PRODUCTS)
        triples: list[Triple] = []
        sentences = []
        for said_as in (self.rng.choice(("The ", "The ", "")) + subject, "It"):
            count = self.rng.choice((1, 2, 2, 3, 3, 4))
            clauses = [(self.flag if self.rng.random() < 0.27 else self.attribute)(subject) for _ in range(count)]
            clauses = list({clause.triples[0][1]: clause for clause in clauses}.values())
            if said_as != "It" and self.rng.random() < 0.15:
                kind = self.rng.choice(KINDS)
                clauses[0] = Clause(
                    [(subject, self.rng.choice(("is a", "instance of")), kind)], f"is {_with_article(kind)}"
                )
            facts, sentence = self.sentence(subject, said_as, clauses)
            triples += facts
            sentences.append(sentence)
        return triples, " ".join(sentences)

    def graph(self) -> tuple[list[Triple], str]:
        """A star, whose last edge may lead on to further facts."""
        subject = self.name(BODIES)
        edges = [self.edge(subject, self.rng.random() < 0.3) for _ in range(self.rng.choice((1, 1, 1, 2, 2, 3)))]
        triples, text = self.sentence(subject, subject, [clause for clause, _ in edges])
        last = edges[-1][1]
        while len(triples) < 4 and " is wh" not in text and self.rng.random() < 0.5:
            holder = last
            clause, last = self.edge(holder, self.rng.random() < 0.3)
            triples += clause.triples
            text = f"{text[:-1]}, which {clause.words}."
            if self.rng.random() < 0.3:
                clause, last = self.edge(holder, self.rng.random() < 0.5)
                triples += clause.triples
                text = f"{text[:-1]} and {clause.words}."
            elif self.rng.random() < 0.15:
                kind = self.rng.choice(KINDS)
                return [*triples, (last, "is a", kind)], f"{text[:-1]}, {_with_article(kind)}."
        return triples, text


def synthetic_pairs(rows: int, graphs: int, seed: int = 0) -> Iterator[tuple[list[Triple], str]]:
    composer = Composer(seed)
    yield from (composer.row() for _ in range(rows))
    yield from (composer.graph() for _ in range(graphs))
