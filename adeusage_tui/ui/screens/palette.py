"""Textual's command palette, made safe for keys that arrive before it is drawn."""

from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.command import CommandPalette
from textual.widgets import OptionList

from adeusage_tui.ui.screens.overlay import Overlay


class Palette(CommandPalette, Overlay[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("pagedown", "turn_page('page_down')", "Next page", show=False),
        Binding("pageup", "turn_page('page_up')", "Previous page", show=False),
    ]

    async def action_turn_page(self, action: str) -> None:
        for commands in self.query(OptionList):
            if commands.scrollable_content_region:  # Textual pages by lines that it has not counted before then
                await commands.run_action(action)
