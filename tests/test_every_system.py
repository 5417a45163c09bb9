"""Every system opens from the samples, and works in every command."""

import json

import pytest
from conftest import APPENDIX, call
from journeys import exploring

import nlgtui
from nlgtui.core.folders import read_manifest, samples, shipped
from nlgtui.core.system import Settings
from nlgtui.pipeline import SYSTEMS
from nlgtui.writers.files import WRITERS, write


def records(result):
    assert result.exit_code == 0, result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()]


@pytest.mark.parametrize("system", SYSTEMS)
async def test_a_system_works_in_every_command(system, tmp_path):
    sample = samples(system)[{"graph": 1, "phvm": -1}.get(system, 0)]
    given = sample, "--system", system, "-n", 2
    plans, texts = (records(call(command, *given, "--format", "jsonl")) for command in ("plans", "generate"))
    assert [plan["key"] for plan in plans] == [text["key"] for text in texts]
    assert plans[0]["rank"] == 1 and plans[0]["system"] == system and "text" not in plans[0]
    for record in texts:
        assert record["text"] and sum(record["terms"].values()) == pytest.approx(record["score"], abs=1e-4)
        assert len(record["sentence_spans"]) == len(record["sentences"])
        for mention in record["mentions"]:
            assert mention["entity"] in record["entities"] and record["text"][mention["start"] : mention["end"]].strip()

    kept = tmp_path / "kept.jsonl"
    assert call("export", *given, "-o", kept).exit_code == 0
    assert [json.loads(line) for line in kept.read_text(encoding="utf-8").splitlines()] == texts
    for suffix in WRITERS:
        write(texts, tmp_path / f"all{suffix}")
        assert (tmp_path / f"all{suffix}").stat().st_size

    [report] = records(call("evaluate", kept, "--format", "json"))
    assert report["measures"]["BLEU"]["values"] == [pytest.approx(100)]

    async with exploring(sample, kept, settings=Settings(system=system)) as user:
        assert user.bench.current.text == texts[0]["text"] and texts[0]["text"][:12] in user.screen
        await user.press("s", "2", "3", "4", "1", "right", "v", "v", "v")
        assert user.bench.state.view == "kept" and user.bench.current.key == texts[0]["key"]
        await user.press("[")
        assert user.bench.current.key in [record["key"] for record in texts]
        assert not [notice for notice in user.app._notifications if notice.severity == "error"]

    pool = [] if system in ("graph", "amr") else ["--unlabelled", sample, "--rounds", 2]
    assert call("train", kept, "-o", tmp_path / "own", "--epochs", 1, *pool).exit_code == 0
    assert [path.suffix for path in (tmp_path / "own").iterdir() if path.is_dir() or "checkpoint" in path.name] == []
    again = records(call("generate", sample, "--model", tmp_path / "own", "--format", "jsonl"))
    assert {(record["system"], record["model"]) for record in again} == {(system, "own")}


@pytest.mark.parametrize("system", ["records", "rst", "eds", "amr", "code"])
def test_a_system_refuses_input_of_another_kind(system):
    result = call("generate", APPENDIX, "--system", system)
    assert result.exit_code == 1 and not result.stdout and "appendix.txt:" in result.stderr


def test_a_model_of_another_system_is_refused():
    with pytest.raises(nlgtui.ModelError, match="of the rst system"):
        nlgtui.plans(APPENDIX, settings=Settings(system="phvm", model=shipped("assets") / "rst"))


def test_models_lists_each_model_within_the_size_limits():
    rows = [line.split("\t") for line in call("models").stdout.splitlines()]
    assert {row[1] for row in rows} == set(SYSTEMS) and all(len(row) == 7 and all(row) for row in rows)
    for folder in shipped("assets").iterdir():
        assert read_manifest(folder)["name"] in (folder / "README.md").read_text(encoding="utf-8")
    sizes = [path.stat().st_size / 2**20 for path in shipped("assets").rglob("*.*")]
    assert sum(sizes) <= 54 and max(sizes) <= 15
