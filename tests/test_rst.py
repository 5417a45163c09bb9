import json
import re

import pytest
from conftest import call, failures
from hypothesis import given, settings
from hypothesis import strategies as st
from journeys import exploring

import nlgtui
from nlgtui.core.folders import samples
from nlgtui.readers.builder import Thing, build_source
from nlgtui.readers.comparisons import compared
from nlgtui.readers.content_plans import bracketed, flattened, parse, source_of

[SAMPLE] = samples("rst")


def fact(name, subject, value):
    return f"[__fact_{name} [__arg1 {subject} ] [__arg2 {value} ] ]"


THEIRS, OURS = (
    fact("creation_period", "entityplural", "historical_period0"),
    fact("creation_period", "entity0", "historical_period1"),
)
TYPE = "[__optional_type [__arg1 entity0 ] [__arg2 coin ] ]"
PLAN = f"[__content_plan [__rst_contrast {THEIRS} {OURS} ] {fact('exhibit_depicts', 'entity0', 'entity0_exhibit_depicts')} {TYPE} ]"


def test_rst_converts_to_fact_and_both_read_back(save):
    flat = bracketed(flattened(parse(PLAN)))
    assert bracketed(parse(PLAN)) == PLAN and "rst" not in flat and flat.count("]") == flat.count("[") + 1
    save("a.ar", "[text] one . [/text]\n[text] two . [/text]\n")
    rst, facts = nlgtui.read(save("a.mr", f"{PLAN}\n{flat}\n"))
    assert rst.facts == facts.facts and (rst.references, facts.references) == (("one .",), ("two .",))
    for pair in nlgtui.generate([rst, facts]):
        assert "unlike the exhibits" in pair.text and pair.text.count("begin-entity0-exhibit-depicts-end") == 1


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (PLAN[:-2], "never closes"),
        (f"{PLAN} ]", "never opened"),
        (PLAN.replace("contrast", "concession"), "rst_concession"),
        (PLAN.replace("[__arg2 coin ] ", ""), "needs [__arg1"),
        ("[__rst_joint " * 100, "nested"),
    ],
)
def test_a_bad_plan_has_its_line(save, bad, cause):
    [(line, found)] = failures(save("a.txt", f"{PLAN}\n{bad}\n{PLAN}\n"))
    assert line == 2 and cause in found


def test_an_unknown_fact_is_refused_not_guessed(save):
    with pytest.raises(nlgtui.InputError, match=r"a.txt:1: the model cannot say the fact stolen_by"):
        nlgtui.generate(save("a.txt", PLAN.replace("fact_exhibit_depicts", "fact_stolen_by")))


def test_every_order_says_each_value_once_with_its_connective():
    pairs = nlgtui.generate(next(nlgtui.read(SAMPLE)), 12)
    assert len({pair.text for pair in pairs}) == 12
    for pair in pairs:
        values = ("red clay", "Bronze Age", "Iron Age", "Naxos", "harbour museum", "two dolphins", "Unlike the bowl")
        assert [pair.text.count(value) for value in values] == [1] * 7 and "which was" in pair.text
        assert pair.text.startswith("This is a jug") and not pair.realization.faults


def test_a_wordings_file_fills_the_placeholders(save):
    names = save(
        "names.toml", '[entities]\nhistorical_period1 = "the Tang dynasty"\nentity0_exhibit_depicts = "a crane"'
    )
    [pair] = nlgtui.generate(nlgtui.read(save("a.txt", PLAN), nlgtui.ReadOptions(wordings=names)))
    assert "during the Tang dynasty." in pair.text and pair.text.endswith("a crane.")


def test_evaluate_counts_the_appendixs_errors(save):
    good = nlgtui.generate(source_of(PLAN))[0].text
    texts = [good.replace("unlike", "like"), good.replace("historical-period1", "museum0"), f"{good} {good}", good]
    arguments = save("a.tsv", f"{PLAN}\t{good}\n" * 4), "--texts", save("b.txt", "\n".join(texts)), "--format", "json"
    measures = json.loads(call("evaluate", *arguments).stdout)["measures"]
    for name in ("like for unlike", "connective errors", "omissions", "hallucinations", "repetitions"):
        assert measures[name]["values"] == [0, 1] and measures[name]["p_values"] == [None, 1.0]


async def test_the_explorer_shows_the_tree_and_its_fact_form():
    async with exploring(SAMPLE) as user:
        assert "├ contrast" in user.screen
        assert {style.color for style in user.styles("contrast")} == {style.color for style in user.styles("Unlike")}
        await user.press("F")
        assert "FACT" in user.screen and "contrast" not in user.plan and "Naxos" in user.bench.current.text
        assert ". Unlike the bowl" in user.bench.current.text and len(user.bench.current.realization.spans) == 1
        await user.press("F", "right", "D")
        assert "contrast" in user.plan and "edit this one in its file" in user.notices[-1]


VALUES = {"material": ["oak", "tin", "felt"], "weight": ["2 kg", "3 kg", "40 kg"], "waterproof": [True, False]}
ROWS = st.fixed_dictionaries({}, optional={name: st.sampled_from(values) for name, values in VALUES.items()}).filter(
    bool
)


def row(name, cells):
    things = (Thing(str(v), str(v), v if isinstance(v, bool) else None, column) for column, v in cells.items())
    return build_source(name, [(Thing(name, name), thing.scope, thing) for thing in things])


@settings(max_examples=40)
@given(ROWS, ROWS)
def test_every_like_and_unlike_is_true_of_the_rows(ours, theirs):
    for pair in nlgtui.generate(compared(row("Summit", ours), row("Ridgeway", theirs)), 3):
        seen = {}
        for sentence in re.split(r"(?<=\.) ", pair.text):
            about = sentence.rpartition("Summit")[2] if sentence.startswith(("Like", "Unlike")) else sentence
            for column, value in ours.items():
                if (column if isinstance(value, bool) else value) in about.lower():
                    seen[column] = sentence.split()[0] if sentence.startswith(("Like", "Unlike")) else None
                    assert not isinstance(value, bool) or ("not " in about) != value
                    assert isinstance(value, bool) or seen[column] != "Unlike" or theirs[column] in sentence
        due = {c: None if c not in theirs else "Like" if theirs[c] == v else "Unlike" for c, v in ours.items()}
        assert seen == due, pair.text


@pytest.mark.parametrize(
    ("ours", "theirs", "due"),
    [
        ("1.5 kg", "1.50 KG", "Like"),
        ("Oak", "oak", "Like"),
        ("1 kg", "1000 g", ""),
        ("oak", "red oak", ""),
        ("-5", "5", "Unlike"),
    ],
)
def test_only_plain_likeness_and_difference_are_said(ours, theirs, due):
    [pair] = nlgtui.generate(compared(row("A", {"feature": ours}), row("B", {"feature": theirs})))
    assert "".join(re.findall("Like|Unlike", pair.text)) == due


def test_rows_are_set_against_the_one_before_or_a_named_one(save):
    table = save("a.csv", "name,material\nRidgeway,oak\nSummit,tin\nDelta,oak\n")
    assert [line.split()[:2] for line in call("generate", table, "--compare").stdout.splitlines()][1:] == [
        ["Unlike", "Ridgeway,"],
        ["Unlike", "Summit,"],
    ]
    assert call("generate", table, "--against", "delta").stdout.startswith("Like Delta, Ridgeway")
    assert "no row is called" in call("generate", table, "--against", "Nile").stderr
