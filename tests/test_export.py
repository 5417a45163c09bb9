import csv
import json
import os
import signal
import subprocess
import sys
import time

import openpyxl
import pytest
from bs4 import BeautifulSoup
from conftest import APPENDIX, INPUTS, command, facts_in, named, run
from markdown_it import MarkdownIt

import nlgtui
from nlgtui.core.words import printable
from nlgtui.writers.files import write
from nlgtui.writers.journal import journal_path

NASTY = [("=cmd|x", "note", "<script>alert(1)</script> & *a* [b](c)"), ("=cmd|x", "label", "\x1b[31m\x9b_red_")]


@pytest.fixture(scope="module")
def pairs():
    return nlgtui.generate(NASTY) + nlgtui.generate(INPUTS / "rdf_labels_types.ttl", n=2)


def exported(pairs, path):
    write((pair.record() for pair in pairs), path)
    return path


def test_jsonl_reopens_with_its_plans_and_texts(pairs, tmp_path):
    path = exported(pairs, tmp_path / "a.jsonl")
    assert "\x9b" not in path.read_text(encoding="utf-8")
    _, lighthouse = nlgtui.read(path)
    assert (lighthouse.entities, lighthouse.facts) == (pairs[1].source.entities, pairs[1].source.facts)
    assert [(pick.structure, pick.realization) for pick in lighthouse.picks] == [
        (p.plan.structure, p.realization) for p in pairs[1:]
    ]
    assert nlgtui.plans(lighthouse)[0].key == pairs[1].key


def test_a_newer_record_is_refused(pairs, save):
    with pytest.raises(nlgtui.InputError, match="needs a newer nlgtui"):
        facts_in(save("a.jsonl", json.dumps(pairs[0].record() | {"version": 99})))


def test_csv_cells_are_never_formulas(pairs, tmp_path):
    with exported(pairs, tmp_path / "a.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert rows[0]["plan"].startswith("'=cmd|x")
    assert rows[1]["text"] == pairs[1].text
    assert json.loads(rows[1]["facts"])[0][0] == "http://example.org/id/item0173"
    assert float(rows[1]["score"]) == pytest.approx(pairs[1].plan.score, abs=1e-5)


def test_xlsx_cells_are_text(pairs, tmp_path):
    header, *rows = openpyxl.load_workbook(exported(pairs, tmp_path / "a.xlsx")).active.iter_rows()
    cells = {name.value: cell for name, cell in zip(header, rows[0], strict=True)}
    assert (cells["plan"].data_type, cells["plan"].value[:6]) == ("s", "=cmd|x")
    assert cells["text"].value == printable(pairs[0].text)


@pytest.mark.parametrize("name", ["a.html", "a.md"])
def test_pages_show_values_as_text(pairs, tmp_path, name):
    content = exported(pairs, tmp_path / name).read_text(encoding="utf-8")
    page = BeautifulSoup(MarkdownIt().render(content) if name == "a.md" else content, "lxml")
    assert not page.find_all(["script", "a", "em", "link", "img"])
    assert all(printable(pair.text) in page.get_text() for pair in pairs)


def test_an_entity_has_one_colour_on_the_page(pairs, tmp_path):
    page = BeautifulSoup(exported(pairs[1:], tmp_path / "a.html").read_text(encoding="utf-8"), "lxml")
    colours = {(mention["title"], *mention["class"]) for mention in page.find_all("bdi")}
    assert len(colours) == len({colour for _, colour in colours}) == len(pairs[1].source.entities)


def test_webnlg_xml_reads_back(pairs, tmp_path):
    _, source = nlgtui.read(exported(pairs, tmp_path / "a.xml"))
    assert (named(source), source.references) == (named(pairs[1].source), (pairs[1].text, pairs[2].text))


def test_nothing_is_overwritten_unasked(save):
    output, data = save("out.jsonl", "mine"), save("in.csv", "Name,Size\nA,1\n")
    assert run("export", data, "-o", output).returncode == 2
    assert run("export", data, "missing.csv", "-o", output, "--force").returncode == 2
    assert "never overwritten" in run("export", data, "-o", data, "--force").stderr
    assert output.read_text() == "mine"
    assert run("export", APPENDIX, "-o", output, "--force", "--spread", 2).returncode == 0
    assert [json.loads(line)["rank"] for line in output.read_text().splitlines()] == [1, 912, 1, 11_048, 1, 171_024]
    assert not journal_path(output).exists()


@pytest.fixture(scope="module")
def long_run(tmp_path_factory):
    """Names that differ only in digits are one sentence to the model, so this is quick."""
    folder = tmp_path_factory.mktemp("long")
    rows = [f"Crate {n},{n % 90 + 2},oak,yes" for n in range(2, 6002)]
    rows[10] += ",stray"
    (folder / "in.csv").write_text("\n".join(["Name,Weight (kg),Material,Stackable", *rows]))
    result = run("export", folder / "in.csv", "-o", folder / "whole.jsonl")
    assert result.returncode == 1
    assert "in.csv:12: the row has 5 cells" in result.stderr and "5,999 sources" in result.stderr
    return folder / "in.csv", (folder / "whole.jsonl").read_bytes()


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's signals and limits")
def test_an_export_resumes_after_a_full_disk_ctrl_c_and_a_kill(long_run, tmp_path):
    import resource

    table, whole = long_run
    output = tmp_path / "out.jsonl"
    journal = journal_path(output)
    full = run(
        "export", table, "-o", output, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (30_000, 30_000))
    )
    assert (full.returncode, journal.stat().st_size) == (2, 30_000)
    assert "run the same command to resume" in full.stderr and "Traceback" not in full.stderr

    def heed_ctrl_c():
        """A shell's background jobs, and their children, start with it ignored."""
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    for sign in (signal.SIGINT, signal.SIGKILL):
        size = journal.stat().st_size
        with subprocess.Popen(
            command("export", table, "-o", output), stderr=subprocess.PIPE, preexec_fn=heed_ctrl_c
        ) as process:
            while process.poll() is None and journal.stat().st_size < size + 50_000:
                time.sleep(0.01)
            process.send_signal(sign)
            assert b"Traceback" not in process.stderr.read()
        assert not output.exists()

    # A mark in the first line shows that finished work is kept, not done again.
    journal.write_bytes(journal.read_bytes().replace(b'"line": 2,', b'"line": 0,', 1))
    resumed = run("export", table, "-o", output)
    assert resumed.returncode == 1 and "in.csv:12" in resumed.stderr
    assert output.read_bytes() == whole.replace(b'"line": 2,', b'"line": 0,', 1)


def test_a_changed_input_is_not_resumed_from_stale_work(save, tmp_path):
    table, output = save("in.csv", "Name,Size\nA,1\nB,2\n"), tmp_path / "out.jsonl"
    wide = save("big.txt", "".join(f"A | p | v{n}\n" for n in range(1000)))
    assert run("export", table, wide, wide, wide, save("empty", ""), "-o", output).returncode == 2
    assert journal_path(output).read_text().count("\n") == 5
    save("in.csv", "Name,Size\nA,1\nB,3\n")
    assert run("export", table, "-o", output).returncode == 0
    assert [json.loads(line)["facts"][0][2] for line in output.read_text().splitlines()] == ["1", "3"]


def test_a_cluster_gives_the_same_output_with_a_worker_killed(long_run, tmp_path):
    from distributed import LocalCluster

    table, whole = long_run
    output = tmp_path / "out.jsonl"
    details = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": None,
        "silence_logs": 50,
    }
    with LocalCluster(**details) as cluster:
        arguments = command("export", table, "-o", output, "--cluster", cluster.scheduler_address)
        with subprocess.Popen(arguments, stderr=subprocess.DEVNULL) as process:
            while not (busy := [w.name for w in list(cluster.scheduler.workers.values()) if w.processing]):
                assert process.poll() is None
                time.sleep(0.01)
            os.kill(cluster.workers[busy[0]].pid, signal.SIGKILL)
        assert process.returncode == 1
    assert output.read_bytes() == whole
