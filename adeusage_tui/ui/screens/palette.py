"""Textual's command palette, made safe for keys that arrive before it is drawn, and for late work as it closes."""

from collections.abc import Callable
from contextlib import suppress
from inspect import isawaitable
from typing import Any, ClassVar

from textual.binding import Binding, BindingType
from textual.command import CommandPalette
from textual.css.query import NoMatches
from textual.widgets import OptionList

from adeusage_tui.ui.screens.overlay import Overlay


class Palette(CommandPalette, Overlay[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("pagedown", "turn_page('page_down')", "Next page", show=False),
        Binding("pageup", "turn_page('page_up')", "Previous page", show=False),
    ]

    def call_next(self, callback: Callable[..., Any], *arguments: Any, **named: Any) -> None:
        """Textual's timers and watchers come through here, and may look for widgets that a closing palette has lost."""

        async def call() -> None:
            with suppress(NoMatches):
                if isawaitable(result := callback(*arguments, **named)):
                    await result

        super().call_next(call)

    async def action_turn_page(self, action: str) -> None:
        for commands in self.query(OptionList):
            if commands.scrollable_content_region:  # Textual pages by lines that it has not counted before then
                await commands.run_action(action)
