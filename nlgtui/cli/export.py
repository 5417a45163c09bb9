"""`nlgtui export`"""

import sys
from collections.abc import Callable
from itertools import tee
from pathlib import Path
from tempfile import gettempdir
from typing import Annotated

import typer

from nlgtui.cli.options import Files, with_groups
from nlgtui.cli.reporting import Tally, progress_bar, tell
from nlgtui.cluster import run_on_cluster
from nlgtui.core.errors import InputError, NlgtuiError
from nlgtui.core.selection import Selection
from nlgtui.core.source import digest
from nlgtui.core.system import Settings
from nlgtui.pipeline import Pipeline
from nlgtui.readers.files import read
from nlgtui.readers.inputs import Items, ReadOptions
from nlgtui.writers.files import WRITERS, check_target, write
from nlgtui.writers.journal import Journal, journal_path

_RESUME = "run the same command to resume"


def _confirm_overwrite(output: Path) -> None:
    can_ask = sys.stdin.isatty() and sys.stderr.isatty()
    if not (can_ask and typer.confirm(f"{output} exists. Overwrite it?", err=True)):
        raise NlgtuiError(f"{output} exists; --force overwrites it")


def _items(files: list[str], options: ReadOptions) -> Items:
    """An unreadable file stops the run, so that no export lacks a file. What was done before it is kept."""
    for file in files:
        yield from read(file, options, tell)


def _total(files: list[str], options: ReadOptions) -> int | None:
    """For the progress bar, when reading twice is possible and quick."""
    if sys.stderr.isatty() and all(Path(f).is_file() and Path(f).stat().st_size < 5_000_000 for f in files):
        try:
            return sum(1 for file in files for _ in read(file, options))
        except InputError:
            pass
    return None


class _Count:
    def __init__(self, tally: Tally, show: Callable[..., None]) -> None:
        self._tally, self._show = tally, show
        self.done = self.failed = 0

    def add(self, failure: InputError | None) -> None:
        if failure:
            self._tally.fail(failure)
        self.done, self.failed = self.done + (not failure), self.failed + bool(failure)
        self._show(advance=1, description=f"{self.done:,} sources")


@with_groups
def export(
    files: Files,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="OUT", help=f"One of {' '.join(WRITERS)}")],
    selection: Selection,
    options: ReadOptions,
    settings: Settings,
    force: Annotated[bool, typer.Option("--force", "-f", help="Overwrite OUT without asking.")] = False,
    cluster: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
    ] = None,
) -> None:
    """Write plan and text pairs to a file. A run that was cut short resumes."""
    from filelock import FileLock, Timeout

    check_target(output, files)
    if missing := next((file for file in files if file != "-" and not Path(file).exists()), None):
        raise InputError("no such file or directory", missing)
    if output.exists() and not force:
        _confirm_overwrite(output)
    pipeline, tally, partial = Pipeline(settings, tell), Tally(), journal_path(output)
    lock = Path(gettempdir()) / f"nlgtui-{digest(str(output.resolve()))}.lock"
    try:
        with FileLock(lock, blocking=False), partial.open("a+b") as file, progress_bar("Exporting") as show:
            show(total=_total(files, options))
            journal, count = Journal(file, (selection, pipeline.fingerprint())), _Count(tally, show)
            items, inputs = tee(journal.skip_done(_items(files, options), count.add))
            outcomes = (
                run_on_cluster(cluster, inputs, selection, settings) if cluster else pipeline.run(inputs, selection)
            )
            for outcome, item in zip(outcomes, items, strict=True):
                journal.add(item, outcome)
                count.add(outcome if isinstance(outcome, InputError) else None)
            if count.done:
                write(journal.records(), output)
        partial.unlink()
    except Timeout as error:
        raise NlgtuiError(f"another export is writing {output}") from error
    except OSError as error:
        raise NlgtuiError(f"{output}: {(error.strerror or str(error)).lower()}; {_RESUME}") from error
    except KeyboardInterrupt:
        tell(f"stopped; {_RESUME}")
        raise
    finally:
        if partial.exists() and not partial.stat().st_size:
            partial.unlink()
    if not count.done:
        raise NlgtuiError(f"every source failed, so {output} was not written")
    tell(
        f"wrote {count.done:,} source{'s' * (count.done != 1)} to {output}"
        + f"; {count.failed:,} failed" * bool(count.failed)
    )
    tally.exit()
