import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from typer.testing import CliRunner

import nlgtui
from nlgtui.cli.main import app
from nlgtui.core.folders import shipped
from nlgtui.core.words import relation_words

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

INPUTS = Path(__file__).parent / "inputs"
APPENDIX = shipped("samples") / "appendix.txt"


@pytest.fixture(autouse=True)
def _own_data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("NLGTUI_DATA", str(tmp_path / "data"))


@pytest.fixture
def save(tmp_path):
    def write(name, content, encoding="utf-8"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return write


def named(source):
    """A source's facts as a text would say them."""
    return [(source.entities[s], relation_words(r), source.entities[o]) for s, r, o in source.facts]


def facts_in(path, notices=None, **options):
    notify = [].append if notices is None else notices.append
    return [named(source) for source in nlgtui.read(path, nlgtui.ReadOptions(**options), notify)]


def command(*arguments):
    return [sys.executable, "-m", "nlgtui", *map(str, arguments)]


def run(*arguments, stdin=None, **details):
    environment = os.environ | {"COLUMNS": "200"}
    return subprocess.run(
        command(*arguments), input=stdin or "", capture_output=True, encoding="utf-8", env=environment, **details
    )


def call(*arguments):
    """As `run`, in this process, where torch is loaded already. What `main` would report is raised."""
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def failures(path, **options):
    """A file's bad items, as (line, cause)."""
    try:
        items = list(nlgtui.read(path, nlgtui.ReadOptions(**options)))
    except nlgtui.InputError as error:
        items = [error]
    return [(item.line, item.cause) for item in items if isinstance(item, nlgtui.InputError)]
