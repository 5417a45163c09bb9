"""Methodius's bracketed content plans, with rhetorical relations (RST) or without (FACT)."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, TypeAlias

from nlgtui.core.errors import InputError
from nlgtui.core.source import Fact, Source
from nlgtui.readers.inputs import MAX_NESTING, Input, Items, excerpt

Tree: TypeAlias = int | tuple[str, tuple["Tree", ...]]
"""A fact's place, or a relation over trees."""

THIS, OTHERS = "entity0", ("entity1", "entityplural")
RELATIONS = ("elaboration", "joint", "similarity", "contrast")
CONNECTIVES = {"similarity": "like", "contrast": "unlike"}
"""A source has an entity for each of these relations that it holds, so that its connective is a mention."""
MAX_FACTS = 60
_NOUNS = {
    "grave": "relief tomb stele",
    "complex_statue": "complex",
    "hydria_hadra": "hadra ware hydria",
    "jewel": "jewels",
}
_PLACEHOLDER = re.compile(r"[a-z_]+\d(\w*)")


class ContentPlan(NamedTuple):
    trees: tuple[Tree, ...]
    """In RST, one for each sentence."""
    facts: tuple[Fact, ...]
    additive: frozenset[int]
    """The facts flagged `compare_additive`."""
    types: Mapping[str, str]
    """The optional types: exhibit -> what to call it."""
    is_rst: bool


class _Node(NamedTuple):
    label: str
    words: list[str]
    children: list["_Node"]


def _nodes(line: str) -> list[_Node]:
    path = [_Node("", [], [])]
    tokens = re.findall(r"\[\s*[^\s\[\]]*|\]|[^\s\[\]]+", line)
    for place, token in enumerate(tokens, 1):
        if token[0] == "[":
            path[-1].children.append(_Node(token.strip("[ _\t").lower(), [], []))
            path.append(path[-1].children[-1])
        elif token != "]":
            path[-1].words.append(token)
        elif len(path) > 1:
            path.pop()
        elif place < len(tokens) or "content_plan" in line:  # FACT keeps the bracket of the root that it dropped.
            raise InputError("the plan closes a bracket that it never opened")
        if len(path) > MAX_NESTING:
            raise InputError(f"the plan is nested more than {MAX_NESTING} deep")
    if len(path) > 1:
        raise InputError(f"the plan never closes {excerpt('[__' + path[-1].label)}")
    if path[0].words:
        raise InputError(
            f"{excerpt(' '.join(path[0].words))} stands outside the plan; a tab parts a plan from its text"
        )
    return path[0].children


def _arguments(node: _Node) -> tuple[str, str]:
    if [(child.label, bool(child.words), child.children) for child in node.children] != [
        ("arg1", True, []),
        ("arg2", True, []),
    ]:
        raise InputError(f"{excerpt(node.label)} needs [__arg1 ... ] and [__arg2 ... ]")
    subject, value = (" ".join(child.words) for child in node.children)
    return subject.lower() if subject.lower() in (THIS, *OTHERS) else subject, value


@lru_cache(maxsize=4096)
def parse(line: str) -> ContentPlan:
    facts: list[Fact] = []
    additive: set[int] = set()

    def tree(node: _Node) -> Tree:
        kind, _, name = node.label.partition("_")
        if kind == "rst" and name in RELATIONS and len(node.children) > 1 and not node.words:
            return name, tuple(map(tree, node.children))
        if kind != "fact" or not name or node.words not in ([], ["compare_additive"]):
            known = f"a fact, or one of {', '.join(RELATIONS)} over two parts or more"
            raise InputError(f"{excerpt(' '.join([node.label, *node.words]))} is unknown; expected {known}")
        subject, value = _arguments(node)
        additive.update([len(facts)] if node.words else [])
        facts.append(Fact(subject, name, value))
        return len(facts) - 1

    nodes = _nodes(line)
    has_root = [(node.label, node.words) for node in nodes] == [("content_plan", [])]
    nodes = nodes[0].children if has_root else nodes
    trees = tuple(tree(node) for node in nodes if node.label != "optional_type")
    if not 0 < len(facts) <= MAX_FACTS:
        raise InputError(f"a plan needs from 1 to {MAX_FACTS} facts, and this has {len(facts):,}")
    types = dict(_arguments(node) for node in nodes if node.label == "optional_type")
    return ContentPlan(trees, tuple(facts), frozenset(additive), types, has_root or len(trees) < len(facts))


def leaves(tree: Tree) -> list[int]:
    return [tree] if isinstance(tree, int) else [fact for child in tree[1] for fact in leaves(child)]


def relations(tree: Tree) -> Iterator[tuple[str, tuple[Tree, ...]]]:
    if not isinstance(tree, int):
        yield tree
        yield from (inner for child in tree[1] for inner in relations(child))


def flattened(plan: ContentPlan) -> ContentPlan:
    """RST -> FACT"""
    return plan._replace(trees=tuple(fact for tree in plan.trees for fact in leaves(tree)), is_rst=False)


def bracketed(plan: ContentPlan) -> str:
    def leaf(label: str, subject: str, value: str) -> str:
        return f"[__{label} [__arg1 {subject} ] [__arg2 {value} ] ]"

    def spelt(tree: Tree) -> str:
        if not isinstance(tree, int):
            return f"[__rst_{tree[0]} {' '.join(map(spelt, tree[1]))} ]"
        subject, predicate, value = plan.facts[tree]
        return leaf(f"fact_{predicate}" + " compare_additive" * (tree in plan.additive), subject, value)

    inner = " ".join([*map(spelt, plan.trees), *(leaf("optional_type", *pair) for pair in plan.types.items())])
    return f"[__content_plan {inner} ]" if plan.is_rst else inner + " ]" * bool(plan.types)


def is_placeholder(value: str) -> bool:
    return bool(_PLACEHOLDER.fullmatch(value))


def spelling(value: str) -> str:
    """
    >>> [spelling(value) for value in ("historical_period0", "entity0_creation_time", "white_lekythos")]
    ['historical-period0', 'begin-entity0-creation-time-end', 'white lekythos']
    """
    if placeholder := _PLACEHOLDER.fullmatch(value):
        return f"begin-{value}-end".replace("_", "-") if placeholder[1] else value.replace("_", "-")
    return _NOUNS.get(value, value.replace("_", " "))


def source_of(line: str, source_id: str = "1", text: str = "", number: int | None = None) -> Source:
    plan = parse(line)
    types = {**plan.types, **{fact.subject: fact.object for fact in plan.facts if fact.relation == "type"}}
    entities = {end: spelling(end) for fact in plan.facts for end in fact[::2]}
    for exhibit in entities.keys() & {THIS, *OTHERS}:
        noun = entities[exhibit] = spelling(types.get(exhibit, "exhibit"))
        if exhibit == OTHERS[1] and not is_plural(noun):
            entities[exhibit] += "es" if noun.endswith(("s", "x", "ch", "sh")) else "s"
    used = {name for tree in plan.trees for name, _ in relations(tree)}
    entities |= {name: word for name, word in CONNECTIVES.items() if name in used}
    texts = tuple(filter(None, [" ".join(re.sub(r"\[/?text\]", "", text).split())]))
    return Source(source_id, entities, plan.facts, references=texts, system="rst", content=bracketed(plan), line=number)


def is_plural(noun: str) -> bool:
    return bool(re.search(r"[^aosui]s$", noun))


def _texts(file: Input) -> list[str]:
    """The corpus keeps them in a file beside the plans, line for line."""
    if file.suffix != ".mr" or not (beside := Path(file.name).with_suffix(".ar")).is_file():
        return []
    texts = Input(str(beside), file.options, file.tell).text.rstrip("\n").split("\n")
    if len(texts) != len(file.text.rstrip("\n").split("\n")):
        raise InputError(f"{beside.name} has {len(texts):,} lines, which is not one for each plan")
    return texts


def read(file: Input) -> Items:
    """A plan a line; an indented line, or one that opens with `]`, goes on with a plan that is still open."""
    texts = _texts(file)
    plans: list[tuple[int, str]] = []
    depth = 0
    for number, line in file.lines():
        if depth > 0 and line.startswith((" ", "\t", "]")):
            plans[-1] = plans[-1][0], f"{plans[-1][1]} {line.lstrip()}"
            depth += line.count("[") - line.count("]")
        elif line.strip() and not line.startswith("#"):
            plans.append((number, line.strip()))
            depth = line.count("[") - line.count("]")
    for place, (number, line) in enumerate(plans, 1):
        cells = [cell.strip().strip('"') for cell in re.split(r"(?<=[\]\"])\s*\t|\t(?=\"?\[__content)", line)]
        plan = " ".join(cell for cell in cells if re.match(r"\[\s*__|\]", cell)) or line
        text = next((cell.partition("\t")[0] for cell in cells if cell and cell not in plan), "")
        try:
            yield source_of(plan, str(place), texts[number - 1] if texts else text, number)
        except InputError as error:
            yield InputError(error.cause, line=number)
