"""`nlgtui plans`"""

from nlgtui.cli.options import Files, with_groups
from nlgtui.cli.printing import Layout, print_outcomes
from nlgtui.cli.reporting import Tally, tell
from nlgtui.core.selection import Selection
from nlgtui.core.system import Settings
from nlgtui.pipeline import Pipeline
from nlgtui.readers.inputs import ReadOptions


@with_groups
def plans(files: Files, selection: Selection, options: ReadOptions, settings: Settings, layout: Layout = None) -> None:
    """List each source's best plans, without texts."""
    pipeline, tally = Pipeline(settings, tell), Tally()
    print_outcomes((pipeline.plan(item, selection) for item in tally.read(files, options)), layout, tally)
    tally.exit()
