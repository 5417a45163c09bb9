"""`nlgtui train`"""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from nlgtui.cli.options import Files, with_groups
from nlgtui.cli.reporting import UNUSABLE, Tally, progress_bar, tell
from nlgtui.core.errors import NlgtuiError
from nlgtui.core.folders import CHECKPOINT
from nlgtui.core.system import Progress, Schedule, Settings
from nlgtui.pipeline import Pipeline
from nlgtui.readers.inputs import ReadOptions

_STEPS_PER_LOG_LINE = 20


@with_groups
def train(
    files: Files,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FOLDER", help="Where the new model goes.")],
    options: ReadOptions,
    settings: Settings,
    epochs: Annotated[int, typer.Option(min=0, help="Passes over the data; 0 learns a new planner alone.")] = 2,
    minutes: Annotated[float | None, typer.Option(min=0.01, help="Finish within this time.")] = None,
    rate: Annotated[
        float | None, typer.Option(min=0, help="Peak learning rate. Default: 3e-4, or 8e-4 from the base.")
    ] = None,
    from_base: Annotated[
        bool, typer.Option("--from-base", help="Start from T5-small, not from a trained model.")
    ] = False,
    unlabelled: Annotated[
        list[str] | None, typer.Option(metavar="FILE", help="Also self-train on this file's sources; repeatable.")
    ] = None,
) -> None:
    """Train a model on sources that come with texts. A run that was cut short resumes."""
    if output.exists() and (not output.is_dir() or any(output.iterdir())) and not (output / CHECKPOINT).exists():
        raise NlgtuiError(f"{output} exists and holds no run to resume; name a new folder")
    if unlabelled and from_base:
        raise NlgtuiError("self-training needs a trained model to start from; leave out --from-base")
    pipeline, tally = Pipeline(settings, tell), Tally()
    sources = [source for source in tally.sources(files, options) if source.references]
    pool = [replace(source, references=(), gold_plans=()) for source in tally.sources(unlabelled or [], options)]
    if tally.status == UNUSABLE:
        tally.exit()
    if not sources:
        raise NlgtuiError("nothing to train on: no source comes with a text; in a table, --reference-column names them")

    output.mkdir(parents=True, exist_ok=True)
    schedule = Schedule(epochs, minutes, rate or (8e-4 if from_base else 3e-4), from_base=from_base)
    with progress_bar("Training") as show:

        def report(progress: Progress) -> None:
            summary = f"step {progress.step}, loss {progress.loss:.3f}"
            show(total=1, completed=progress.done, description=summary)
            if not sys.stderr.isatty() and progress.step % _STEPS_PER_LOG_LINE == 0:
                tell(f"{progress.done:.0%}, {summary}")

        pipeline.system_for(sources[0]).train(sources + pool, output, schedule, report)
    (output / CHECKPOINT).unlink(missing_ok=True)
    tell(f"wrote the model to {output}; use it with --model {output}")
    tally.exit()
