import json
import random
from dataclasses import replace

import pytest
from conftest import call, failures
from journeys import exploring

import nlgtui
from nlgtui.core.folders import shipped
from nlgtui.core.system import Settings
from nlgtui.pipeline import Pipeline
from nlgtui.systems.phvm.alignment import NEXT, align
from nlgtui.systems.phvm.lore import Lore

PHVM, SAMPLES = Settings(system="phvm"), shipped("samples") / "phvm"


@pytest.mark.parametrize(
    ("name", "model"),
    [("restaurants.txt", "phvm-restaurants"), ("recipes.jsonl", "phvm-recipes"), ("clothes.jsonl", "phvm-adverts")],
)
def test_five_texts_differ_cover_every_value_and_follow_the_seed(name, model):
    source = next(nlgtui.read(SAMPLES / name))
    pairs = nlgtui.generate(source, 5, PHVM)
    texts, system = [pair.text for pair in pairs], Pipeline(PHVM).system("phvm")
    assert len(set(texts)) == 5 and {pair.model for pair in pairs} == {model}
    assert [pair.text for pair in nlgtui.generate(source, 5, PHVM)] == texts
    assert [pair.text for pair in nlgtui.generate(source, 5, replace(PHVM, seed=1))] != texts
    for pair in pairs:
        assert sorted(fact for group in pair.plan.sentences for fact in group) == list(range(len(source.facts)))
        audit = system.audit(source, pair.text)
        assert (audit.omissions, audit.hallucinations) == (0, 0) and "UNK" not in pair.text


def test_unseen_values_survive_and_a_no_is_denied(save):
    path = save("a.txt", "name[Zum Łoś], food[Uzbek], near[the Ærø ferry], familyFriendly[no], wifi speed[90 Mb]")
    for pair in nlgtui.generate(path, 8, PHVM):
        assert all(value in pair.text for value in ("Zum Łoś", "Uzbek", "Ærø ferry", "90 Mb"))
        before = pair.text.lower().partition("family friendly")[0].split()[-2:]
        assert {"not", "no", "isn't", "doesn't"} & set(before), pair.text


def test_the_audit_finds_what_is_missing_and_invented():
    source = next(nlgtui.read(SAMPLES / "restaurants.txt"))
    text = "The Brass Kettle is a family friendly Italian pub by the riverside, with moderate prices."
    assert Pipeline(PHVM).system("phvm").audit(source, text)[2:5] == (2, 0, 1)


def test_gold_groups_come_from_the_sentences(save):
    [source] = nlgtui.read(save("a.txt", "name[Inn], price[high], rating[high], area[quay]"))
    items = Lore(["price", "rating", "area"]).items(source)
    words, groups = align("Inn has a high rating. Do come! By the quay, its price is high", items)
    assert groups == [[0, 2], [], [3, 1]] and words.count(NEXT) == 7


def test_it_runs_only_when_named_and_says_what_it_is(save):
    assert nlgtui.plans(SAMPLES / "recipes.jsonl")[0].system == "graph"
    assert "more than the data holds" in call("plans", SAMPLES / "recipes.jsonl", "--system", "phvm").stderr
    with pytest.raises(nlgtui.InputError, match=r"a.csv:2: no phvm model knows"):
        nlgtui.plans(save("a.csv", "name,wingspan\nKite,2 m\n"), settings=PHVM)


def test_it_learns_a_table_of_ones_own(save, tmp_path):
    rng = random.Random(0)
    rows = [(f"Lamp {n}", rng.choice(["oak", "tin", "glass"]), rng.choice(["red", "blue"])) for n in range(150)]
    table = "".join(f"{name},{base},{hue},{name} stands on {base}. It glows {hue}.\n" for name, base, hue in rows)
    data = save("lamps.csv", f"name,base,glow,text\n{table}")
    assert call("train", data, "--system", "phvm", "-o", tmp_path / "lamps", "--epochs", 25).exit_code == 0
    [pair] = nlgtui.generate(
        save("new.csv", "name,base,glow\nLuna,slate,amber\n"), settings=Settings(model=tmp_path / "lamps")
    )
    assert pair.text == "Luna stands on slate. It glows amber."


def test_a_bad_item_of_a_corpus_has_its_line(save):
    lines = [{"content": "类型#裙"}, {"content": "类型#裙*颜色"}, {"title": "x"}]
    found = failures(save("a.jsonl", "\n".join(map(json.dumps, lines))))
    assert [line for line, _ in found] == [2, 3] and "颜色" in found[0][1]


async def test_groups_are_redrawn_and_edited_in_the_explorer():
    async with exploring(SAMPLES / "restaurants.txt", settings=PHVM) as user:
        assert "more than the data holds" in user.screen and "P(plan) = " in user.screen
        first = [pair.key for pair in user.bench.listing.rows.values()]
        await user.press("S")
        assert set(first).isdisjoint(pair.key for pair in user.bench.listing.rows.values())
        count = len(user.bench.current.plan.sentences)
        await user.press("right", "x")
        assert len(user.bench.current.plan.sentences) == len(user.bench.current.realization.spans) == count + 1
