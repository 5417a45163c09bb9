import csv
import json

import pytest
import sacrebleu
from conftest import run

from nlgtui.core.errors import InputError
from nlgtui.metrics.diversity import self_bleu
from nlgtui.metrics.report import tallied
from nlgtui.readers.sheet import read_sheet
from nlgtui.readers.triples import source_from_triples
from nlgtui.wording.audit import audit
from nlgtui.writers.sheet import write_sheet

ROWS = range(10, 40)
RIGHT = [f"Lamp {n} has a glow of {n + 50} lux." for n in ROWS]
WRONG = [f"Lamp {n} was made in Kent." for n in ROWS]


@pytest.fixture
def table(save):
    rows = (f"Lamp {n},{n + 50} lux,The Lamp {n} has a glow of {n + 50} lux.\n" for n in ROWS)
    return save("lamps.csv", "Name,Glow,Reference\n" + "".join(rows))


def measures(*arguments):
    result = run("evaluate", *arguments, "--format", "json")
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)["measures"]


def test_other_systems_are_scored_and_tested_against_the_first(table, save):
    outputs = {"a.txt": RIGHT, "b.txt": WRONG, "c.txt": RIGHT}
    options = [part for name, texts in outputs.items() for part in ("--texts", save(name, "\r\n".join(texts) + "\r\n"))]
    found = measures(table, "--reference-column", "Reference", "--no-generate", *options)
    expected = sacrebleu.corpus_bleu(RIGHT, [[f"The {text}" for text in RIGHT]], lowercase=True).score
    assert found["BLEU"]["values"][0] == pytest.approx(expected) and "case:lc" in found["BLEU"]["about"]
    assert found["coverage"]["values"] == [100, 50, 100]
    assert found["omissions"]["values"] == found["hallucinations"]["values"] == [0, 30, 0]
    for name in ("BLEU", "chrF++", "omissions"):
        _, different, same = found[name]["p_values"]
        assert different < 0.01 and same == 1


def test_our_texts_score_as_their_export_does(table, tmp_path):
    options = table, "--reference-column", "Reference"
    run("export", *options, "-o", tmp_path / "ours.jsonl")
    found = measures(*options, "--texts", tmp_path / "ours.jsonl")
    assert all(len(set(measure["values"])) == 1 for measure in found.values())
    assert found["coverage"]["values"][0] == 100


def test_too_few_texts_are_refused(table, save):
    result = run("evaluate", table, "--no-generate", "--texts", save("a.txt", "One.\n"))
    assert result.returncode == 2 and "a.txt: it holds texts for 1 sources, but the input has 30" in result.stderr


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ames, Iowa, founded on 9 March 1791, is lit.", (0, 0, 0)),
        ("ames , iowa was founded on march 9 , 1791 and is lit .", (0, 0, 0)),
        ("Ames, Iowa is lit.", (1, 0, 0)),
        ("Ames, Iowa was founded on March 9, 1791.", (1, 0, 0)),
        ("Ames, Iowa is lit and was founded on March 9, 1791 and on 9 March 1791.", (0, 1, 0)),
        ("Ames, Iowa is lit and was founded on March 9, 1791 by Smith with 40 men.", (0, 0, 2)),
    ],
)
def test_omissions_repetitions_and_hallucinations(text, expected):
    triples = [("Ames,_Iowa", "state", "Iowa"), ("Ames,_Iowa", "founded", "1791-03-09"), ("Ames,_Iowa", "lit", "yes")]
    assert audit(source_from_triples("1", triples), text)[2:5] == expected


def test_self_bleu_is_within_a_source_where_it_has_several_texts():
    assert self_bleu([[RIGHT[0]] * 2, [WRONG[1]] * 3]) == pytest.approx(100)
    assert self_bleu([[RIGHT[0]], [WRONG[1]]]) < 10
    assert self_bleu([[RIGHT[0]]]) is None


def filled_in(sheet, answer, separator=",", encoding="utf-8-sig"):
    header, *rows = csv.reader(sheet.read_text(encoding="utf-8-sig").splitlines())
    with sheet.open("w", encoding=encoding, newline="") as file:
        rows = [[*row[:5], *answer(row[1].partition(":")[0], ["glow" in text for text in row[3:5]])] for row in rows]
        csv.writer(file, delimiter=separator).writerows([header, *sorted(rows, reverse=True), []])


def fair_rater(question, is_right):
    if question == "fluency":
        return is_right.index(True) + 1, ""
    return [{"fact": ("Omitted ", "e"), "extra": (2, 0)}[question][right] for right in is_right]


@pytest.mark.parametrize(("separator", "encoding"), [(",", "utf-8-sig"), (";", "cp1252"), ("\t", "utf-16")])
def test_a_blind_sheet_is_tallied_by_system(table, save, tmp_path, separator, encoding):
    sheet = tmp_path / "sheet.csv"
    right, wrong = save("first.txt", "\n".join(RIGHT)), save("second.txt", "\n".join(WRONG))
    options = table, "--columns", "Glow", "--no-generate", "--texts", right, "--texts", wrong, "--sheet", sheet
    assert run("evaluate", *options).returncode == 0
    shown = sheet.read_text(encoding="utf-8-sig")
    assert "first" not in shown and {"glow" in row[3] for row in list(csv.reader(shown.splitlines()))[1:]} == {0, 1}
    filled_in(sheet, fair_rater, separator, encoding)
    found = tallied(read_sheet(str(sheet))[1])
    expected = {"expressed": [30, 0], "omitted": [0, 30], "over-generated": [0, 60], "more fluent": [30, 0]}
    assert {name: found[name].values for name in expected} == expected
    if separator == ",":
        assert measures(sheet)["more fluent"]["p_values"][1] == pytest.approx(2**-29)
        assert "may hold someone's ratings" in run("evaluate", *options).stderr


def test_a_sheets_bad_answer_and_lost_key_are_named(tmp_path):
    sheet = tmp_path / "sheet.csv"
    write_sheet(sheet, [source_from_triples("1", [("=A1", "r", "B")])], {"a": ["x"], "b": ["y"]}, 0)
    assert '"\'=A1 | r | B"' in sheet.read_text(encoding="utf-8-sig")
    with pytest.raises(InputError, match="no answer is filled in"):
        read_sheet(str(sheet))
    filled_in(sheet, lambda question, _: ("maybe" * (question == "fact"), ""))
    with pytest.raises(InputError, match=r"sheet.csv:3: “maybe” does not answer"):
        read_sheet(str(sheet))
    (tmp_path / "sheet.key.json").unlink()
    with pytest.raises(InputError, match="is missing or damaged"):
        read_sheet(str(sheet))


def test_a_corpus_is_described_with_names_and_numbers_masked(save):
    table = save("a.csv", "name,floors,text\nMill,4,Mill has 4 floors today\nBarn,2,Barn has 2 floors today\n")
    measures = json.loads(run("evaluate", table, "--corpus", "--format", "json").stdout)["measures"]
    assert {name: found["values"] for name, found in measures.items()} == {
        "texts": [2],
        "length": [5],
        "vocabulary": [7],
        "distinct-4": [50],
    }
