import io
import json
import random
import re
import subprocess
import sys
import zipfile

import pytest
from conftest import INPUTS, command, run
from test_graph_readers import SAVED

import nlgtui


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", None, r"a\.txt: no such file"),
        ("a.txt", b" \n", r"a\.txt: the file is empty"),
        ("a.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", r"a\.png:3: this is binary data"),
        ("a.txt", b"A | p | B\nA | q\n", r"a\.txt:2: expected `subject \| relation \| object`, found “A \| q”"),
        ("a.txt", b"A | p | \n", r"a\.txt:1: the object is empty"),
        ("a.xml", b"<benchmark>\n<entry>\n</benchmark>", r"a\.xml:3: malformed XML"),
        ("a.json", b'[\n{"a": }]', r"a\.json:2: malformed JSON"),
        ("a.ttl", b"@prefix : <http://e.org/> .\n:a :b .", r"a\.ttl:2: malformed RDF"),
        ("a.csv", b'Name,Note\nA,"open\nB,2\n', r"a\.csv:2: a quote opens in this row and never closes"),
        ("a.xlsx", b"not a workbook", r"a\.xlsx: this is not a readable \.xlsx"),
    ],
)
def test_an_unreadable_file_gets_one_located_line(tmp_path, name, content, message):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    result = run("generate", tmp_path / name)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert re.search(message, result.stderr)


def entity_bomb(root):
    entities = "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 10}">' for n in range(1, 12))
    return f'<!DOCTYPE r [<!ENTITY e0 "lol">{entities}]><{root}>&e11;</{root}>'.encode()


def zip_bomb():
    stream = io.BytesIO()
    with (
        zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/sharedStrings.xml", "w") as member,
    ):
        for _ in range(310):
            member.write(bytes(2**20))
    return stream.getvalue()


def blank_node_bomb():
    return (
        "".join(f"_:n{n} <a:p> _:n{n + 1} .\n_:n{n} <a:q> _:n{n + 1} .\n" for n in range(30)).encode()
        + b'_:n30 <a:p> "x" .\n'
    )


TOO_MUCH = {
    "a.xml": (lambda: entity_bomb("benchmark"), "entity"),
    "a.rdf": (lambda: entity_bomb("RDF"), "entity"),
    "a.graphml": (lambda: entity_bomb("graphml"), "entity"),
    "deep.xml": (lambda: b"<a>" * 5000 + b"</a>" * 5000, "depth"),
    "a.xlsx": (zip_bomb, "limit of 300 MiB"),
    "a.json": (lambda: b"[" * 100_000 + b"]" * 100_000, "nested more than 40"),
    "a.ttl": (lambda: b"<a:s> " + b"<a:p> [ " * 5000 + b"<a:p> 1" + b" ]" * 5000 + b" .", "nested more than 40"),
    "a.nt": (blank_node_bomb, "more than 10,000 facts"),
    "a.txt": (lambda: "".join(f"A | p | v{n}\n" for n in range(1001)).encode(), "1,001 facts are more than"),
    "a.csv": (lambda: (",".join(f"c{n}" for n in range(1001)) + "\n").encode() * 2, "limit of 1,000"),
}


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits on a process")
@pytest.mark.parametrize("name", TOO_MUCH)
def test_input_past_a_limit_is_refused_under_a_cap_on_memory_and_time(save, name):
    import resource

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
        resource.setrlimit(resource.RLIMIT_CPU, (10, 10))

    make, message = TOO_MUCH[name]
    result = subprocess.run(command("plans", save(name, make())), capture_output=True, text=True, preexec_fn=cap)
    assert result.returncode in (1, 2)
    assert message in result.stderr and result.stderr.count("\n") == 1


def test_a_file_past_the_size_limit_is_not_read(tmp_path):
    with (tmp_path / "a.csv").open("wb") as file:
        file.write(b"a,b\n")
        file.truncate(101 * 2**20)
    with pytest.raises(nlgtui.InputError, match="larger than the limit of 100 MiB"):
        list(nlgtui.read(tmp_path / "a.csv"))


def test_xml_cannot_pull_in_another_file(save):
    secret = save("secret", "hidden")
    body = "<benchmark><entry><modifiedtripleset><mtriple>A | p | &s;</mtriple></modifiedtripleset></entry></benchmark>"
    with pytest.raises(nlgtui.InputError, match="malformed XML"):
        list(nlgtui.read(save("a.xml", f'<!DOCTYPE r [<!ENTITY s SYSTEM "{secret.as_uri()}">]>{body}')))


SEEDS = {path.name: path.read_bytes() for path in sorted(INPUTS.iterdir()) if path.name != "expected.json"}
SEEDS |= {name: text.encode() for name, text in SAVED.items()}
SEEDS["export.jsonl"] = json.dumps(nlgtui.plans([("A", "p", "B"), ("A", "q", "no")])[0].record()).encode()
SEEDS["wordings.toml"] = b'[relations]\np = "{subject} likes {object}"\n[entities]\nA = "Ay"\n'
SPLINTERS = [
    *(bytes([c]) for c in b"|,;:\"'\n\t[]{}()<>&_ .-0\\\xff\x1b"),
    b"null",
    b"[]",
    b"{}",
    b'""',
    b"1e999",
    "²٣".encode(),
]


def mutate(data, rng):
    for _ in range(rng.randint(1, 4)):
        parts = re.findall(rb'"[^"\n]*"|\w+|[\s\S]', data) or [b""]
        at = rng.randrange(len(parts))
        parts[at : at + rng.choice([0, 1, 1, 1, 5, 40])] = [rng.choice([b"", rng.choice(SPLINTERS), rng.choice(parts)])]
        data = b"".join(parts)
    return data


@pytest.mark.parametrize("name", SEEDS)
def test_fuzzed_files_give_sources_or_located_errors(save, name):
    rng, graph = random.Random(name), save("graph.txt", "A | p | B")
    for _ in range(120):
        path = save(name, mutate(SEEDS[name], rng))
        try:
            items = list(nlgtui.read(graph if name == "wordings.toml" else path))
        except nlgtui.InputError as error:
            items = [error]
        assert items
        for item in items:
            if isinstance(item, nlgtui.InputError):
                assert item.file and item.cause
            else:
                assert all(
                    item.entities[s].strip() and r.strip() and item.entities[o].strip() for s, r, o in item.facts
                )
