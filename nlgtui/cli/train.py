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
from nlgtui.core.source import Source
from nlgtui.core.system import Progress, Schedule, Settings
from nlgtui.pipeline import Pipeline
from nlgtui.readers.inputs import ReadOptions
from nlgtui.readers.outputs import read_lines
from nlgtui.rounds import ROUNDS, train_in_rounds

_STEPS_PER_LOG_LINE = 20


@with_groups
def train(
    files: Files,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FOLDER", help="Where the new model goes.")],
    options: ReadOptions,
    settings: Settings,
    epochs: Annotated[
        int | None,
        typer.Option(min=0, help="Passes over the data; 0 learns a graph planner alone. Default: the system's."),
    ] = None,
    minutes: Annotated[float | None, typer.Option(min=0.01, help="Finish within this time.")] = None,
    rate: Annotated[float | None, typer.Option(min=0, help="Peak learning rate. Default: the system's.")] = None,
    from_base: Annotated[
        bool, typer.Option("--from-base", help="Start from nothing but T5-small or the data, not from a trained model.")
    ] = False,
    unlabelled: Annotated[
        list[str] | None, typer.Option(metavar="FILE", help="Also self-train on this file's sources; repeatable.")
    ] = None,
    unlabelled_text: Annotated[
        list[str] | None, typer.Option(metavar="FILE", help="Sentences, one a line, for paired training; repeatable.")
    ] = None,
    rounds: Annotated[int, typer.Option(min=1, metavar="N", help="How often to label anew and train again.")] = 1,
) -> None:
    """Train a model on sources that come with texts. A run that was cut short resumes."""
    is_begun = (output / CHECKPOINT).exists() or (output / ROUNDS).exists()
    if output.exists() and (not output.is_dir() or any(output.iterdir())) and not is_begun:
        raise NlgtuiError(f"{output} exists and holds no run to resume; name a new folder")
    if rounds > 1 and not (unlabelled or unlabelled_text):
        raise NlgtuiError("--rounds needs --unlabelled or --unlabelled-text")
    pipeline, tally = Pipeline(settings, tell), Tally()
    sources = [source for source in tally.sources(files, options) if source.references]
    pool = [
        replace(source, references=(), gold_plans=(), annotation="")
        for source in tally.sources(unlabelled or [], options)
    ]
    if tally.status == UNUSABLE:
        tally.exit()
    if not sources:
        raise NlgtuiError("nothing to train on: no source comes with a text; in a table, --reference-column names them")

    name = pipeline.system_for(sources[0]).name
    pool += [Source("", {}, references=(text,), system=name) for f in unlabelled_text or () for text in read_lines(f)]
    schedule = Schedule(epochs, minutes, rate, from_base=from_base)
    with progress_bar("Training") as show:

        def report(progress: Progress) -> None:
            summary = f"step {progress.step}, loss {progress.loss:.3f}"
            show(total=1, completed=progress.done, description=summary)
            if not sys.stderr.isatty() and progress.step % _STEPS_PER_LOG_LINE == 0:
                tell(f"{progress.done:.0%}, {summary}")

        train_in_rounds(
            lambda now: Pipeline(now).system(name), settings, sources, pool, rounds, output, schedule, report
        )
    tell(f"wrote the model to {output}; use it with --model {output}")
    tally.exit()
