"""Textual's command palette, made safe for keys that arrive before it is drawn, and for timers as it closes."""

from typing import Any, ClassVar

from textual.binding import Binding, BindingType
from textual.command import CommandPalette
from textual.timer import Timer, TimerCallback
from textual.widgets import OptionList

from adeusage_tui.ui.screens.overlay import Overlay


class Palette(CommandPalette, Overlay[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("pagedown", "turn_page('page_down')", "Next page", show=False),
        Binding("pageup", "turn_page('page_up')", "Previous page", show=False),
    ]

    def set_timer(self, delay: float, callback: TimerCallback | None = None, **options: Any) -> Timer:
        """A closing palette loses its list before its timers stop, and Textual's "No matches" would crash then."""
        return super().set_timer(delay, lambda: callback() if callback and self.query(OptionList) else None, **options)

    async def action_turn_page(self, action: str) -> None:
        for commands in self.query(OptionList):
            if commands.scrollable_content_region:  # Textual pages by lines that it has not counted before then
                await commands.run_action(action)
