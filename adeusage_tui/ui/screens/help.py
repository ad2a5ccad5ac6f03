"""The help screen: what the figures of the page in view mean, and what the keys do there."""

from collections.abc import Iterable
from typing import ClassVar

from textual.binding import Binding, BindingType

from adeusage_tui import __version__
from adeusage_tui.ui.drawing.lines import Line, Span, beside, fitted, text_width
from adeusage_tui.ui.keys import actions_on
from adeusage_tui.ui.screens.text_screen import COLUMN_GAP, Sheet, SheetScreen, under_heading

_EVERYWHERE = {
    "Cost": "What the calls would cost at the vendors' API list prices of their day. On a subscription it is not "
    "your bill: it shows what the plan is worth to you.",
    "? and ≥": "A price that is not known, and a sum that lacks such calls. Press i for the line to add to the config.",
    "Header": "Each account's fullest window: ! from 70%, !! from 90%, ~ when the reading is stale and ? when there "
    "is none. ⚠ counts warnings.",
    "Tables": "Tab moves to one. There, / searches, s sorts, C copies it as CSV and e saves it.",
    "Mouse": "Click a tab, period, column heading, bar or row, and click again to open it. The wheel scrolls.",
}
_TWO_COLUMNS_FROM = 110
_KEYS_WIDTH = 56
_WIDEST_TERM = 16


class HelpSheet(Sheet):
    def __init__(self) -> None:
        super().__init__()
        self.set_title("Help", f"adeusage {__version__}")
        actions = actions_on(self.dashboard.frame)
        self._keys = [(keys, binding.tooltip or binding.description) for keys, binding, _ in actions]

    def laid_out(self, width: int) -> list[Line]:
        side_by_side = width >= _TWO_COLUMNS_FROM
        room = width - _KEYS_WIDTH - COLUMN_GAP if side_by_side else width
        figures = [
            *_section("On every page", _EVERYWHERE.items(), room, "accent"),
            *_section(f"{self.dashboard.page_name.title()} page", self.dashboard.page.GLOSSARY.items(), room, "accent"),
        ][1:]
        keys = _section("Keys here", self._keys, _KEYS_WIDTH if side_by_side else width, "key")
        return beside((figures, room), (keys[1:], _KEYS_WIDTH), gap=COLUMN_GAP) if side_by_side else figures + keys


class HelpScreen(SheetScreen):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("question_mark", "dismiss", "Back", show=False)]

    def __init__(self) -> None:
        super().__init__(HelpSheet())


def _section(title: str, entries: Iterable[tuple[str, str]], width: int, ink: str) -> list[Line]:
    """In a narrow pane, a long term stands above its meaning."""
    entries = list(entries)
    indent = min(max(text_width(term) for term, _ in entries), _WIDEST_TERM, width // 4) + 2
    lines: list[Line] = []
    for term, meaning in entries:
        if text_width(term) < indent:
            lines.append([Span("".join(span.text for span in fitted([Span(term)], indent)), ink), Span(meaning)])
        else:
            lines += [[Span(term, ink)], [Span(" " * indent), Span(meaning)]]
    return under_heading(title, lines, width, indent)
