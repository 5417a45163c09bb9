"""`nlgtui generate`"""

import sys
from collections.abc import Iterator

from nlgtui.cli.options import Files, with_groups
from nlgtui.cli.printing import Layout, print_outcomes
from nlgtui.cli.reporting import Tally, progress_bar, tell
from nlgtui.core.selection import Selection
from nlgtui.core.system import Settings
from nlgtui.pipeline import Outcome, Pipeline
from nlgtui.readers.inputs import ReadOptions


@with_groups
def generate(
    files: Files, selection: Selection, options: ReadOptions, settings: Settings, layout: Layout = None
) -> None:
    """Write the texts of each source's best plans."""
    pipeline, tally = Pipeline(settings, tell), Tally()
    # In a terminal, the texts themselves show the progress.
    with progress_bar("Generating", shown=not sys.stdout.isatty()) as show:

        def counted() -> Iterator[Outcome]:
            for count, outcome in enumerate(pipeline.run(tally.read(files, options), selection), 1):
                show(description=f"{count:,} sources")
                yield outcome

        print_outcomes(counted(), layout, tally)
    tally.exit()
