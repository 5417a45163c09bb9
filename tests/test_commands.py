import json
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from conftest import APPENDIX, INPUTS, run

import nlgtui

CONTRACT = {"version", "system", "model", "file", "id", "entities", "facts", "sentences", "key", "plan", "rank"}
CONTRACT |= {"score", "plan_count", "exact"}


def records(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


@pytest.mark.parametrize("arguments", [["--help"], ["plans", APPENDIX], ["plans", INPUTS / "e2e_mrs.csv"]])
def test_help_and_plans_load_neither_torch_nor_textual(arguments):
    result = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "nlgtui", *arguments], capture_output=True, text=True
    )
    loaded = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert result.returncode == 0
    assert "typer" in loaded and not loaded & {"torch", "textual"}


def test_plans_and_generate_print_the_contracts_record():
    graph = "William_Anders | occupation | Fighter_pilot\n\nApollo_8 | operator | NASA\n"
    planned, written = (
        records(run(name, "-", "-n", 2, "--format", "jsonl", stdin=graph)) for name in ("plans", "generate")
    )
    assert [(record["id"], record["rank"]) for record in planned] == [("1", 1), ("1", 2), ("2", 1), ("2", 2)]
    assert planned[0].keys() >= CONTRACT and not planned[0].keys() & {"text", "mentions", "faults"}
    assert len({record["key"] for record in planned}) == 4
    assert all(plan.items() <= text.items() for plan, text in zip(planned, written, strict=True))
    record = written[2]
    assert (record["plan"], record["entities"]["Apollo_8"]) == ("Apollo 8 > operator [NASA]", "Apollo 8")
    assert {m["entity"]: record["text"][m["start"] : m["end"]] for m in record["mentions"]} == record["entities"]


def test_piped_output_is_a_plain_text_a_line_and_a_bad_graph_fails_alone():
    result = run("generate", "-", stdin="Io | orbits | Jupiter\n\nbroken | line\n\nBox | label | a\x1b[2Jb\n")
    first, second = result.stdout.splitlines()
    assert (result.returncode, first) == (1, "Io orbits Jupiter.")
    assert "a␛[2Jb" in second
    assert result.stderr.startswith("nlgtui: standard input:3: expected")


def test_in_a_terminal_an_entity_has_one_colour_in_plan_and_text(monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("COLORTERM", "truecolor")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    output = run("generate", "-", "--format", "full", stdin="Io | orbits | [bold]J[/]").stdout
    colours = [re.findall(rf"(38;2;[\d;]+)m{re.escape(name)}", output) for name in ("Io", "[bold]J[/]")]
    assert [len(found) for found in colours] == [2, 2]
    assert len({*colours[0], *colours[1]}) == 2 and colours[0][0] == colours[0][1]


@pytest.mark.parametrize(
    "arguments",
    [
        ["-n", "0"],
        ["-n", "2", "--spread", "3"],
        ["--within", "lots"],
        ["--from", "pdf"],
        ["--system", "x"],
        ["--model", "."],
    ],
)
def test_bad_usage_exits_with_2(arguments):
    result = run("plans", APPENDIX, *arguments)
    assert (result.returncode, result.stdout, "Traceback" in result.stderr) == (2, "", False)


def test_a_sample_follows_the_seed():
    first, again, other = (run("plans", APPENDIX, "--sample", 3, "--seed", seed).stdout for seed in (1, 1, 2))
    assert first == again != other


def test_an_export_feeds_train_and_the_model_loads(tmp_path, save):
    table = save("a.csv", "Name,Glow\n" + "".join(f"Lamp {name},{n} lux\n" for n, name in enumerate("ABCDEFGH", 2)))
    exported = [
        pair.record() | {"text": f"{pair.source.facts[0].subject} shines with a glow of {pair.source.facts[0].object}."}
        for pair in nlgtui.plans(table)
    ]
    data = save("a.jsonl", "\n".join(map(json.dumps, exported)))
    pool = save("pool.txt", "Io | orbits | Jupiter\n")
    training = run("train", data, "--unlabelled", pool, "-o", tmp_path / "lamps", "--epochs", 14, "--rate", 0.003)
    assert training.returncode == 0
    [record] = records(
        run("generate", "-", "--model", tmp_path / "lamps", "--format", "jsonl", stdin="Lamp Z | glow | 40 lux")
    )
    assert (record["model"], record["text"]) == ("lamps", "Lamp Z shines with a glow of 40 lux.")
    assert "holds no run to resume" in run("train", data, "-o", tmp_path / "lamps").stderr


def test_strict_fails_the_sources_with_faults_and_no_others():
    graphs = "Io | orbits | Jupiter\n\nBox | цвет | red\n"
    assert run("generate", "-", stdin=graphs).returncode == 0
    result = run("generate", "-", "--strict", stdin=graphs)
    assert (result.returncode, result.stdout) == (1, "Io orbits Jupiter.\n")
    assert result.stderr.startswith("nlgtui: -:3: source 2: literal")


def test_the_wheel_generates_outside_the_checkout_with_no_network(tmp_path):
    checkout = Path(__file__).parents[1]
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", tmp_path, checkout],
        check=True,
        capture_output=True,
    )
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "site")
    program = """
import sys
def refuse(event, _):
    assert event not in ("socket.connect", "socket.getaddrinfo", "pickle.find_class"), event
sys.addaudithook(refuse)
import nlgtui
from nlgtui.core.folders import samples
print(samples()[0], nlgtui.generate(samples()[0])[0].text)
"""
    result = subprocess.run([sys.executable, "-c", program], cwd=tmp_path / "site", capture_output=True, text=True)
    assert result.stdout.startswith(str(tmp_path / "site/nlgtui/samples")), result.stderr
    assert "Apollo 8" in result.stdout
    assert (tmp_path / "site/nlgtui/tui/explorer.tcss").exists()
