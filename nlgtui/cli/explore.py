"""`nlgtui explore`"""

import os
import sys
from typing import Annotated

import typer

from nlgtui.cli.options import with_groups
from nlgtui.cli.reporting import tell
from nlgtui.core.errors import NlgtuiError
from nlgtui.core.folders import samples
from nlgtui.core.system import Settings
from nlgtui.pipeline import Pipeline
from nlgtui.readers.inputs import ReadOptions, standard_input


@with_groups
def explore(
    options: ReadOptions,
    settings: Settings,
    files: Annotated[list[str] | None, typer.Argument(metavar="[FILE...]", help="Default: the samples.")] = None,
) -> None:
    """Browse, edit and keep plans, beside the texts they become."""
    if not sys.stdout.isatty():
        raise NlgtuiError("the explorer needs a terminal; `generate` and `plans` write to a pipe")
    if "-" in (files or ()):
        standard_input(sys.stdin)
    if not sys.stdin.isatty():
        os.dup2(os.open("CON" if os.name == "nt" else "/dev/tty", os.O_RDONLY), sys.stdin.fileno())
    # The screen keeps a core to itself, and gets the interpreter back quickly from the other threads.
    os.environ.setdefault("OMP_NUM_THREADS", str(max(1, (os.cpu_count() or 2) // 2)))
    sys.setswitchinterval(0.001)
    os.environ.setdefault("TEXTUAL_FPS", "120")  # A key's answer waits for the next frame.

    from nlgtui.tui.app import Explorer

    app = Explorer(settings, files or [str(path) for path in samples(Pipeline(settings).chosen)], options)
    app.run()
    for path in app.bench.unfinished_exports:
        tell(f"the export to {path} had not finished")
    sys.stdout.flush()
    # A thread may be in the middle of importing torch or of a search. Nothing it holds needs saving.
    os._exit(app.return_code or 0)
