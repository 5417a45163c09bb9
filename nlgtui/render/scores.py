"""Counts and scores as short text and small pictures."""

from collections.abc import Mapping, Sequence

from rich.table import Table
from rich.text import Text

_EIGHTHS = " ▏▎▍▌▋▊▉█"
_COLUMN_HEIGHTS = " ▁▂▃▄▅▆▇█"


def plan_count(count: int | None, exact: bool) -> str:
    if count is None:
        return "some of many plans"
    return f"{count:,} plan{'s' * (count != 1)}" + ", ranked by a bounded search" * (not exact)


def bar(share: float, width: int) -> str:
    """
    >>> bar(0.5, 3)
    '█▌ '
    """
    eighths = max(1, round(min(share, 1) * width * 8))
    return ("█" * (eighths // 8) + _EIGHTHS[eighths % 8]).rstrip().ljust(width)


def terms_table(terms: Mapping[str, float], best: Mapping[str, float]) -> Table:
    """Each expert's term, and how it differs from the best plan's."""
    table = Table(box=None, padding=(0, 1), pad_edge=False, header_style="dim")
    table.add_column("expert", no_wrap=True)
    table.add_column("term", justify="right", no_wrap=True)
    table.add_column("vs best", justify="right", no_wrap=True)
    for expert, term in terms.items():
        gap = term - best.get(expert, 0)
        change = Text(f"{gap:+.2f}", "green" if gap > 0 else "red") if abs(gap) >= 0.005 else ""
        table.add_row(Text(expert), f"{term:.2f}", change)
    return table


def plot(scores: Sequence[float], height: int, marked: int | None = None) -> Text:
    """A column for each score, with the highest and lowest written at the side."""
    low, high = min(scores), max(scores)
    levels = [
        1 + round((score - low) / (high - low) * (height * 8 - 1)) if high > low else height * 8 for score in scores
    ]
    text = Text(no_wrap=True)
    for row in reversed(range(height)):
        label = f"{high:.1f}" if row == height - 1 else f"{low:.1f}" if row == 0 else ""
        text.append(f"{label:>6} ", "dim")
        for place, level in enumerate(levels):
            text.append(_COLUMN_HEIGHTS[min(8, max(0, level - row * 8))], "bold" if place == marked else "dim")
        text.append("\n")
    return text + Text("" if marked is None else " " * (7 + marked) + "▲")
