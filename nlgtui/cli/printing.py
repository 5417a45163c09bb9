"""Pairs on standard output: for people, as plain lines, or as records."""

import sys
from collections.abc import Iterable
from typing import Annotated, Literal

import typer

from nlgtui.cli.reporting import Tally
from nlgtui.core.errors import InputError
from nlgtui.core.pair import Pair
from nlgtui.core.views import unmarked
from nlgtui.core.words import printable
from nlgtui.pipeline import Outcome
from nlgtui.writers.jsonl import dumps

Layout = Annotated[
    Literal["full", "text", "jsonl"] | None,
    typer.Option("--format", help="Default: full in a terminal, else text: a line for each plan.", show_default=False),
]


def _line(pair: Pair) -> str:
    if pair.realization:
        return printable(pair.text)
    return f"{printable(pair.source.id)}\t{pair.plan.rank}\t{pair.plan.score:.4f}\t{printable(unmarked(pair.notation))}"


def _print_full(pairs: list[Pair]) -> None:
    from rich import get_console
    from rich.table import Table

    from nlgtui.render.painter import Painter, plain
    from nlgtui.render.scores import plan_count

    first, console = pairs[0], get_console()
    painter = Painter(first.source)
    console.print(
        plain(f"{first.source.file} · {first.source.id} · {plan_count(first.plan_count, first.exact)}", "dim")
    )
    table = Table.grid(padding=(0, 2))
    table.add_column(justify="right", no_wrap=True)
    table.add_column(justify="right", no_wrap=True, style="dim")
    table.add_column(overflow="fold")
    for pair in pairs:
        table.add_row(f"{pair.plan.rank:,}", f"{pair.plan.score:.2f}", painter.marked(pair.notation))
        if pair.realization:
            table.add_row("", "", painter.text(pair.realization))
            for fault in pair.realization.faults:
                table.add_row("", "", plain(f"⚠ {fault.kind}: {fault.detail}", "dim"))
            table.add_row()
    console.print(table, *([] if first.realization else [""]))


def print_outcomes(outcomes: Iterable[Outcome], layout: str | None, tally: Tally) -> None:
    layout = layout or ("full" if sys.stdout.isatty() else "text")
    for outcome in outcomes:
        if isinstance(outcome, InputError):
            tally.fail(outcome)
        elif layout == "full":
            _print_full(outcome)
        else:
            sys.stdout.writelines(f"{dumps(pair.record()) if layout == 'jsonl' else _line(pair)}\n" for pair in outcome)
    sys.stdout.flush()
