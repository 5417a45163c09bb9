"""Picks a writer by the file's extension. A file appears whole or not at all."""

from collections.abc import Iterable
from importlib import import_module
from pathlib import Path

from nlgtui.core.errors import NlgtuiError
from nlgtui.core.pair import Record

WRITERS = {
    ".jsonl": "jsonl",
    ".csv": "delimited",
    ".xlsx": "workbook",
    ".md": "markdown",
    ".html": "page",
    ".xml": "webnlg",
}


def check_target(path: Path, inputs: Iterable[str] = ()) -> None:
    if path.suffix.lower() not in WRITERS:
        raise NlgtuiError(f"{path}: the extension must be one of {', '.join(WRITERS)}")
    if path.is_dir() or not path.parent.is_dir():
        raise NlgtuiError(f"{path}: {'is a folder' if path.is_dir() else 'its folder does not exist'}")
    if path.exists() and any(Path(name).exists() and path.samefile(name) for name in inputs):
        raise NlgtuiError(f"{path}: is an input, and inputs are never overwritten")


def write(records: Iterable[Record], path: Path) -> None:
    draft = path.with_name(f".{path.name}.draft")
    try:
        import_module(f"nlgtui.writers.{WRITERS[path.suffix.lower()]}").write(records, draft)
        if path.exists():
            draft.chmod(path.stat().st_mode)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
