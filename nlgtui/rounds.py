"""The one loop for self-training and paired training: each round's model labels the pool for the next."""

import shutil
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from nlgtui.core.folders import CHECKPOINT, is_model
from nlgtui.core.source import Source
from nlgtui.core.system import Progress, Schedule, Settings, System

ROUNDS = "rounds"
"""The folder of a run's earlier rounds, which goes when the last is done."""


def train_in_rounds(
    make: Callable[[Settings], System],
    settings: Settings,
    sources: Sequence[Source],
    pool: Sequence[Source],
    rounds: int,
    out: Path,
    schedule: Schedule,
    report: Callable[[Progress], None] = lambda _: None,
) -> None:
    """From the base there is no model to label with, so a round on the labelled sources alone comes first."""
    stages = [sources] * (schedule.from_base or not pool) + [[*sources, *pool]] * (rounds if pool else 0)
    schedule = replace(schedule, minutes=schedule.minutes and schedule.minutes / len(stages))
    for number, stage in enumerate(stages):
        folder = out if number == len(stages) - 1 else out / ROUNDS / str(number)

        def report_share(progress: Progress, before: int = number) -> None:
            report(progress._replace(done=(before + progress.done) / len(stages)))

        if folder == out or not is_model(folder):
            folder.mkdir(parents=True, exist_ok=True)
            make(settings).train(stage, folder, schedule, report_share)
            (folder / CHECKPOINT).unlink(missing_ok=True)
        settings, schedule = replace(settings, model=folder), replace(schedule, from_base=False)
    shutil.rmtree(out / ROUNDS, ignore_errors=True)
