"""Systems' figures side by side."""

from collections.abc import Mapping, Sequence

from rich.console import Group
from rich.table import Table

from nlgtui.metrics.report import Measure
from nlgtui.render.painter import plain


def _figure(value: float | None, p_value: float | None) -> str:
    figure = "-" if value is None else f"{value:,}" if isinstance(value, int) else f"{value:.1f}"
    return figure if p_value is None else f"{figure} (p {'< 0.001' if p_value < 0.001 else f'= {p_value:.3f}'})"


def report_table(systems: Sequence[str], report: Mapping[str, Measure]) -> Group:
    table = Table(box=None, pad_edge=False, padding=(0, 2))
    table.add_column(no_wrap=True)
    for system in systems:
        table.add_column(plain(system), overflow="fold")
    for name, (values, p_values, _) in report.items():
        table.add_row(name, *map(_figure, values, p_values or [None] * len(values)))
    notes = [f"{name}: {measure.about}" for name, measure in report.items() if measure.about]
    notes += ["p is for the difference from the first system"] * (len(systems) > 1)
    return Group(table, "", *(plain(note, "dim") for note in notes))
