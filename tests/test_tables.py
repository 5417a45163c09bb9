import datetime
import json

import openpyxl
import pytest
from conftest import facts_in, named

import nlgtui

CLEAN = "Name,Price (€),Released,Code,Waterproof,Stock\nTent,1249.50,2023-06-14,00731,yes,0\nStové,39.95,2024-02-01,00042,no,1200\n"
FACTS = [
    [
        (name, relation, value)
        for relation, value in zip(("price", "released", "code", "waterproof", "stock"), values, strict=True)
    ]
    for name, *values in (
        ("Tent", "€1249.50", "June 14, 2023", "00731", "yes", "0"),
        ("Stové", "€39.95", "February 1, 2024", "00042", "no", "1200"),
    )
]
HEADER, *ROWS = CLEAN.splitlines()
EUROPEAN = "Name;Price (€);Released;Code;Waterproof;Stock\r\nTent;1.249,50;14.06.2023;00731;WAHR;0\r\nStové;39,95;01.02.2024;00042;FALSCH;1.200\r\n"


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace("\n", "\r").encode(),
        EUROPEAN.encode("cp1252"),
        f"sep=;\n{EUROPEAN}".encode(),
        f"Stock list, spring\n\n{CLEAN}".encode(),
        f"Stock list,,,,,\nExported,today,,,,\n{HEADER}\n,,,,,\n{ROWS[0]}\n\n{HEADER}\n{ROWS[1]}\nTotal,1289.45,,,,\n".encode(),
        CLEAN.replace(HEADER, HEADER.upper()).encode(),
        CLEAN.replace(",", " , ").encode(),
        CLEAN.replace("\n", ",\n").encode(),
        f",{HEADER}\n0,{ROWS[0]}\n1,{ROWS[1]}\n".encode(),
        CLEAN.replace("2023-06-14", "6/14/2023").replace("2024-02-01", "2/1/2024").encode(),
        CLEAN.replace("2023-06-14", "14-Jun-2023")
        .replace("1249.50", '"1,249.50"')
        .replace("yes", "Y")
        .replace(",no", ",N")
        .encode(),
        CLEAN.replace(" (€)", "").replace("Stock\n", "Stock\n,(€),,,,\n").encode(),
    ],
    ids=range(15),
)
@pytest.mark.parametrize("name", ["a.csv", "no-extension"])
def test_a_table_reads_the_same_however_it_was_saved(save, name, content):
    assert facts_in(save(name, content)) == FACTS


def test_a_workbook_reads_as_excel_shows_it(tmp_path):
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.append(["Spring list"])
    sheet.append([])
    sheet.append(HEADER.split(","))
    sheet.append(["Tent", 1249.5, datetime.date(2023, 6, 14), 731, True, 0])
    sheet.append(["Stové", 39.95, datetime.datetime(2024, 2, 1), "00042", False, 1200])
    sheet["B4"].number_format, sheet["D4"].number_format = "#,##0.00", "00000"
    book.save(tmp_path / "a.xlsx")
    assert facts_in(tmp_path / "a.xlsx") == FACTS

    book.create_sheet("More").append(["Name", "Share"])
    book["More"].append(["Mat", 0.155])
    book["More"]["B2"].number_format = "0%"
    book.save(tmp_path / "a.xlsx")
    assert [source.id for source in nlgtui.read(tmp_path / "a.xlsx")] == ["Sheet!1", "Sheet!2", "More!1"]
    assert facts_in(tmp_path / "a.xlsx", sheet="more") == [[("Mat", "share", "15.5%")]]


def test_json_and_key_value_files_read_like_the_table(save):
    keys = HEADER.split(",")
    objects = [dict(zip(keys, row.split(","), strict=True)) for row in ROWS]
    lines = "\n".join(json.dumps(item).replace('"1249.50"', "1249.50").replace('"no"', "false") for item in objects)
    blocks = "\n\n".join("\n".join(f"{key}: {value}" for key, value in item.items()) for item in objects)
    for name, content in {
        "a.jsonl": lines,
        "a.json": json.dumps({"items": objects}),
        "a.txt": blocks,
        "b.txt": lines,
    }.items():
        assert facts_in(save(name, content)) == FACTS


@pytest.mark.parametrize(
    ("header", "cell", "values"),
    [
        ("Colours", '"red, dark green"', ["red", "dark green"]),
        ("Town", '"Dunmere, Northshire"', ["Dunmere, Northshire"]),
        ("Sizes", '"38,40"', ["38", "40"]),
        ("Material", "glass; cork", ["glass", "cork"]),
        ("Tags", "\"['a b', 'c']\"", ["a b", "c"]),
        ("Care", "<p>Hand wash</p><p>Dry <b>flat</b></p>", ["Hand wash; Dry flat"]),
        ("Weight (g)", "< 900", ["< 900 g"]),
        ("Weight (g)", "about 900", ["about 900 g"]),
        ("Weight (g)", "2 kg", ["2 kg"]),
        ("weight_kg", "1.5E+01", ["15 kg"]),
        ("Warranty (years)", "1", ["1 year"]),
        ("Version", "2.10", ["2.10"]),
        ("Country code", "NO", ["NO"]),
        ("Country code", "NA", ["NA"]),
        ("Allergens", "none", ["none"]),
        ("Weight", "N/A", []),
        ("Doors", "0", ["0"]),
        ("is_new", "0", ["no"]),
        ("Reference", "AB-12", ["AB-12"]),
    ],
)
def test_cells(save, header, cell, values):
    [facts] = facts_in(save("a.csv", f"Name,Kind,{header}\nThing,tool,{cell}\n"))
    assert [value for _, _, value in facts[1:]] == values


@pytest.mark.parametrize(
    ("cell", "option", "settled"),
    [("01/02/2024", {"dates": "dmy"}, "February 1, 2024"), ("1.234", {"decimal": ","}, "1234")],
)
def test_what_reads_two_ways_is_kept_as_written_and_named(save, cell, option, settled):
    path, notices = save("a.csv", f"Name;Value\nThing;{cell}\n"), []
    assert facts_in(path, notices) == [[("Thing", "value", cell)]]
    assert f"--{next(iter(option))}" in notices[0]
    assert facts_in(path, **option) == [[("Thing", "value", settled)]]


def test_columns_name_id_and_references(save):
    path = save("a.csv", "id,SKU,Model,Width,Height,text\n7,A1,Loft,5,5,The Loft is a square shelf.\n")
    [source] = nlgtui.read(path)
    assert (source.id, source.line, source.references) == ("7", 2, ("The Loft is a square shelf.",))
    assert named(source) == [("Loft", "SKU", "A1"), ("Loft", "width", "5"), ("Loft", "height", "5")]
    assert len(source.entities) == 4
    assert facts_in(path, name_column="sku", columns=("width",)) == [[("A1", "width", "5")]]
    with pytest.raises(nlgtui.InputError, match="no column is called “depth”; there are: id, SKU"):
        facts_in(path, columns=("depth",))


def test_a_bad_row_is_located_and_the_rest_go_on(save):
    first, bad, last = nlgtui.read(save("a.csv", 'Name,Note\nA,"two\nlines"\nB,1,2\nC,3\n'))
    assert (first.id, last.id, last.line) == ("1", "3", 5)
    assert str(bad).endswith("a.csv:4: the row has 3 cells but the header has 2; is a separator unquoted?")


def test_nested_json_keeps_values_with_their_owners(save):
    item = {"name": "Lamp", "size": {"width_cm": 20}, "offers": [{"shop": "A", "price": 5}, {"shop": "B", "price": 6}]}
    [facts] = facts_in(save("a.json", json.dumps(item)))
    assert [fact[1:] for fact in facts] == [
        ("size width", "20 cm"),
        *[
            ("first offers shop", "A"),
            ("first offers price", "5"),
            ("second offers shop", "B"),
            ("second offers price", "6"),
        ],
    ]


def test_a_letter_is_a_tick_only_among_blanks(save):
    facts = facts_in(save("a.csv", "Name,Grade,Waterproof\nA,X,x\nB,X,\n"))
    assert facts == [[("A", "grade", "X"), ("A", "waterproof", "yes")], [("B", "grade", "X")]]


def test_a_two_cell_title_and_a_missing_header(save):
    assert facts_in(save("a.csv", "Stock,May\nName,Count\nA,1\n")) == [[("A", "count", "1")]]
    with pytest.raises(nlgtui.InputError, match=r"b\.csv:1: the header seems to be missing"):
        facts_in(save("b.csv", "Mug,1,red\nPot,2,blue\n"))


def test_a_yaml_list_under_a_heading(save):
    content = "products:\n  - name: A\n    code: 007\n  - name: B\n    tags:\n      - x1\n      - y1\n"
    assert facts_in(save("a.yaml", content)) == [[("A", "code", "007")], [("B", "tags", "x1"), ("B", "tags", "y1")]]
