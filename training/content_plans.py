"""Draws unlabelled content plans from the grammar of a corpus's plans, for self-training.

    python training/content_plans.py TRAIN.mr COUNT KEPT_OUT.mr... > pool.mr

Each node's children are drawn as they stood under a like node. A comparison or an aside is drawn whole, as its facts
must agree. No plan that a kept-out file has, in RST or in FACT and whatever its exhibits are called, is written.
"""

import random
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator

import nlgtui
from nlgtui.readers.content_plans import OTHERS, THIS, ContentPlan, Tree, bracketed, flattened, leaves, parse, relations
from nlgtui.systems.rst.codec import slots_of


def shape(plan: ContentPlan) -> tuple:
    """All that the model sees of the plan's FACT form."""
    slots = slots_of(plan)
    facts = ((plan.facts[place], place in plan.additive) for place in flattened(plan).trees)
    return tuple(
        (fact.subject if fact.subject in OTHERS else slots[fact.subject], fact.relation, slots[fact.object], flag)
        for fact, flag in facts
    )


class Grammar:
    def __init__(self, plans: Iterable[ContentPlan]) -> None:
        self.expansions: dict[tuple, list] = defaultdict(list)
        self.sequels: dict[tuple | None, list] = defaultdict(list)
        self.types: dict[str, list[str]] = defaultdict(list)
        for plan in plans:
            symbols = [self._learn(plan, tree, "") for tree in plan.trees]
            for before, symbol in zip([None, *symbols], [*symbols, None], strict=True):
                self.sequels[before].append(symbol)
            for exhibit, noun in [*plan.types.items(), *(f[::2] for f in plan.facts if f.relation == "type")]:
                self.types[exhibit].append(noun)

    def _learn(self, plan: ContentPlan, tree: Tree, parent: str) -> tuple:
        facts = [plan.facts[place] for place in leaves(tree)]
        label = "fact" if isinstance(tree, int) else tree[0]
        symbol = parent, label, any(fact.relation == "type" for fact in facts), facts[0].subject == THIS
        is_open = label == "joint" or (label == "elaboration" and {fact.subject for fact in facts[:2]} == {THIS})
        self.expansions[symbol].append([self._learn(plan, c, label) for c in tree[1]] if is_open else (plan, tree))
        return symbol

    def draw(self, rng: random.Random) -> ContentPlan:
        facts, additive = [], set()

        def copied(plan: ContentPlan, tree: Tree) -> Tree:
            if not isinstance(tree, int):
                return tree[0], tuple(copied(plan, child) for child in tree[1])
            additive.update([len(facts)] if tree in plan.additive else [])
            facts.append(plan.facts[tree])
            return len(facts) - 1

        def grown(symbol: tuple) -> Tree:
            drawn = rng.choice(self.expansions[symbol])
            return (symbol[1], tuple(map(grown, drawn))) if isinstance(drawn, list) else copied(*drawn)

        trees, symbol = [], rng.choice(self.sequels[None])
        while symbol and len(trees) < 7:
            trees += [grown(symbol)] if rng.random() < 0.8 else []
            symbol = rng.choice(self.sequels[symbol])
        exhibits = {f.subject for f in facts if f.subject in self.types} - {
            f.subject for f in facts if f.relation == "type"
        }
        types = {exhibit: rng.choice(self.types[exhibit]) for exhibit in sorted(exhibits)}
        return ContentPlan(tuple(trees), tuple(facts), frozenset(additive), types, True)


def is_sound(plan: ContentPlan) -> bool:
    """No fact or comparison twice, the type first, and nothing said of a value before it is named."""
    named = {THIS, *OTHERS}
    for place, (subject, relation, value) in enumerate(plan.facts):
        if subject not in named or (relation == "type" and place):
            return False
        named.add(value)
    comparisons = [name for tree in plan.trees for name, _ in relations(tree) if name in ("similarity", "contrast")]
    return 0 < len(plan.facts) == len({fact[:2] for fact in plan.facts}) and len(comparisons) < 2


def pool(train: str, count: int, kept_out: Iterable[str]) -> Iterator[ContentPlan]:
    plans = [parse(source.content) for source in nlgtui.read(train)]
    grammar, rng = Grammar(plans), random.Random(0)
    taken = {shape(parse(source.content)) for file in kept_out for source in nlgtui.read(file)} | set(map(shape, plans))
    while count:
        if is_sound(plan := grammar.draw(rng)) and shape(plan) not in taken:
            taken.add(shape(plan))
            count -= 1
            yield plan


if __name__ == "__main__":
    for drawn in pool(sys.argv[1], int(sys.argv[2]), sys.argv[3:]):
        print(bracketed(drawn))
