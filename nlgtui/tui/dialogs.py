"""The explorer's small dialogs. Each hands its answer to a function, and stays open if that refuses it."""

import re
from collections.abc import Callable
from itertools import combinations
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, VerticalScroll
from textual.screen import ModalScreen
from textual.suggester import Suggester
from textual.widgets import Button, Input, Label, OptionList, Select, Static

from nlgtui.core.errors import NlgtuiError
from nlgtui.core.folders import samples
from nlgtui.core.plan import PlanFilter
from nlgtui.core.source import Source
from nlgtui.core.words import printable
from nlgtui.render.painter import plain
from nlgtui.tui.exporting import Export
from nlgtui.tui.facts import as_line
from nlgtui.writers.files import WRITERS, check_target


class Dialog(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss", "Cancel")]
    AUTO_FOCUS = "Input"

    def __init__(self, title: str) -> None:
        super().__init__()
        self._title = title

    def fields(self) -> ComposeResult:
        return ()

    def accept(self) -> None:
        """Acts on the fields, or raises `NlgtuiError` to say what is wrong with them."""

    def compose(self) -> ComposeResult:
        with VerticalScroll(classes="dialog", can_focus=False) as frame:
            frame.border_title, frame.border_subtitle = plain(self._title), "enter accepts · esc closes"
            yield from self.fields()
            yield Static(id="refusal")

    def value(self, name: str) -> str:
        return self.query_one(f"#{name}", Input).value.strip()

    def on_input_submitted(self) -> None:
        try:
            self.accept()
        except NlgtuiError as error:
            self.query_one("#refusal", Static).update(plain(str(error)))
        else:
            self.dismiss()

    def on_button_pressed(self) -> None:
        self.on_input_submitted()


class Prompt(Dialog):
    def __init__(self, title: str, hint: str, initial: str, answer: Callable[[str], None]) -> None:
        super().__init__(title)
        self._hint, self._initial, self._answer = hint, initial, answer

    def fields(self) -> ComposeResult:
        yield Static(plain(self._hint), classes="hint")
        yield Input(printable(self._initial), id="answer", compact=True, select_on_focus=False)

    def accept(self) -> None:
        self._answer(self.value("answer"))


class _Paths(Suggester):
    async def get_suggestion(self, value: str) -> str | None:
        folder, slash, start = value.rpartition("/")
        try:
            names = sorted(path.name for path in Path(folder + slash).expanduser().iterdir())
        except (OSError, RuntimeError, ValueError):
            return None
        return next(
            (folder + slash + name for name in names if start and name.startswith(start) and name.isprintable()), None
        )


def _path(typed: str) -> Path:
    try:
        return Path(typed).expanduser()
    except RuntimeError as error:
        raise NlgtuiError(f"{typed}: no such home folder") from error


class OpenDialog(Dialog):
    def __init__(self, system: str | None, answer: Callable[[str], None]) -> None:
        super().__init__("Open")
        self._samples, self._answer = samples(system), answer

    def fields(self) -> ComposeResult:
        yield Static("A file (→ completes), or tab to a sample.", classes="hint")
        yield Input(id="path", compact=True, suggester=_Paths(use_cache=False, case_sensitive=True))
        yield OptionList(*(plain(path.name) for path in self._samples), compact=True)

    def accept(self) -> None:
        if not (path := _path(self.value("path"))).is_file():
            raise NlgtuiError(f"{path}: no such file")
        self._answer(str(path))

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self._answer(str(self._samples[event.option_index]))
        self.dismiss()


def whole_number(typed: str, what: str, highest: int) -> int:
    digits = re.sub(r"[,_ ]", "", typed)
    if not (digits.isdecimal() and len(digits) < 20 and 1 <= int(digits) <= highest):
        raise NlgtuiError(f"{what} must be a number from 1 to {highest:,}")
    return int(digits)


class FilterDialog(Dialog):
    AUTO_FOCUS = "Select"

    def __init__(self, source: Source, only: PlanFilter, answer: Callable[[PlanFilter], None]) -> None:
        super().__init__("Filter the plans")
        self._source, self._only, self._answer = source, only, answer

    def fields(self) -> ComposeResult:
        source, only = self._source, self._only
        entities = [(plain(name), entity) for entity, name in source.entities.items() if entity not in source.flags]
        with Horizontal():
            yield Label("First entity")
            yield Select(entities, prompt="any", value=only.first or Select.NULL, compact=True)
        typed = {"sentences": str(only.sentences or "")} | {
            name: ", ".join(f"{one + 1}+{other + 1}" for one, other in pairs)
            for name, pairs in (("together", only.together), ("apart", only.apart))
        }
        for name, value in typed.items():
            with Horizontal():
                yield Label("Sentences" if name == "sentences" else f"Facts {name}")
                yield Input(
                    value, placeholder="any" if name == "sentences" else "such as 1+2, 3+4", id=name, compact=True
                )
        yield Button("Apply", compact=True, variant="primary")
        lines = (f"{place + 1:>3}  {printable(as_line(source, place))}" for place in range(len(source.facts)))
        yield Static("\n".join(lines), classes="hint", markup=False)

    def _pairs(self, name: str) -> tuple[tuple[int, int], ...]:
        pairs: list[tuple[int, int]] = []
        for group in filter(str.strip, self.value(name).split(",")):
            facts = sorted({whole_number(part, "a fact", len(self._source.facts)) - 1 for part in group.split("+")})
            if len(facts) < 2:
                raise NlgtuiError("join two or more facts with +, as in 1+2")
            pairs += combinations(facts, 2)
        return tuple(pairs)

    def accept(self) -> None:
        typed = self.value("sentences")
        sentences = whole_number(typed, "the number of sentences", len(self._source.facts)) if typed else None
        first = self.query_one(Select).selection
        self._answer(PlanFilter(first, sentences, self._pairs("together"), self._pairs("apart")))


class ExportDialog(Dialog):
    _MOST_PLANS = 100_000

    def __init__(self, inputs: list[str], has_stars: bool, answer: Callable[[Export], None]) -> None:
        super().__init__("Export")
        self._inputs, self._has_stars, self._answer = inputs, has_stars, answer
        self._warned: Path | None = None

    def fields(self) -> ComposeResult:
        yield Static(f"The extension picks the format: {' '.join(WRITERS)}", classes="hint")
        with Horizontal():
            yield Label("File")
            yield Input("texts.html", id="path", compact=True)
        ways = {
            "starred": "Starred, in all open sources",
            "visible": "The rows on screen",
            "top": "This source's top N",
        }
        with Horizontal():
            yield Label("Which")
            first = "starred" if self._has_stars else "visible"
            yield Select([(label, way) for way, label in ways.items()], value=first, allow_blank=False, compact=True)
        with Horizontal():
            yield Label("N")
            yield Input("25", id="count", compact=True)
        yield Button("Export", compact=True, variant="primary")

    def accept(self) -> None:
        path = _path(self.value("path"))
        check_target(path, self._inputs)
        count = whole_number(self.value("count"), "N", self._MOST_PLANS)
        if path.exists() and self._warned != path:
            self._warned = path
            raise NlgtuiError(f"{path} exists. Accept again to overwrite it.")
        self._answer(Export(path, str(self.query_one(Select).value), count))
