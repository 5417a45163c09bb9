"""Messages on standard error, and the exit status that they add up to."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

import typer

from nlgtui.core.errors import InputError
from nlgtui.core.source import Source
from nlgtui.core.words import printable
from nlgtui.readers.files import read
from nlgtui.readers.inputs import Items, ReadOptions

SOME_FAILED, UNUSABLE = 1, 2


def tell(message: object) -> None:
    print(f"nlgtui: {printable(str(message))}", file=sys.stderr)


class Tally:
    def __init__(self) -> None:
        self.status = 0

    def fail(self, error: InputError, status: int = SOME_FAILED) -> None:
        tell(error)
        self.status = max(self.status, status)

    def read(self, files: Iterable[str], options: ReadOptions) -> Items:
        """An unreadable file is reported, and the next one is read."""
        for file in files:
            try:
                yield from read(file, options, tell)
            except InputError as error:
                self.fail(error, UNUSABLE)

    def sources(self, files: Iterable[str], options: ReadOptions) -> Iterator[Source]:
        """As `read`, with bad sources reported too."""
        for item in self.read(files, options):
            if isinstance(item, InputError):
                self.fail(item)
            else:
                yield item

    def exit(self) -> None:
        raise typer.Exit(self.status)


@contextmanager
def progress_bar(label: str, shown: bool = True) -> Iterator[Callable[..., None]]:
    """Gives a function that takes Rich's `update` arguments. Nothing is drawn unless standard error is a terminal."""
    if not (shown and sys.stderr.isatty()):
        yield lambda **_: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn, TimeRemainingColumn

    columns = (
        label,
        BarColumn(),
        TextColumn("{task.description}", markup=False),
        TimeElapsedColumn(),
        TimeRemainingColumn(),
    )
    with Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False, speed_estimate_period=120
    ) as bar:
        task = bar.add_task("", total=None)
        yield lambda **changes: bar.update(task, **changes)
