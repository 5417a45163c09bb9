"""Exports from the explorer: the starred pairs, those on screen, or the best of the source."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from nlgtui.core.errors import NlgtuiError
from nlgtui.core.pair import Pair
from nlgtui.core.system import Checkpoint
from nlgtui.tui.listing import starred_pairs
from nlgtui.tui.workbench import Workbench
from nlgtui.writers.files import write


class Export(NamedTuple):
    path: Path
    which: str
    """starred, visible or top"""
    top: int


def start_export(bench: Workbench, export: Export, visible: range) -> None:
    pipeline, state, marks = bench.pipeline, bench.state, dict(bench.marks)
    on_screen, sources = list(filter(None, map(bench.row, visible))), list(bench.catalogue.sources)

    def chosen() -> list[Pair]:
        if export.which == "starred":
            origins = bench.stars.origins()
            originals = {key: source for source in sources if (key := source.key()) in origins}
            return [pair for source in originals.values() for pair in starred_pairs(pipeline, bench.stars, source)]
        pairs = on_screen
        if export.which == "top":
            space = pipeline.system_for(state.source).space(state.source, state.only)
            plans = space.at(range(1, min(export.top, space.depth) + 1))
            pairs = [pipeline.pair(state.source, plan, space) for plan in plans]
        return [replace(pair, note=marks[pair.key].note) if pair.key in marks else pair for pair in pairs]

    def work(checkpoint: Checkpoint) -> int:
        if not (pairs := chosen()):
            raise NlgtuiError(f"nothing is {export.which}, so nothing was exported")
        made = iter(pipeline.realize([pair for pair in pairs if not pair.realization], checkpoint))
        write(((pair if pair.realization else next(made)).record() for pair in pairs), export.path)
        return len(pairs)

    def failed(error: Exception) -> None:
        bench.unfinished_exports.discard(export.path)
        bench.fail(error)

    def done(count: int) -> None:
        bench.unfinished_exports.discard(export.path)
        bench.tell(f"Wrote {count:,} pair{'s' * (count != 1)} to {export.path}", "information")

    bench.unfinished_exports.add(export.path)
    bench.model_lane.submit(export.path, "exporting", work, done, failed)
