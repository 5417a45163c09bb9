import json
import random

import pytest
from conftest import INPUTS, failures
from delphin.codecs import eds, edsjson
from hypothesis import given, settings
from hypothesis import strategies as st

import nlgtui
from nlgtui.core.folders import shipped
from nlgtui.core.source import Source
from nlgtui.core.views import unmarked
from nlgtui.pipeline import Pipeline
from nlgtui.render.painter import tree_lines
from nlgtui.systems.eds.alignment import align
from nlgtui.systems.eds.automaton import evaluate
from nlgtui.systems.eds.graph import graph_of
from nlgtui.systems.eds.induction import induce, word_order
from nlgtui.systems.eds.templates import Rulebook, step_of, variables_of

SAMPLES, SYSTEM = shipped("samples") / "eds", Pipeline().system("eds")
JOHN = (SAMPLES / "john.eds").read_text(encoding="utf-8")


def outline(pair):
    return [unmarked(label) for _, label in tree_lines(SYSTEM.outline(pair.source, pair.plan))]


def test_the_slides_rules_give_the_slides_program():
    [pair] = nlgtui.generate(SAMPLES / "john.eds", 5)
    assert set(outline(pair)[-4:]) == {"S = x21 + want + x11", "x11 = to + go", "x41 = ε", "x21 = x41 + John"}
    assert (unmarked(pair.notation), pair.text) == ("John want to go", "John wants to go.")
    assert "→ARG1 e3 Empty(0,e) named(John) ↑" in outline(pair)


def test_the_learnt_rules_say_it_too(save):
    [pair] = nlgtui.generate(save("john.eds", JOHN))
    assert pair.text == "John wants to go." and outline(pair)[0] == "_want_v_1 · induced"


def test_rules_may_choose_another_tree_and_are_weighed(save):
    rules = """{} proper_q -> {}
    {} _want_v_1 -> {ARG2:VP(2,u)} : S = VP(1,u) + L + VP(2,u)
    {VP(2,u)} _go_v_1 -> {NP(1,u)} : VP(1,u) = NP(1,u); VP(2,u) = to + L @ 0.2
    {VP(2,u)} _go_v_1 -> {NP(1,u)} : VP(1,u) = NP(1,u); VP(2,u) = "very much" + to + L @ 0.8
    {NP(1,u)} named -> {} : NP(1,u) = L"""
    options = nlgtui.ReadOptions(rules=save("own.txt", rules))
    pairs = nlgtui.plans(nlgtui.read(save("a.eds", JOHN), options), 5)
    assert [unmarked(pair.notation) for pair in pairs] == ["John want very much to go", "John want to go"]
    with pytest.raises(nlgtui.InputError, match="none fits the node _swim_v_1"):
        nlgtui.plans(nlgtui.read(save("a.eds", JOHN.replace("_go_", "_swim_")), options))


@pytest.mark.parametrize(
    ("rule", "cause"),
    [("named -> {}", "expected"), ("{NP(1,u)} a -> {}", "must set"), ("{} a -> {} : S = NP(1,u)", "no variable")],
)
def test_a_bad_rule_has_its_file_and_line(save, rule, cause):
    save("a.rules", f"# mine\n{rule}\n")
    with pytest.raises(nlgtui.InputError, match=rf"a\.rules:2: .*{cause}"):
        list(nlgtui.read(save("a.eds", JOHN)))


def test_negation_and_tense_survive():
    boats, question = (pair.text for pair in nlgtui.generate(SAMPLES / "harbour.eds"))
    assert boats.replace("n't", " not") == "The old boats did not leave Tromsø on Monday."
    assert question == "Can we rent a small kayak?"


def test_order_ids_spans_and_notation_make_no_difference(save):
    graphs = eds.loads((INPUTS / "eds_two_graphs.eds").read_text(encoding="utf-8"))
    plain = [pair.text for pair in nlgtui.generate(INPUTS / "eds_two_graphs.eds", 4)]
    for graph in graphs:
        random.Random(0).shuffle(graph.nodes)
        names = {node.id: f"n{place}" for place, node in enumerate(graph.nodes)}
        graph.top = names[graph.top]
        for node in graph.nodes:
            node.id, node.edges = names[node.id], {role: names[end] for role, end in node.edges.items()}
    lines = "\n".join(json.dumps({"text": "Wrong.", "eds": eds.encode(graph)}) for graph in graphs)
    for name, text in {
        "a.txt": eds.dumps(graphs, lnk=False),
        "a.json": edsjson.dumps(graphs, indent=2),
        "a.jsonl": lines,
    }.items():
        assert [pair.text for pair in nlgtui.generate(save(name, text), 4)] == plain


def test_mrs_is_converted(save):
    mrs = """[ TOP: h0 INDEX: e2 [ e SF: prop TENSE: past MOOD: indicative PROG: - PERF: - ]
      RELS: < [ _the_q LBL: h4 ARG0: x3 [ x PERS: 3 NUM: pl ] RSTR: h5 BODY: h6 ]
              [ _seal_n_1 LBL: h7 ARG0: x3 ] [ _bark_v_1 LBL: h1 ARG0: e2 ARG1: x3 ] >
      HCONS: < h0 qeq h1 h5 qeq h7 > ]"""
    assert nlgtui.generate(save("a.txt", mrs))[0].text == "The seals barked."


@st.composite
def graphs(draw):
    count = draw(st.integers(1, 12))
    roles = st.sampled_from(["ARG1", "ARG2", "BV", "ODD"])
    edges = [draw(st.dictionaries(roles, st.integers(0, n - 1), max_size=3)) if n else {} for n in range(count)]
    nodes = (
        f"n{n}:_word{n}_{draw(st.sampled_from('nvap'))}_1[{', '.join(f'{r} n{e}' for r, e in own.items())}]"
        for n, own in enumerate(edges)
    )
    return f"{{n{draw(st.integers(0, count - 1))}: {' '.join(nodes)}}}", count


@settings(max_examples=30)
@given(graphs())
def test_every_graph_has_runs_that_say_each_lemma_once(made):
    text, count = made
    source = Source("1", {f"n{n}": "" for n in range(count)}, system="eds", content=text)
    pairs = nlgtui.generate(source, 3)
    assert [pair.plan.score for pair in pairs] == pytest.approx(
        sorted((pair.plan.score for pair in pairs), reverse=True)
    )
    for pair in pairs:
        assert sorted(mention.entity for mention in pair.realization.mentions) == sorted(source.entities)
        assert SYSTEM.restore(source, json.loads(json.dumps(pair.plan.structure))).score == pair.plan.score


def test_induction_parts_a_subtree_around_its_parent(save):
    graph = "{e2: x3:pron<0:2>[] e2:_can_v_modal<3:6>[ARG1 e4] e4:_swim_v_1<7:11>[ARG1 x3]}"
    [source] = nlgtui.read(save("a.jsonl", json.dumps({"text": "We can swim.", "eds": graph})))
    assert "<" not in source.content
    graph = graph_of(source.content)
    aligned = align(graph, "We can swim.", source.annotation)
    templates, labels = induce(graph, aligned, word_order(aligned, [True] * 3, graph))
    steps = tuple(step_of(graph, node, t, [(label, label) for label in labels]) for node, t in enumerate(templates))
    assert list(map(variables_of, templates)) == [1, 2, 1]
    assert [graph.nodes[node].id for node in evaluate(steps)] == ["x3", "e2", "e4"]


def test_rules_are_extended_by_deleting_and_copying():
    book, head = Rulebook({"_n top BV:r:DET ARG1:r:AP L": 3}), ("_n", "top")
    rules = ["BV:r:DET ARG1:r:AP L", "BV:r:DET L", "BV:r:DET ARG1:r:AP ARG1:r:AP L", "L BV:r:DET"]
    assert [book.kind((*head, *rule.split())) for rule in rules] == ["induced", "extended", "extended", "dynamic"]
    assert book.log_probability((*head, *rules[0].split())) > book.log_probability((*head, *rules[3].split()))


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ("{a: a:_x_v[ARG1 b] b:_y_v[ARG1 a]}", "cycle"),
        ("{a: a:_x_v[ARG1 c]}", "“c”"),
        ("{a: a:_x_v[ARG1]}", "malformed"),
        ("{a: a:_x_v[]", "lacks 1"),
        ("{a: a:x[] a:y[]}", "two nodes"),
    ],
)
def test_a_bad_graph_has_its_line(save, bad, cause):
    [(line, found)] = failures(save("a.eds", f"{{a: a:_go_v[]}}\n\n{bad}\n\n{{a: a:_go_v[]}}\n"))
    assert line == 3 and cause in found
