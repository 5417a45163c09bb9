import re

import pytest
from conftest import failures
from journeys import exploring

import nlgtui
from nlgtui.core.folders import samples
from nlgtui.core.plan import Plan
from nlgtui.core.views import unmarked
from nlgtui.pipeline import Pipeline
from nlgtui.render.colours import shade
from nlgtui.systems.code.bags import anonymised

CSHARP, SQL = samples("code")


def test_tables_columns_and_literals_are_anonymised_and_restored(save):
    [source] = nlgtui.read(
        save("a.sql", "-- it's mine\nSELECT max([unit cost]) FROM Widgets WHERE tag = 'a [b]' AND tag > 3")
    )
    assert source.entities == {"col0": "unit cost", "tab0": "Widgets", "col1": "tag", "str0": "a [b]", "num0": "3"}
    assert (
        unmarked(nlgtui.plans(source)[0].notation) == "SELECT max ( col0 ) FROM tab0 WHERE col1 = str0 AND col1 > num0"
    )
    summary = anonymised("Dearest of widgets by tag?", source, {"tag"})
    assert summary == ["dearest", "of", "<tab0>", "by", "tag", "?"]
    [text] = Pipeline().system("code").realize([(source, Plan(("rows", "of", "<tab0>", "?"), ((),), 0.0))])
    assert text.text == "Rows of Widgets?" and text.mentions == (("tab0", 8, 15),)


@pytest.mark.parametrize(
    ("path", "model", "word"),
    [(CSHARP, "code-csharp", "folder|director|file"), (SQL, "code-sql", "count|duplicate|group")],
)
def test_the_n_best_summaries_differ_and_are_to_the_point(path, model, word):
    pairs = nlgtui.generate(path, 5)
    assert len({pair.text for pair in pairs}) == 5 and pairs[0].model == model
    assert any(re.search(word, pair.text.lower()) for pair in pairs)


def test_the_corpus_is_read_with_its_titles_and_bad_rows(save):
    path = save(
        "a.txt", "1\t7\tone\tint a;\\nint b;\t0\n1\t7\ttwo\tint a;\\nint b;\t0\n2\t8\tthree\tint\r c;\t0.5\n3\t9\n"
    )
    first, second, _ = nlgtui.read(path)
    assert (first.content, first.references, second.id) == ("csharp\nint a;\nint b;", ("one", "two"), "8")
    assert failures(path)[0][1] == "expected five fields parted by tabs, found 2"
    assert failures(save("a.cs", "// nothing\n{ }")) == [(1, "there is no code here, besides comments and signs")]


async def test_attention_shades_the_code():
    async with exploring(CSHARP) as user:
        assert "foreach (string path in" in user.screen
        assert any(
            segment.style.bgcolor.name == shade(1, "dark")
            for strip in user.strips
            for segment in strip
            if segment.style and segment.style.bgcolor
        )
