"""The options that several commands share, and a way to give a command a whole group of them."""

import inspect
import re
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from nlgtui.core.selection import Selection
from nlgtui.core.system import Settings
from nlgtui.readers.files import FORMATS
from nlgtui.readers.inputs import ReadOptions

Files = Annotated[
    list[str], typer.Argument(metavar="FILE...", help="Graphs, tables, plans or code; - is standard input.")
]


def _in_panel(panel: str) -> Callable[..., Any]:
    return lambda *names, **details: typer.Option(*names, rich_help_panel=panel, show_default=False, **details)


_reading, _model, _plans = _in_panel("Reading"), _in_panel("Model"), _in_panel("Which plans")


def reading(
    from_format: Annotated[str | None, _reading("--from", metavar="FORMAT", help=f"{', '.join(FORMATS)}.")] = None,
    language: Annotated[str, _reading(metavar="TAG", help="The language of RDF labels. Default: en.")] = "en",
    around: Annotated[str | None, _reading(metavar="ENTITY", help="Only this entity's facts; an id or a name.")] = None,
    hops: Annotated[int, _reading(min=1, max=20, metavar="N", help="How far from an entity to go. Default: 1.")] = 1,
    each: Annotated[bool, _reading("--each", help="A text for each entity, as large graphs get anyway.")] = False,
    name_column: Annotated[str | None, _reading(metavar="COLUMN", help="The column that names a row.")] = None,
    columns: Annotated[str, _reading(metavar="A,B", help="Say only these columns.")] = "",
    reference_column: Annotated[str | None, _reading(metavar="COLUMN", help="The column of people's texts.")] = None,
    sheet: Annotated[str | None, _reading(metavar="NAME", help="Only this sheet of a workbook.")] = None,
    decimal: Annotated[Literal["point", "comma"] | None, _reading(help="The decimal sign, if it is unclear.")] = None,
    dates: Annotated[Literal["dmy", "mdy"] | None, _reading(help="How to read 01/02/2024.")] = None,
    wordings: Annotated[Path | None, _reading(metavar="FILE", help="Your own wordings, in TOML.")] = None,
    compare: Annotated[bool, _reading("--compare", help="Describe each row against the row before it.")] = False,
    against: Annotated[str | None, _reading(metavar="ROW", help="Compare each row with this one, by name.")] = None,
    rules: Annotated[Path | None, _reading(metavar="FILE", help="Your own transducer rules, for EDS.")] = None,
) -> ReadOptions:
    chosen = tuple(filter(None, map(str.strip, columns.split(","))))
    sign: Literal[".", ","] | None = None if decimal is None else "." if decimal == "point" else ","
    return ReadOptions(
        *(from_format, language, around, hops, each, name_column, chosen, reference_column, sheet, sign, dates),
        *(wordings, compare, against, rules),
    )


def settings(
    system: Annotated[str | None, _model(metavar="NAME", help="Default: the one that fits the input.")] = None,
    model: Annotated[Path | None, _model(metavar="FOLDER", help="A model that `train` made.")] = None,
    device: Annotated[str | None, _model(metavar="NAME", help="Default: cuda, else mps, else cpu.")] = None,
    seed: Annotated[int, _model(metavar="N", help="For sampling and training. Default: 0.")] = 0,
    rerank: Annotated[bool, _model("--rerank", help="Search widely and rerank for every sentence. Slower.")] = False,
    strict: Annotated[bool, _model("--strict", help="Fail a source whose text has any fault.")] = False,
) -> Settings:
    return Settings(system, model and model.absolute(), device, seed, rerank, strict)


def selection(
    count: Annotated[int | None, _plans("-n", min=1, metavar="N", help="The N best plans. Default: 1.")] = None,
    spread: Annotated[int | None, _plans(min=1, metavar="K", help="K plans at even steps down the ranking.")] = None,
    sample: Annotated[int | None, _plans(min=1, metavar="K", help="K plans drawn at random.")] = None,
    within: Annotated[str | None, _plans(metavar="10%", help="Draw on this top share of the plans only.")] = None,
    seed: int = 0,
) -> Selection:
    if sum(way is not None for way in (count, spread, sample)) > 1:
        raise typer.BadParameter("give only one of -n, --spread and --sample")
    number = re.fullmatch(r"(\d*\.?\d+) ?(%?)", within or "100%")
    share = float(number[1]) / (100 if number[2] else 1) if number else 0
    if not 0 < share <= 1:
        raise typer.BadParameter("expected a share such as 10% or 0.1", param_hint="--within")
    return Selection(spread or sample or count or 1, "spread" if spread else "sample" if sample else "top", share, seed)


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Replaces each parameter that is annotated with a group's type by that group's options."""
    makers: dict[object, Callable[..., object]] = {Selection: selection, ReadOptions: reading, Settings: settings}
    parameters: dict[str, inspect.Parameter] = {}
    groups = {}
    for name, parameter in inspect.signature(command).parameters.items():
        if maker := next((maker for kind, maker in makers.items() if parameter.annotation is kind), None):
            groups[name] = maker, inspect.signature(maker).parameters
            parameters |= groups[name][1]
        else:
            parameters[name] = parameter

    @wraps(command)
    def expanded(**given: Any) -> None:
        made = {
            name: maker(**{option: given[option] for option in options}) for name, (maker, options) in groups.items()
        }
        command(**made, **{name: given[name] for name in inspect.signature(command).parameters if name not in made})

    keywords = [parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY) for parameter in parameters.values()]
    expanded.__signature__ = inspect.Signature(keywords)  # type: ignore[attr-defined]
    expanded.__annotations__ = {name: parameter.annotation for name, parameter in parameters.items()}
    return expanded
