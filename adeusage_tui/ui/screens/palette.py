"""Textual's command palette, made safe for keys that arrive before it is drawn, and for late work as it closes."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from inspect import isawaitable
from typing import Any, ClassVar

from textual.binding import Binding, BindingType
from textual.command import CommandPalette
from textual.css.query import NoMatches
from textual.widgets import OptionList
from textual.worker import Worker

from adeusage_tui.ui.screens.overlay import Overlay


class Palette(CommandPalette, Overlay[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("pagedown", "turn_page('page_down')", "Next page", show=False),
        Binding("pageup", "turn_page('page_up')", "Previous page", show=False),
    ]

    def call_next(self, callback: Callable[..., Any], *arguments: Any, **named: Any) -> None:
        """Timers and watchers come through here."""
        super().call_next(_unless_closed, partial(callback, *arguments, **named))

    def run_worker(self, work: Any, *arguments: Any, **named: Any) -> Worker[Any]:
        """The search for commands comes through here."""
        return super().run_worker(partial(_unless_closed, work), *arguments, **named)

    async def action_turn_page(self, action: str) -> None:
        for commands in self.query(OptionList):
            if commands.scrollable_content_region:  # Textual pages by lines that it has not counted before then
                await commands.run_action(action)


async def _unless_closed(work: Callable[[], object]) -> None:
    """A closing palette loses its widgets before its work stops, and Textual would crash looking for them."""
    with suppress(NoMatches):
        if isawaitable(result := work()):
            await result
