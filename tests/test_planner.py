import math
from itertools import combinations, product

import pytest
from conftest import APPENDIX
from hypothesis import given
from hypothesis import strategies as st

import nlgtui
from nlgtui.core.plan import PlanFilter
from nlgtui.core.selection import Selection
from nlgtui.core.system import Settings
from nlgtui.core.views import unmarked
from nlgtui.readers.triples import source_from_triples
from nlgtui.systems.graph import exact
from nlgtui.systems.graph.experts import PAPER_EXPERTS
from nlgtui.systems.graph.learning import extended, learn
from nlgtui.systems.graph.sketch import sketch_of
from nlgtui.systems.graph.space import space_for
from nlgtui.systems.graph.statistics import Statistics, count_plans
from nlgtui.systems.graph.system import GraphSystem
from nlgtui.systems.graph.walks import Step, entity_ends, is_plan, shape_of

SYSTEM = GraphSystem(Settings())
RELATIONS = ["birthPlace", "country", "leader", "unheardOf"]


def graphs(smallest, largest, nodes="ABCDE"):
    triple = st.tuples(st.sampled_from(nodes), st.sampled_from(RELATIONS), st.sampled_from([*nodes, "yes"]))
    return st.lists(triple, min_size=smallest, max_size=largest, unique=True).map(lambda t: source_from_triples("1", t))


def star(size):
    return source_from_triples("1", [("Hub", f"relation {chr(97 + n % 26)}{n}", f"v{n}") for n in range(size)])


def all_walks(source, facts):
    """By recursion on trees, unlike the planner: visit a node, take any of its facts or go back up."""

    def visit(path, named, left):
        if not left:
            yield ()
            return
        for fact, forward in product(left, (True, False)):
            start, arrival = entity_ends(source, Step(fact, forward))
            if start == path[-1] and (forward or start != arrival):
                goes_on = arrival not in named and arrival not in source.flags
                for rest in visit([*path, arrival] if goes_on else path, named | {arrival}, left - {fact}):
                    yield (Step(fact, forward), *rest)
        if len(path) > 1:
            yield from visit(path[:-1], named, left)

    return [w for root in source.entities if root not in source.flags for w in visit([root], {root}, frozenset(facts))]


def all_plans(source, left):
    plans = [(walk,) for walk in all_walks(source, left)] if len(left) <= 7 else []
    for size in range(1, min(4, len(left) - 1) + 1):
        for first in combinations(sorted(left), size):
            if walks := all_walks(source, first):
                plans += [(walk, *rest) for rest in all_plans(source, left - set(first)) for walk in walks]
    return plans


def everything(space):
    return space.at(range(1, space.depth + 1))


def test_the_appendix_graphs_have_the_published_counts():
    assert [SYSTEM.space(source).count for source in nlgtui.read(APPENDIX)] == [912, 11_048, 171_024]


@given(graphs(1, 4))
def test_count_and_ranking_equal_brute_force(source):
    expected = all_plans(source, set(range(len(source.facts))))
    space = SYSTEM.space(source)
    ranked = everything(space)
    assert space.exact
    assert space.count == len(expected) == len(set(expected))
    assert {plan.structure for plan in ranked} == set(expected)
    assert [plan.score for plan in ranked] == sorted((SYSTEM.restore(source, w).score for w in expected), reverse=True)


def test_only_the_last_sentence_may_hold_five_facts():
    source = source_from_triples("1", [(a, "country", b) for a, b in zip("ABCDEF", "BCDEFG", strict=True)])
    assert SYSTEM.space(source).count == len(all_plans(source, set(range(6))))


@given(graphs(3, 6), st.integers(1, 40))
def test_a_short_list_is_a_prefix_of_a_long_one(source, length):
    def fresh(depth):
        space = space_for(Statistics(SYSTEM._statistics.counts, SYSTEM._statistics.weights), source, PlanFilter())
        return space.at(range(1, min(depth, space.depth) + 1))

    assert fresh(length) == fresh(200)[:length]


def test_searching_in_chunks_changes_nothing(monkeypatch):
    def top():
        statistics = Statistics(SYSTEM._statistics.counts, SYSTEM._statistics.weights)
        return space_for(statistics, star(5), PlanFilter()).at(range(1, 400))

    whole = top()
    monkeypatch.setattr(exact, "_CHUNK", 50)
    assert top() == whole


def fits(source, plan, only):
    def together(pair):
        return any(set(pair) <= set(sentence) for sentence in plan.sentences)

    return (
        only.first in (None, entity_ends(source, plan.structure[0][0])[0])
        and only.sentences in (None, len(plan.sentences))
        and all(map(together, only.together))
        and not any(map(together, only.apart))
    )


FILTERS = st.builds(
    PlanFilter,
    first=st.sampled_from([None, "A", "B"]),
    sentences=st.sampled_from([None, 1, 2, 3, 5]),
    together=st.sampled_from([(), ((0, 1),)]),
    apart=st.sampled_from([(), ((1, 2),)]),
)


@given(graphs(3, 4), FILTERS)
def test_a_filter_in_the_search_equals_one_after_it(source, only):
    expected = [plan.structure for plan in everything(SYSTEM.space(source)) if fits(source, plan, only)]
    space = SYSTEM.space(source, only)
    assert space.count == len(expected)
    assert [plan.structure for plan in everything(space)] == expected


@given(graphs(9, 20, "ABCDEFGHIJ"), FILTERS)
def test_large_graphs_keep_every_fact_in_order_of_score(source, only):
    assert SYSTEM.space(source).depth > 0
    for limits in (PlanFilter(), only):
        space = SYSTEM.space(source, limits)
        plans = space.at(range(1, min(space.depth, 12) + 1))
        assert (space.exact, space.count) == (False, None)
        assert all(is_plan(shape_of(source), plan.structure) and fits(source, plan, limits) for plan in plans)
        assert len({plan.structure for plan in plans}) == len(plans)
        assert [plan.score for plan in plans] == sorted((plan.score for plan in plans), reverse=True)


@pytest.mark.parametrize(
    "triples",
    [
        [("A", f"r{n}", f"v{n}") for n in range(8)],
        [("A", f"r{n}", "B") for n in range(8)],
        [("A", f"r{n}", "A") for n in range(8)],
        [(f"s{n}", "r", f"v{n}") for n in range(8)],
    ],
    ids=["star", "parallel", "loops", "disconnected"],
)
def test_eight_facts_of_any_shape_are_ranked_exactly(triples):
    source = source_from_triples("1", triples)
    space = SYSTEM.space(source)
    assert space.exact
    assert space.count >= math.factorial(8)
    assert is_plan(shape_of(source), space.at([1])[0].structure)


@given(graphs(2, 6), st.data())
def test_edits_stay_in_the_space_and_scores_add_up(source, data):
    space = SYSTEM.space(source)
    [plan] = space.at([data.draw(st.integers(1, min(space.depth, 500)))])
    edits = SYSTEM.edits(source, plan, data.draw(st.integers(0, len(source.facts) - 1)))
    assert edits
    for edited in edits.values():
        assert edited.structure != plan.structure
        assert SYSTEM.restore(source, edited.structure) == edited
        assert edited.score == sum(edited.terms.values()) <= space.at([1])[0].score
        assert max(edited.terms.values()) <= 0


def test_each_edit_does_what_it_says():
    source = source_from_triples("1", [("A", "p", "B"), ("A", "q", "C"), ("C", "r", "D")])
    plan = SYSTEM.restore(source, [[[0, True], [1, True]], [[2, True]]])
    assert unmarked(SYSTEM.notation(source, plan)) == "A > p [B] > q [C] | C > r [D]"
    assert {name: unmarked(SYSTEM.notation(source, p)) for name, p in SYSTEM.edits(source, plan, 1).items()} == {
        "earlier": "A > q [C] > p [B] | C > r [D]",
        "later": "A > p [B] | C < q [A] > r [D]",
        "split": "A > p [B] | A > q [C] | C > r [D]",
        "merge": "A > p [B] > q [C > r [D]]",
        "flip": "C < q [A > p [B]] | C > r [D]",
        "root": "C < q [A > p [B]] | C > r [D]",
    }


def test_spread_gives_the_ranks_of_the_appendix_figures():
    anders, _, aldrin = (SYSTEM.space(source) for source in nlgtui.read(APPENDIX))
    assert Selection(25, "spread").ranks(anders) == [*range(1, 876, 38), 912]
    assert Selection(25, "spread", 0.1).ranks(aldrin)[:24] == list(range(1, 16_401, 713))


@given(st.integers(1, 120), st.sampled_from(["top", "spread", "sample"]), st.sampled_from([0.001, 0.1, 1.0]))
def test_a_selection_is_distinct_ranks_within_its_share(count, way, within):
    ranks = list(Selection(count, way, within).ranks(SYSTEM.space(next(nlgtui.read(APPENDIX)))))
    assert ranks == sorted(set(ranks))
    assert len(ranks) == min(count, math.ceil(912 * within))
    assert 1 <= ranks[0] <= ranks[-1] <= math.ceil(912 * within)


def test_the_papers_experts_are_counted_from_gold_plans():
    gold = ((Step(0, True), Step(1, False)),)
    source = source_from_triples("1", [("A", "p", "B"), ("C", "q", "A")])
    statistics = Statistics(count_plans([(sketch_of(source), gold)] * 200), dict.fromkeys(PAPER_EXPERTS, 1.0))
    [best] = space_for(statistics, source, PlanFilter()).at([1])
    assert best.structure == gold
    assert list(best.terms) == list(PAPER_EXPERTS)
    assert best.score > math.log(0.9)


def test_learning_finds_the_order_that_gold_plans_keep():
    def example(number):
        source = source_from_triples("1", [(f"S{number}", "late", "x"), (f"S{number}", "early", "y")])
        return nlgtui.core.source.Source(
            **vars(source) | {"gold_plans": (((f"S{number}", (1,)), (f"S{number}", (0,))),)}
        )

    [best] = space_for(learn(map(example, range(40))), example(99), PlanFilter()).at([1])
    assert best.sentences == ((1,), (0,))


def test_texts_without_gold_plans_teach_a_trained_planner_their_order():
    def example(number, text=""):
        triples = [(f"Mill {number}", "zeal", "Kent"), (f"Mill {number}", "yarn", "Wend")]
        return source_from_triples("1", triples, [text.format(number)])

    for text, expected in (("Mill {} has Wend and Kent.", (1, 0)), ("Mill {} has Kent. It has Wend.", (0, 1))):
        statistics = extended(SYSTEM._statistics, [example(number, text) for number in range(300)])
        [best] = space_for(statistics, example(0), PlanFilter()).at([1])
        assert sum(best.sentences, ()) == expected
