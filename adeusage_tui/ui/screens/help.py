"""The help screen: what the figures of the page in view mean, and what the keys do there."""

from collections.abc import Iterable, Mapping, Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType

from adeusage_tui import __version__
from adeusage_tui.ui.drawing.lines import Line, Span, beside, fitted, text_of, text_width
from adeusage_tui.ui.screens.text_screen import COLUMN_GAP, TextScreen, under_heading
from adeusage_tui.ui.widgets.key_bar import Action

_EVERYWHERE = {
    "Cost": "What the calls would cost at the vendors' API list prices of their day. On a subscription it is not "
    "your bill: it shows what the plan is worth to you.",
    "≥": "At least this much: a price, a token count or a deleted day is missing. Press i to see which.",
    "≈ and ?": "An estimate, and a figure that is not known.",
    "Pages": "The keys 0 to 4 open the overview, usage, limits, tasks and savings.",
    "Top line": "How much of each account's fullest limit is used: ! from 70%, !! from 90%, ~ when the reading is old "
    "and ? when there is none. ◆ ✕ ◇ ● count agents that ask you, have stopped, are idle or work. ⚠ counts warnings.",
    "Tables": "Tab moves to one. There, / searches, s sorts, C copies it as CSV and e saves it.",
    "Mouse": "Click a tab, period, column heading, bar or row, and click again to open it. The wheel scrolls.",
}
_TWO_COLUMNS_FROM = 110
_KEYS_WIDTH = 56
_WIDEST_TERM = 16


class HelpScreen(TextScreen):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("question_mark", "dismiss", "Back", show=False)]

    def __init__(self, page: str, terms: Mapping[str, str], actions: Sequence[Action]) -> None:
        super().__init__("Help", f"adeusage {__version__}")
        self._page = page
        self._terms = terms
        self._keys = [(keys, binding.tooltip or binding.description) for keys, binding, _ in actions]

    def lines_for(self, width: int) -> list[Line]:
        side_by_side = width >= _TWO_COLUMNS_FROM
        room = width - _KEYS_WIDTH - COLUMN_GAP if side_by_side else width
        figures = [
            *_section("On every page", _EVERYWHERE.items(), room, "accent"),
            *_section(f"{self._page.title()} page", self._terms.items(), room, "accent"),
        ][1:]
        keys = _section("Keys here", self._keys, _KEYS_WIDTH if side_by_side else width, "key")
        return beside((figures, room), (keys[1:], _KEYS_WIDTH), gap=COLUMN_GAP) if side_by_side else figures + keys


def _section(title: str, entries: Iterable[tuple[str, str]], width: int, ink: str) -> list[Line]:
    """Terms and their meanings under a heading. In a narrow pane, a long term stands above its meaning."""
    if not (entries := list(entries)):
        return []
    indent = min(max(text_width(term) for term, _ in entries), _WIDEST_TERM, width // 4) + 2
    lines: list[Line] = []
    for term, meaning in entries:
        if text_width(term) < indent:
            lines.append([Span(text_of(fitted([Span(term)], indent)), ink), Span(meaning)])
        else:
            lines += [[Span(term, ink)], [Span(" " * indent), Span(meaning)]]
    return under_heading(title, lines, width, indent)
