"""Where the shipped models and samples are, and what every model folder starts with."""

import gzip
import json
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from nlgtui.core.errors import ModelError

MODEL_FORMAT = 1
CHECKPOINT = "checkpoint.safetensors"
_MANIFEST = "model.json"

Made = TypeVar("Made")


def shipped(name: str) -> Path:
    """`assets` or `samples`: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).resolve().parents[1]
    return package / name if (package / name).is_dir() else package.parent / name


def samples(system: str | None = None) -> list[Path]:
    """Those of one system, or of all that an input picks by itself. The graph system's stand at the top."""
    names = [system] if system else ["graph", "rst", "eds", "amr", "code"]
    folders = (shipped("samples") / name.removeprefix("graph") for name in names)
    return [path for folder in folders for path in sorted(folder.glob("*.*")) if path.suffix != ".rules"]


def is_model(folder: Path) -> bool:
    return (folder / _MANIFEST).is_file()


def read_manifest(folder: Path) -> dict[str, Any]:
    try:
        manifest: dict[str, Any] = json.loads((folder / _MANIFEST).read_text(encoding="utf-8"))
        if manifest["format"] > MODEL_FORMAT:
            raise ModelError(f"{folder} was made by a newer nlgtui (model format {manifest['format']}); upgrade")
        if not {"name", "system"} <= manifest.keys():
            raise ModelError(f"{folder / _MANIFEST} does not name its model and system")
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise ModelError(f"{folder} is not a model folder: it has no readable {_MANIFEST}") from error
    return manifest


def write_manifest(folder: Path, **fields: object) -> None:
    (folder / _MANIFEST).write_text(json.dumps({"format": MODEL_FORMAT} | fields, indent=1) + "\n", encoding="utf-8")


def read_table(path: Path, make: Callable[..., Made]) -> Made:
    """Calls `make` with the fields of one of a model's compressed JSON files."""
    try:
        return make(**json.loads(gzip.decompress(path.read_bytes())))
    except (OSError, EOFError, zlib.error, ValueError, TypeError, KeyError) as error:
        raise ModelError(f"cannot read {path}: {error}") from error


def write_table(path: Path, **fields: object) -> None:
    path.write_bytes(gzip.compress(json.dumps(fields, separators=(",", ":")).encode(), mtime=0))
