"""`nlgtui generate`"""

from nlgtui.cli.options import Files, with_groups
from nlgtui.cli.printing import Layout, print_outcomes
from nlgtui.cli.reporting import Tally, tell
from nlgtui.core.selection import Selection
from nlgtui.core.system import Settings
from nlgtui.pipeline import Pipeline
from nlgtui.readers.inputs import ReadOptions


@with_groups
def generate(
    files: Files, selection: Selection, options: ReadOptions, settings: Settings, layout: Layout = None
) -> None:
    """Write the texts of each source's best plans."""
    tally = Tally()
    print_outcomes(Pipeline(settings, tell).run(tally.read(files, options), selection), layout, tally)
    tally.exit()
