"""Long training sentences put together from short ones, with every relation equally likely.

Corpora hold few sentences that chain rare relations or say them backwards. The explorer asks for all of those.
"""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from nlgtui.wording.english import FUNCTION_WORDS, words
from nlgtui.wording.frames import Form, Frame, Link, Pair, Slot, Template, prose_of
from nlgtui.wording.swapping import swap_relations

_SWAPPED_SHARE, _COMPOSED_SHARE = 0.12, 0.2


class Clause(NamedTuple):
    """`before VALUE after`, said of some entity. A noun clause is `'s RELATION is VALUE`; any other is a predicate."""

    relation: str
    value: str
    before: str
    after: str = ""
    backward: bool = False
    form: Form = Form.NAME

    @property
    def is_noun(self) -> bool:
        return self.before.startswith("'s")


def _clauses(frame: Frame, template: Template) -> Iterator[Clause]:
    relation = frame.links[0].relation
    match frame.links, template:
        case (Link(subject, _, int()),), (Slot(0, Form.NAME), str(verb), Slot(1, form), str(rest)):
            is_plain = re.match(r" (?:is|was|\w+s|\w+ed)\b(?! wh)", verb) and "," not in verb + rest
            if is_plain and set(words(relation)) - FUNCTION_WORDS <= set(words(verb + rest)) and form < Form.THING:
                yield Clause(relation, frame.names[1], verb, rest.removesuffix("."), bool(subject), form)
    prose = prose_of(template)
    for link in frame.links:
        noun, one, other = re.escape(link.relation), f"(?:the )?<{link.subject}>", f"(?:the )?<{link.object}>"
        uses = rf"[Tt]he {noun} of {one} (?:is|was) {other}|{one}'s {noun} is {other}|{other} is the {noun} of {one}"
        if link.object is not None and re.search(uses, prose) and not (name := frame.names[link.object])[0].isdigit():
            yield Clause(link.relation, name, f"'s {link.relation} is")
            yield Clause(link.relation, frame.names[link.subject], f" is the {link.relation} of", backward=True)


class _Sentence:
    def __init__(self, name: str) -> None:
        self.names, self.prose = [name], ""
        self.links: list[Link] = []
        self.parts: list[str | Slot] = []

    def slot(self, number: int, form: Form = Form.NAME) -> None:
        self.parts += [self.prose, Slot(number, form)] if self.prose else [Slot(number, form)]
        self.prose = ""

    def say(self, holder: int, clause: Clause, lead_in: str) -> int:
        value = len(self.names)
        self.names.append(clause.value)
        self.links.append(
            Link(value, clause.relation, holder) if clause.backward else Link(holder, clause.relation, value)
        )
        self.prose += lead_in
        self.slot(value, clause.form)
        self.prose = clause.after
        return value


class Composer:
    def __init__(self, pairs: Sequence[Pair], rng: random.Random) -> None:
        self._rng = rng
        kinds: dict[str, dict[str, list[Clause]]] = defaultdict(lambda: defaultdict(list))
        pronouns: dict[str, set[Form]] = defaultdict(set)
        for frame, template in pairs:
            for clause in _clauses(frame, template):
                kinds["backward" if clause.backward else "noun" if clause.is_noun else "verb"][clause.relation].append(
                    clause
                )
            if isinstance(first := template[0], Slot) and first.form >= Form.THING:
                pronouns[frame.names[0]].add(first.form)
        self._pools = [list(kinds[kind].values()) for kind in ("verb", "noun", "backward")]
        self._values: dict[str, list[str]] = defaultdict(list)
        for relation, clauses in [*kinds["verb"].items(), *kinds["noun"].items()]:
            self._values[relation] += [clause.value for clause in clauses]
        self._subjects = [(name, min(forms)) for name, forms in pronouns.items() if len(forms) == 1]
        self.is_ready = min(len(self._subjects), *map(len, self._pools)) >= 20

    def _clause(self) -> Clause:
        return self._rng.choice(self._rng.choice(self._rng.choices(self._pools, (5, 3.5, 1.5))[0]))

    def compose(self) -> Pair:
        rng = self._rng
        name, pronoun = rng.choice(self._subjects)
        is_topic, sentence = rng.random() < 0.4, _Sentence(name)
        size = rng.choice((2, 2, 3, 3, 4))
        previous: Clause | None = None
        while len(sentence.links) < size:
            clause = self._clause()
            room = size - len(sentence.links) - 1
            leads_on = room and not clause.after and not re.match(r"[\da-z]", clause.value) and rng.random() < 0.3
            further = rng.randint(1, min(2, room)) if leads_on else 0
            if previous is None:
                sentence.slot(0, pronoun if is_topic else Form.NAME)
            else:
                is_last, turns = further == room, clause.is_noun != previous.is_noun
                closes = sentence.links[-1].subject and sentence.links[-1].object
                sentence.prose += (", and" if closes or turns else " and") if is_last or turns or closes else ","
                if clause.is_noun or previous.is_noun:
                    # With no "he" or "she" to be had, a person is named again.
                    sentence.slot(0, Form.NAME if pronoun is Form.PERSON else pronoun)
            # "Plays for A, B and C", and "'s clubs are A and B".
            is_plain = not (
                further or clause.after or clause.backward or re.search(r"(?:\b(?:an?|the)|[sxyh] is)$", clause.before)
            )
            values = min(room, rng.choice((1, 1, 2, 3))) if is_plain and rng.random() < 0.2 else 0
            lead_in = f"{clause.before[:-3]}s are" if values and clause.is_noun else clause.before
            holder = sentence.say(0, clause, lead_in)
            for number in range(values):
                listed = clause._replace(value=rng.choice(self._values[clause.relation]), form=Form.NAME)
                sentence.say(0, listed, " and" if number == values - 1 else ",")
            for number in range(further):
                inner = self._clause()
                opening = f" whose{inner.before[2:]}" if inner.is_noun else f" which{inner.before}"
                sentence.say(holder, inner, (" and" if number else ",") + opening)
            previous = clause
        return Frame(tuple(sentence.names), tuple(sentence.links), 0 if is_topic else None), (
            *sentence.parts,
            sentence.prose + ".",
        )


def made_pairs(pairs: Sequence[Pair], rng: random.Random) -> list[Pair]:
    """Sentences made from these, by swapping relations and by joining clauses."""
    composer = Composer(pairs, rng)
    composed = [composer.compose() for _ in range(int(len(pairs) * _COMPOSED_SHARE) * composer.is_ready)]
    return [*swap_relations(pairs, int(len(pairs) * _SWAPPED_SHARE), rng), *composed]
