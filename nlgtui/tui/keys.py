"""One list of actions, which feeds the key bindings, the footer, the help screen and the command palette."""

from typing import ClassVar, NamedTuple

from rich.table import Table
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Static


class Action(NamedTuple):
    keys: str
    action: str
    help: str
    hint: str = ""
    """Its word in the footer, if it stands there."""


GROUPS = {
    "Move": [
        Action("/", "sources", "List and search the sources", "Sources"),
        Action("]", "source(1)", "Next source"),
        Action("[", "source(-1)", "Previous source"),
        Action("o", "open", "Open a file or a sample"),
        Action(":", "jump", "Jump to a rank"),
        Action("v", "view", "View: best first, spread over the top 10%, a sample, kept", "View"),
        Action("S", "resample", "Draw a new random sample; for phvm, new plans"),
        Action("f", "filter", "Filter by first entity, sentences, facts together or apart", "Filter"),
        Action("right,l", "fact(1)", "Choose the plan's next fact", "Fact"),
        Action("left,h", "fact(-1)", "Choose the plan's previous fact"),
        Action("escape", "clear", "Choose nothing, and leave a zoomed pane"),
    ],
    "Steer the chosen fact": [
        Action("<", "edit('earlier')", "Move it earlier"),
        Action(">", "edit('later')", "Move it later"),
        Action("x", "edit('split')", "Split the sentence at it; leave its record out"),
        Action("m", "edit('merge')", "Merge its sentence with a neighbour; take its record in"),
        Action("d", "edit('flip')", "Flip its direction"),
        Action("r", "edit('root')", "Make it the sentence's root"),
        Action("w", "reword", "Reword its relation"),
        Action("c", "change_fact", "Change it"),
        Action("D,delete", "drop_fact", "Drop it"),
        Action("a", "add_fact", "Add a fact"),
        Action("F", "edit('form')", "RST or FACT: the plan with or without its relations"),
        Action("u", "undo", "Undo"),
    ],
    "Look closer": [
        Action("1", "tab(0)", "Whole text, faults, note and references"),
        Action("2", "tab(1)", "Score by expert"),
        Action("3", "tab(2)", "Other wordings"),
        Action("4", "tab(3)", "Plot of score against rank"),
        Action("5", "tab(4)", "Compare the pinned plans"),
        Action("R", "rerank", "Rerank the wordings by reading their facts back"),
        Action("p", "pin", "Pin the plan for comparing"),
        Action("i", "details", "Show or hide the details"),
        Action("z", "zoom", "Zoom the focused pane"),
        Action("t", "light_or_dark", "Light or dark theme"),
    ],
    "Keep": [
        Action("s,space", "star", "Star the pair", "Star"),
        Action("n", "note", "Add a note"),
        Action("y", "copy(False)", "Copy the text"),
        Action("Y", "copy(True)", "Copy the plan"),
        Action("e", "export", "Export the starred, visible or top N", "Export"),
        Action("?", "help", "Help", "Help"),
        Action("q", "quit", "Quit", "Quit"),
    ],
}
ACTIONS = [action for group in GROUPS.values() for action in group]
_SHOWN_AS = {"right,l": "←→", "s,space": "s"}
BINDINGS: list[BindingType] = [
    Binding(a.keys, a.action, a.hint or a.help, show=bool(a.hint), tooltip=a.help, key_display=_SHOWN_AS.get(a.keys))
    for a in ACTIONS
]

_ALWAYS = [
    ("↑ ↓ j k", "Row up or down; also PgUp, PgDn, Home, End, g, G"),
    ("tab", "Next pane"),
    ("ctrl+p", "Command palette"),
]
_NOTATION = [
    ("A > r [B]", "The fact A r B, said from A"),
    ("B < r [A]", "The same fact, said from B"),
    ("┃", "A new sentence"),
    ("∅ ↺ ¬", "A sentence with no value; a value said again; a denial"),
    ("★ ✎ ◆ ⚠", "Starred, noted, pinned; the check found something"),
]


class Help(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,q,?", "dismiss", "Close"),
        Binding("j", "scroll(1)", show=False),
        Binding("k", "scroll(-1)", show=False),
    ]

    def compose(self) -> ComposeResult:
        table = Table.grid(padding=(0, 2))
        sections = {"Plans": _NOTATION, "Everywhere": _ALWAYS}
        sections |= {name: [(a.keys.replace(",", " "), a.help) for a in group] for name, group in GROUPS.items()}
        for name, rows in sections.items():
            table.add_row("", Text(name, "bold underline"))
            for keys, meaning in rows:
                table.add_row(Text(keys, "bold", justify="right"), Text(meaning))
            table.add_row()
        with VerticalScroll(classes="dialog") as frame:
            frame.border_title, frame.border_subtitle = "Help", "↓ for more · esc closes"
            yield Static(table)

    def action_scroll(self, by: int) -> None:
        self.query_one(VerticalScroll).scroll_relative(y=by, animate=False)
