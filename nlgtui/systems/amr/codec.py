"""Trees and sentences as T5's tokens, with slots for the values, and the parser's tokens as PENMAN."""

import re
from collections.abc import Iterator, Mapping, Sequence

from nlgtui.neural.t5 import END
from nlgtui.neural.vocabulary import Vocabulary
from nlgtui.systems.amr.splitting import MAX_SLOTS
from nlgtui.systems.amr.spotting import value_pattern
from nlgtui.systems.amr.units import Unit, walk

_ROLES = {
    **{"ARG0": "by", "ARG1": "theme", "ARG2": "to", "ARG3": "third", "ARG4": "into", "op1": "first", "op2": "next"},
    **{
        "mod": "kind",
        "domain": "is",
        "poss": "own",
        "quant": "many",
        "location": "in",
        "topic": "about",
        "purpose": "for",
    },
    **{"source": "from", "condition": "when", "polarity": "whether", "accompanier": "with", "frequency": "often"},
    **{role: role for role in "time manner degree part mode unit value year month day direction duration".split()},
}
"""Each has a mark, named for the word that it starts from. Other roles are spelt out."""
_OTHER, _INVERSE, _NOT, PARSE, SILVER = "role", "which", "not", "parse:", "silver:"
_SLOTS = [f"<{number}>" for number in range(MAX_SLOTS)]
MARKS = [*_SLOTS, PARSE, SILVER, _OTHER, _INVERSE, _NOT, *_ROLES.values()]

Values = Sequence[Unit]
"""A unit for each slot."""


def values_of(tree: Unit) -> list[Unit]:
    firsts: dict[tuple[str | None, str], Unit] = {}
    for unit in walk(tree):
        firsts.setdefault((unit.entity, unit.value), unit)
    return [unit for unit in firsts.values() if unit.value]


def slotted(text: str, values: Values) -> tuple[list[str | int], list[Unit]]:
    """A text with slots, and the values that it turned out to hold."""
    spans: list[tuple[int, int, Unit]] = []
    for unit in sorted(values, key=lambda unit: -len(unit.value)):
        free = [
            m.span()
            for m in value_pattern(unit.value).finditer(text)
            if not any(a < m.end() and m.start() < b for a, b, _ in spans)
        ]
        is_shared = sum(other.value == unit.value for other in values) > 1
        spans += [(*span, unit) for span in free[: 1 if is_shared else None]]
    held = [unit for unit in values if any(unit is found for _, _, found in spans)]
    parts: list[str | int] = []
    done = 0
    for start, end, unit in sorted(spans, key=lambda span: span[0]):
        parts += [text[done:start].rstrip(), held.index(unit)]
        done = end
    return [*parts, text[done:]], held


class Codec:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary, self.mark = vocabulary, vocabulary.mark
        self.slots = [vocabulary.mark(slot) for slot in _SLOTS]
        self._roles = {vocabulary.mark(mark): role for role, mark in _ROLES.items()}

    def _role(self, role: str) -> list[int]:
        bare = "op2" if re.fullmatch(r"op(?!1$)\d+", role) else role.removesuffix("-of")
        own = (
            [self.mark(_ROLES[bare])]
            if bare in _ROLES
            else [self.mark(_OTHER), *self.vocabulary.encode(f" {bare.removeprefix('prep-')}:")]
        )
        return [self.mark(_INVERSE)] * role.endswith("-of") + own

    def tree(self, tree: Unit, values: Values) -> list[int]:
        """Depth first. A value that has no slot is spelt out."""
        encode, slots = (
            self.vocabulary.encode,
            {(u.entity, u.value): slot for u, slot in zip(values, self.slots, strict=False)},
        )

        def spelt(unit: Unit, is_top: bool = False) -> Iterator[int]:
            is_bracketed = bool(unit.children) and not is_top
            yield from encode(" (") * is_bracketed + [self.mark(_NOT)] * unit.is_negated
            yield from encode(f" {unit.words.replace('amr unknown', 'what?')}") if unit.words else ()
            yield from (
                [slots[key]]
                if (key := (unit.entity, unit.value)) in slots
                else encode(f" {unit.value}") * bool(unit.value)
            )
            yield from (token for child in unit.children for token in (*self._role(child.role), *spelt(child)))
            yield from encode(")") * is_bracketed

        return [*spelt(tree, True), END]

    def text(self, parts: Sequence[str | int]) -> list[int]:
        spaced = [f" {parts[0]}".rstrip(), *parts[1:]]
        return [
            *(
                t
                for part in spaced
                for t in ([self.slots[part]] if isinstance(part, int) else self.vocabulary.encode(part))
            ),
            END,
        ]

    def parts(self, tokens: Sequence[int]) -> list[str | int]:
        return [
            self.slots.index(token) if token in self.slots else self.vocabulary.spellings[token] for token in tokens
        ]

    def penman(self, tokens: Sequence[int]) -> str:
        """The parser's output. It marks no re-entrancy, and may be malformed."""
        names: Mapping[int, str] = {self.mark(_INVERSE): "~", self.mark(_NOT): "¬", self.mark(_OTHER): "@"}
        line = "".join(
            f"@{self._roles[t]}:" if t in self._roles else names.get(t) or self.vocabulary.spellings[t] for t in tokens
        )
        variables = iter(range(len(tokens) + 1))

        def node(found: re.Match[str]) -> str:
            inverse, role, bracket, negation, concept = found.groups()
            concept = "-".join(concept.lower().replace("what?", "amr unknown").split())
            opening = f" :{role.strip()}{'-of' * bool(inverse)} " if role else ""
            if role in ("mode", "polite") or concept.isdecimal():
                return opening + concept
            closing = " :polarity -" * bool(negation) + ")" * bool(role and not bracket)
            return f"{opening}(v{next(variables)} / {concept}{closing}"

        return re.sub(r"(?:^|(~?)@([^:@]+):)( ?\()?(¬?)([^@~()¬]+)", node, line) + ")"
