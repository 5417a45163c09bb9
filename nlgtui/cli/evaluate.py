"""`nlgtui evaluate`"""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from nlgtui.cli.options import Files, with_groups
from nlgtui.cli.reporting import UNUSABLE, Tally, progress_bar, tell
from nlgtui.core.errors import InputError, NlgtuiError
from nlgtui.core.pair import Pair
from nlgtui.core.selection import Selection
from nlgtui.core.source import Source
from nlgtui.core.system import Settings
from nlgtui.pipeline import Pipeline
from nlgtui.readers.inputs import ReadOptions

if TYPE_CHECKING:
    from nlgtui.metrics.report import Measure


def _print(systems: Sequence[str], report: Mapping[str, "Measure"], layout: str) -> None:
    if layout == "json":
        measures = {name: measure._asdict() for name, measure in report.items()}
        print(json.dumps({"systems": systems, "measures": measures}))
    else:
        from rich import get_console

        from nlgtui.render.reports import report_table

        get_console().print(report_table(systems, report))


def _generated(pipeline: Pipeline, sources: list[Source], selection: Selection, tally: Tally) -> list[list[Pair]]:
    found: list[list[Pair]] = []
    with progress_bar("Generating") as show:
        for outcome in pipeline.run(sources, selection):
            if isinstance(outcome, InputError):
                tally.fail(outcome)
            found.append([] if isinstance(outcome, InputError) else outcome)
            show(total=len(sources), advance=1)
    return found


def _describe(files: list[str], options: ReadOptions, layout: str) -> None:
    from nlgtui.metrics.report import described

    tally = Tally()
    corpora = [list(tally.sources([file], options)) for file in files]
    if tally.status != UNUSABLE:
        for file, corpus in zip(files, corpora, strict=True):
            if not any(source.references for source in corpus):
                raise InputError("no source comes with a text; in a table, --reference-column names them", file)
        _print(files, described(corpora), layout)
    tally.exit()


def _check_sheet(sheet: Path, systems: int) -> None:
    from nlgtui.readers.sheet import key_path

    if systems != 2:
        raise NlgtuiError("a sheet compares two systems: ours and one --texts file, or two with --no-generate")
    if sheet.suffix.lower() != ".csv" or not sheet.parent.is_dir():
        raise NlgtuiError(f"{sheet}: a sheet is a .csv file in a folder that exists")
    if taken := next((path for path in (sheet, key_path(sheet)) if path.exists()), None):
        raise NlgtuiError(f"{taken} exists, and may hold someone's ratings; name a new file")


@with_groups
def evaluate(
    files: Files,
    selection: Selection,
    options: ReadOptions,
    settings: Settings,
    texts: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE", help="Another system's texts: a line a source, or exported JSONL; repeatable."),
    ] = None,
    generate: Annotated[bool, typer.Option(help="Score our own texts too.")] = True,
    sheet: Annotated[Path | None, typer.Option(metavar="OUT.csv", help="Write a blind rating sheet too.")] = None,
    corpus: Annotated[bool, typer.Option("--corpus", help="Describe each file's own texts instead.")] = False,
    layout: Annotated[Literal["table", "json"], typer.Option("--format")] = "table",
) -> None:
    """Score texts against their sources and references, or tally a rating sheet that is filled in."""
    from nlgtui.metrics.report import Measure, choice_f1, measured, tallied
    from nlgtui.readers.outputs import read_outputs
    from nlgtui.readers.sheet import is_sheet, key_path, read_sheet
    from nlgtui.writers.sheet import write_sheet

    if corpus:
        _describe(files, options, layout)
    if len(files) == 1 and is_sheet(files[0]):
        names, ratings = read_sheet(files[0])
        _print(names, tallied(ratings), layout)
        return
    others = list(dict.fromkeys(texts or []))
    if not (generate or others):
        raise NlgtuiError("--no-generate needs --texts")
    if sheet:
        _check_sheet(sheet, generate + len(others))
    pipeline, tally = Pipeline(settings, tell), Tally()
    sources = list(tally.sources(files, options))
    if tally.status == UNUSABLE:
        tally.exit()
    systems = {name: read_outputs(name, sources) for name in others}
    f1 = None
    if generate:
        ours = f"nlgtui {pipeline.system_for(sources[0]).model_name(sources[0])}"
        pairs = _generated(pipeline, sources, selection, tally)
        # A source that fails counts as an empty text.
        systems = {ours: [[pair.text for pair in own] or [""] for own in pairs], **systems}
        f1 = choice_f1([own[0] for own in pairs if own])
    firsts = {name: [texts[0] for texts in system] for name, system in systems.items()}
    if sheet:
        write_sheet(sheet, sources, firsts, settings.seed)
        tell(f"wrote {sheet}; keep {key_path(sheet)} from the raters, and put it back beside the sheet to tally it")
    if not any(source.references for source in sources):
        tell("no source comes with a text, so there is no BLEU or chrF++; in a table, --reference-column names them")
    audits = [
        [pipeline.system_for(source).audit(source, text) for source, text in zip(sources, system, strict=True)]
        for system in firsts.values()
    ]
    report = measured(list(systems.values()), audits, [source.references for source in sources])
    if f1 is not None:
        report["choice F1"] = Measure(
            [f1, *[None] * len(others)], about="of the records chosen, against the gold plans"
        )
    _print(list(systems), report, layout)
    tally.exit()
