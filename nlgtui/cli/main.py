"""The `nlgtui` command."""

import gc
import io
import sys

import typer

from nlgtui.cli.evaluate import evaluate
from nlgtui.cli.explore import explore
from nlgtui.cli.export import export
from nlgtui.cli.generate import generate
from nlgtui.cli.models import models
from nlgtui.cli.plans import plans
from nlgtui.cli.reporting import UNUSABLE, tell
from nlgtui.cli.train import train
from nlgtui.core.errors import NlgtuiError

app = typer.Typer(
    help="Explore data-to-text generation: from a graph or table, to ranked plans, to English text.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (explore, generate, plans, export, train, evaluate, models):
    app.command()(command)


def main() -> None:
    # Importing torch makes so many objects that the default threshold costs a third of a second, and stalls later.
    gc.set_threshold(50_000)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="backslashreplace")
    try:
        app(prog_name="nlgtui")
    except (NlgtuiError, OSError) as error:
        tell(error)
        sys.exit(UNUSABLE)
    finally:
        gc.freeze()  # Else the interpreter searches all of torch for garbage on its way out.
