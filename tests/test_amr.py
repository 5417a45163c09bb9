import pytest
from conftest import call, failures

import nlgtui
from nlgtui.core.folders import samples
from nlgtui.core.system import Settings
from nlgtui.core.views import unmarked
from nlgtui.pipeline import Pipeline
from nlgtui.readers.amr import source_of
from nlgtui.systems.amr.codec import slotted, values_of
from nlgtui.systems.amr.splitting import MAX_UNITS, parts
from nlgtui.systems.amr.units import units_of, walk

[SAMPLE] = samples("amr")


def test_names_dates_and_negation_are_kept_in_every_order():
    pairs = nlgtui.generate(next(nlgtui.read(SAMPLE)), 10)
    assert len({unmarked(pair.notation) for pair in pairs}) == pairs[0].plan_count == 6
    for pair in pairs:
        said = {pair.text[start:end] for _, start, end in pair.realization.mentions}
        assert (
            {"Northern Star", "Reykjavík", "1921"} <= said
            and "n 1921" in pair.text
            and ("not" in pair.text or "n't" in pair.text)
        )


def test_comments_alignments_and_wiki_links_play_no_part(save):
    plain = '(w / want-01 :ARG0 (p / person :name (n / name :op1 "A)da")) :ARG1 (s / sleep-01 :ARG0 p))'
    marked = '# ::id x ::snt Wrong (\n(w / want-01~e.1\n  :ARG0~e.0 (p / person :wiki "Q1" :name (n / name :op1 "A)da"~e.0))\n\n  :ARG1 (s / sleep-01 :ARG0 p~e.2,3))'
    first, second = nlgtui.read(save("a.txt", f"{plain}\n{marked}\n"))
    assert first.content == second.content and (second.id, second.references) == ("x", ("Wrong (",))
    assert [unit.is_repeat for unit in walk(units_of(second))] == [False, False, False, True]


def test_a_large_graph_is_split_and_nothing_is_clipped():
    visits = " ".join(
        f':op{n} (v{n} / visit-01 :ARG1 (c{n} / city :name (n{n} / name :op1 "Town{n}x")))' for n in range(1, 25)
    )
    source = source_of(f"(a / and {visits})")
    tree = units_of(source)
    assert all(len(list(walk(part))) <= MAX_UNITS for part in parts(tree))
    assert {unit.place for part in parts(tree) for unit in walk(part)} == {unit.place for unit in walk(tree)}
    [pair] = nlgtui.generate(source)
    assert all(f"Town{n}x" in pair.text for n in range(1, 25)) and pair.realization.faults[-1].kind == "split"


def test_values_are_found_however_a_text_spells_them():
    tree = units_of(
        source_of("(h / have-03 :ARG0 (c / cat :quant 42) :ARG1 (l / life :quant 9) :time (d / date-entity :month 5))")
    )
    said, held = slotted("Forty-two cats had 9 lives.", values_of(tree))
    assert said == ["", 0, " cats had", 1, " lives."] and [unit.value for unit in held] == ["42", "nine"]


def test_the_parser_gives_graphs_to_pair_with_texts_and_reranks(save, tmp_path):
    source = next(nlgtui.read(SAMPLE))
    system = Pipeline(Settings(rerank=True)).system("amr")
    [graph] = system.model(source).parse(["The king did not want a sheep."])
    tree = units_of(source_of(graph))
    assert (tree.words, tree.is_negated, [unit.words for unit in tree.children]) == ("want", True, ["king", "sheep"])
    assert "Reykjavík" in system.realize([(source, system.space(source).at([1])[0])])[0].text
    gold, texts = save("a.amr", "# ::snt A cat.\n(c / cat)"), save("b.txt", "The boy saw the flower.\n" * 3)
    assert call("train", gold, "--unlabelled-text", texts, "-o", tmp_path / "m", "--epochs", 1).exit_code == 0


@pytest.mark.parametrize(
    ("bad", "line", "cause"),
    [
        ("(a / b\n :ARG0 (c / d)", 3, "lacks 1"),
        ("(a / b\n :ARG0 (c / d e))", 4, "malformed"),
        ("(a / b :ARG0)", 3, "no value"),
        ("(a / b :ARG0 (c))", 3, "no concept"),
        ("(a / b :ARG0 x)", 3, "no node"),
        ("(a / b :ARG0 (a / c))", 3, "two concepts"),
        ("(a / b :mod " * 200 + ")" * 200, 3, "limit"),
        ("stray words", 3, "outside"),
    ],
)
def test_a_bad_graph_has_its_line(save, bad, line, cause):
    [found] = failures(save("a.amr", f"(c / cat)\n\n{bad}\n\n(d / dog)\n"))
    assert found[0] == line and cause in found[1]
