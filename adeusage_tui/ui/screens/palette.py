"""A menu that is narrowed by typing, for the actions and the themes.

Textual's own palette searches on workers and timers, which crash the app when they meet a quick key or click.
"""

from collections.abc import Callable, Sequence
from typing import ClassVar, NamedTuple

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import Input, OptionList
from textual.widgets.option_list import Option

from adeusage_tui.core.safe_text import printable
from adeusage_tui.ui.screens.dialogs import Dialog, Options


class Command(NamedTuple):
    label: str
    keys: str
    run: Callable[[], object]


class Palette(Dialog[Command]):
    """Shows the commands whose labels hold every word that is typed."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "move('cursor_down')"),
        Binding("up", "move('cursor_up')"),
        Binding("pagedown", "move('page_down')"),
        Binding("pageup", "move('page_up')"),
    ]

    def __init__(self, title: str, commands: Sequence[Command]) -> None:
        super().__init__()
        self._title, self._commands = title, commands
        self._options = Options(compact=True)
        self._options.can_focus = False
        self._narrow("")

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as box:
            box.border_title = self._title
            yield Input(placeholder="Type to search", compact=True)
            yield self._options

    def _narrow(self, typed: str) -> None:
        words = typed.casefold().split()
        found = [
            Option(Content.assemble(printable(command.label), (f"  {command.keys}", "$text-primary")), str(number))
            for number, command in enumerate(self._commands)
            if all(word in command.label.casefold() for word in words)
        ]
        self._options.set_options(found or [Option("Nothing matches", disabled=True)])
        self._options.highlighted = 0 if found else None

    def on_input_changed(self, event: Input.Changed) -> None:
        self._narrow(event.value)

    def on_input_submitted(self) -> None:
        self._options.action_select()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if event.option_id:
            self.dismiss(self._commands[int(event.option_id)])

    async def action_move(self, action: str) -> None:
        await self.app.run_action(action, self._options)
