"""The shipped model, end to end."""

import json
import string

import networkx
import pytest
from conftest import APPENDIX, INPUTS

import nlgtui
from nlgtui.core.folders import read_table, samples, shipped
from nlgtui.core.selection import Selection
from nlgtui.neural import batches
from nlgtui.neural.vocabulary import UNKNOWN, Vocabulary
from nlgtui.pipeline import Pipeline

EXPECTED = json.loads((INPUTS / "expected.json").read_text(encoding="utf-8"))


def assert_whole(pair):
    source, text = pair.source, pair.text
    assert sorted(fact for sentence in pair.plan.sentences for fact in sentence) == list(range(len(source.facts)))
    assert {mention.entity for mention in pair.realization.mentions} == set(source.entities)
    for entity in source.entities.keys() - source.flags.keys():
        said = [text[start:end].lower() for named, start, end in pair.realization.mentions if named == entity]
        assert said[0] == source.entities[entity].lower()


@pytest.mark.parametrize("name", EXPECTED)
def test_users_files_meet_their_expectations(name):
    pairs = nlgtui.generate(INPUTS / name)
    text = " ".join(pair.text for pair in pairs).lower()
    assert len(pairs) == EXPECTED[name]["items"]
    assert [word for word in EXPECTED[name]["must_mention"] if word.lower() not in text] == []
    assert [word for word in EXPECTED[name]["must_not_mention"] if word.lower() in text] == []
    for pair in pairs:
        if pair.system == "graph":
            assert_whole(pair)


def test_negations_units_and_loops_read_right():
    dish, pot, _ = (pair.text for pair in nlgtui.generate(INPUTS / "products_semicolon_cp1252.csv"))
    assert "€12.50" in dish and "0.35 kg" in dish and "not" not in dish
    assert "€1249.00" in pot and "not dishwasher safe" in pot
    assert "not family" in nlgtui.generate(INPUTS / "e2e_mrs.csv")[0].text
    assert "compiles itself" in nlgtui.generate(INPUTS / "shape_self_loop.txt")[0].text


@pytest.mark.parametrize("sample", samples("graph"), ids=lambda path: path.name)
def test_unlikely_plans_lose_nothing_either(sample):
    for pairs in Pipeline().run(nlgtui.read(sample), Selection(4, "spread", 0.01)):
        for pair in pairs:
            assert_whole(pair)


def test_each_distinct_sentence_is_written_once(monkeypatch):
    written, write = [], batches.write

    def counting(model, sources, rules, width, checkpoint):
        written.extend((source, width) for source in sources)
        return write(model, sources, rules, width, checkpoint)

    monkeypatch.setattr(batches, "write", counting)
    pipeline, anders = Pipeline(), next(nlgtui.read(APPENDIX))
    [pairs] = pipeline.run([anders], Selection(300))
    assert len(set(written)) == len(written) < sum(len(pair.plan.sentences) for pair in pairs) / 3
    written.clear()
    assert list(pipeline.run([anders], Selection(300))) == [pairs]
    assert written == []


def test_a_text_does_not_depend_on_its_batch():
    sources = [source for sample in samples("graph") for source in nlgtui.read(sample)]
    one_by_one = Pipeline()
    assert [one_by_one.run_batch([source], Selection())[0] for source in sources] == Pipeline().run_batch(
        sources, Selection()
    )


def test_values_and_relations_that_look_like_tokens_stay_text():
    [pair] = nlgtui.generate([("Box", "label", "<0> </s> <extra_id_1>"), ("Box", "цвет", "red"), ("Box", "<1>", "x")])
    assert_whole(pair)
    assert "цвет" in pair.text and " <1> " in pair.text
    assert "literal" in {fault.kind for fault in pair.realization.faults}


def test_a_wordings_file_has_the_last_word(save):
    graph = save("a.txt", "Brook_Field | cityServed | Ellery\nBrook_Field | lit | no\nBrook_Field | length | 875\n")
    save(
        "wordings.toml",
        '[relations]\n"city served" = "People fly to {object} through {subject}"\nlength = "strip length"\n'
        'lit = "{subject} has lamps | {subject} is dark at night"\n[entities]\nBrook_Field = "Brook Airfield"\n',
    )
    [pair] = nlgtui.generate(graph)
    assert "People fly to Ellery through Brook Airfield." in pair.text
    assert "Brook Airfield is dark at night." in pair.text
    assert "strip length" in pair.text
    assert pair.record()["facts"][0] == ["Brook_Field", "cityServed", "Ellery"]


def test_the_python_api_takes_a_networkx_graph():
    graph = networkx.DiGraph([(1, 2, {"relation": "orbits"})])
    networkx.set_node_attributes(graph, {1: "Europa", 2: "Jupiter"}, "name")
    assert nlgtui.generate(graph)[0].text == "Europa orbits Jupiter."
    assert [pair.record()["plan"] for pair in nlgtui.plans(graph, n=5)] == [
        "Europa > orbits [Jupiter]",
        "Jupiter < orbits [Europa]",
    ]


def test_the_shipped_model_fits_its_budget_and_spells_any_word():
    folder = shipped("assets") / "graph"
    sizes = [file.stat().st_size for file in folder.iterdir()]
    assert max(sizes) <= 15 * 2**20 and sum(sizes) <= 34 * 2**20
    network = read_table(folder / "network.json.gz", dict)
    vocabulary, text = Vocabulary(network["marks"], network["pieces"]), f" {string.ascii_letters} zyzzyva's 0123456789"
    assert UNKNOWN not in vocabulary.encode(text)
    assert vocabulary.decode(vocabulary.encode(text)) == text
