"""Simpler plans, for when no sentence obeys the rules."""

from nlgtui.core.words import relation_words
from nlgtui.readers.content_plans import CONNECTIVES, OTHERS, THIS, ContentPlan, Tree, leaves
from nlgtui.systems.rst.codec import slots_of


def _pairs(plan: ContentPlan, places: list[int]) -> list[Tree]:
    """A tree for each fact, but one for a fact of the other exhibit together with this one's."""
    own = {plan.facts[place].relation: place for place in places if plan.facts[place].subject == THIS}
    rivals = {
        own[fact.relation]: n for n in places if (fact := plan.facts[n]).subject in OTHERS and fact.relation in own
    }

    def compared(place: int) -> Tree:
        is_same = plan.facts[place].object == plan.facts[rivals[place]].object
        return "similarity" if is_same else "contrast", (rivals[place], place)

    return [compared(place) if place in rivals else place for place in places if place not in rivals.values()]


def simpler(plan: ContentPlan) -> list[Tree]:
    """Trees that say the same between them; none if it is one fact or one plain comparison."""
    places = [place for tree in plan.trees for place in leaves(tree)]
    tree = plan.trees[0]
    if plan.is_rst and not isinstance(tree, int) and tree[0] not in CONNECTIVES:
        return list(tree[1])
    found = _pairs(plan, places)
    return found if len(found) > 1 or not plan.is_rst else []


def literal(plan: ContentPlan) -> list[str]:
    slots, words = slots_of(plan), []
    for subject, relation, value in (plan.facts[place] for tree in plan.trees for place in leaves(tree)):
        owner = ["this"] if subject == THIS else ["the", "other"] * (subject in OTHERS)
        said = ["the", relation_words(relation), "of", *owner, slots[subject], "is"]
        words += [*(["this", "is", "a"] if (subject, relation) == (THIS, "type") else said), slots[value], ";"]
    return [*words[:-1], "."]
