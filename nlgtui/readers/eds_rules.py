"""A user's transducer rules, one a line:

{VP(1,u)} _go_v_1 -> {Empty(0,e)} : VP(1,u) = to + L
"""

import re
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from nlgtui.core.errors import InputError
from nlgtui.readers.inputs import excerpt

LEMMA = ()
"""Stands among a statement's terms for the node's lemma, and as its target for the sentence."""
MAX_STATES = 8

_STATE = r"(?:([\w-]+):)?(\w+)(#\d+)?\(\s*(\d)\s*,\s*([uer])\s*\)"
_RULE = re.compile(r"\{([^{}]*)\}\s*(\S+?)\s*(?:->|→)\s*\{([^{}]*)\}\s*(?::(.*?))?(?:@\s*(\d*\.?\d+))?")
_TERM = re.compile(r'"([^"]*)"|([^\s+]+(?:\([^()]*\))?)')

Variable = tuple[int, int]
"""An edge, and which of its variables, from 1. In a rule, the edge is a place among the rule's states."""
Term = Variable | tuple[()] | str
Statement = tuple[Variable | tuple[()], tuple[Term, ...]]


class State(NamedTuple):
    label: str
    variables: int
    direction: str
    """`u`nchanged: words flow from the edge's end to its start; `r`eversed: the other way; `e`mpty."""

    def __str__(self) -> str:
        return f"{self.label}({self.variables},{self.direction})"


EMPTY = State("Empty", 0, "e")


class Demand(NamedTuple):
    """A rule's demand on one edge."""

    is_incoming: bool
    role: str | None
    state: State


class Rule(NamedTuple):
    predicate: str
    demands: tuple[Demand, ...]
    """All other edges are empty."""
    statements: tuple[Statement, ...]
    weight: float


def _rule(line: str) -> Rule:
    if not (parts := _RULE.fullmatch(line)):
        raise InputError(f"expected `{{states}} predicate -> {{states}} : statements`, found {excerpt(line)}")
    demands: list[Demand] = []
    places: dict[tuple[str | None, ...], int] = {}
    for is_incoming, listed in ((True, parts[1]), (False, parts[3])):
        if stray := re.sub(_STATE, "", listed).strip(", "):
            raise InputError(f"{excerpt(stray)} is no state; one is written as NP(1,u)")
        for role, label, number, count, direction in (found.groups() for found in re.finditer(_STATE, listed)):
            if direction != "e":
                if places.setdefault((role, label, number, direction), len(demands)) != len(demands):
                    raise InputError(f"two states are called {label}; tell them apart as {label} and {label}#2")
                demands.append(Demand(is_incoming, role and role.upper(), State(label, int(count), direction)))
    if len(demands) > MAX_STATES:
        raise InputError(f"a rule may have {MAX_STATES} states at most, besides empty ones")

    def term(text: str) -> Term:
        if not (found := re.fullmatch(f"(?:v_)?{_STATE}", text)):
            return LEMMA if text == "L" else text
        named = [n for key, n in places.items() if key[1:] == found.group(2, 3, 5) and found[1] in (None, key[0])]
        if len(named) != 1 or not 0 < int(found[4]) <= demands[named[0]].state.variables:
            raise InputError(f"{excerpt(text)} is no variable of just one of the rule's states")
        return named[0], int(found[4])

    statements: list[Statement] = []
    for statement in filter(str.strip, re.findall(r'(?:"[^"]*"|[^;])+', parts[4] or "")):
        left, equals, right = map(str.strip, statement.partition("="))
        target = LEMMA if left == "S" else term(left)
        if not equals or isinstance(target, str) or left == "L":
            raise InputError(f"expected `S = ...` or `variable = ...`, found {excerpt(statement)}")
        words = _TERM.findall(re.sub(r",\s+(?=[uer]\))", ",", right))
        statements.append(
            (target, tuple(quoted or term(bare) for quoted, bare in words if quoted or bare not in ("ε", "ϵ", "")))
        )
    due = [
        (n, j + 1)
        for n, d in enumerate(demands)
        for j in range(d.state.variables)
        if d.is_incoming == (d.state.direction == "u")
    ]
    if Counter(target for target, _ in statements if target) != Counter(due):
        raise InputError("a rule must set each variable of its incoming `u` and outgoing `r` states once, and no other")
    if not (weight := float(parts[5] or 1)):
        raise InputError("a weight must be above 0")
    return Rule(parts[2].lower(), tuple(demands), tuple(statements), weight)


@lru_cache(maxsize=8)
def parse_rules(text: str) -> tuple[Rule, ...]:
    rules = []
    for number, line in enumerate(text.split("\n"), 1):
        try:
            rules += [_rule(line.strip())] if line.strip() and not line.lstrip().startswith("#") else []
        except InputError as error:
            raise InputError(error.cause, line=number) from error
    if not rules:
        raise InputError("the file holds no rule")
    return tuple(rules)
