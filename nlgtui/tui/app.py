"""The explorer."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any, Literal

from textual.app import App, SystemCommand
from textual.screen import Screen

from nlgtui.core.system import Settings
from nlgtui.core.words import printable
from nlgtui.pipeline import Pipeline
from nlgtui.readers.inputs import ReadOptions
from nlgtui.tui.commands import Commands
from nlgtui.tui.keys import ACTIONS
from nlgtui.tui.workbench import Workbench


class Explorer(App[None]):
    TITLE = "nlgtui"
    CSS_PATH = "explorer.tcss"

    def __init__(self, settings: Settings, files: Sequence[str], options: ReadOptions) -> None:
        super().__init__()
        self._files, self._options = files, options
        self.bench = Workbench(Pipeline(settings), self.call_later, lambda: self.main.redraw(), self._tell)
        self.main: Commands

    def get_default_screen(self) -> Screen[None]:
        self.main = Commands(self.bench)
        return self.main

    def on_mount(self) -> None:
        self.theme_changed_signal.subscribe(self, lambda _: self.main.redraw())
        self.bench.open(self._files, self._options)

    def on_unmount(self) -> None:
        self.bench.close()

    def _tell(self, message: str, severity: Literal["information", "warning", "error"]) -> None:
        self.notify(printable(message), severity=severity, markup=False, timeout=12 if severity == "error" else 5)

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        if screen is self.main:
            for keys, action, meaning, _ in ACTIONS:
                yield SystemCommand(
                    meaning, f"Key: {keys.replace(',', ' or ').replace('[', '［')}", partial(screen.run_action, action)
                )
        yield from (
            command for command in super().get_system_commands(screen) if command.title in ("Theme", "Screenshot")
        )
