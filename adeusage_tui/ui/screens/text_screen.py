"""A screen of text that scrolls, laid over the dashboard."""

import textwrap
from typing import ClassVar

from rich.cells import chop_cells
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.geometry import Size
from textual.screen import Screen

from adeusage_tui.ui.drawing.lines import Line, Span, beside, text_width, width_of
from adeusage_tui.ui.page import dashboard_of
from adeusage_tui.ui.widgets.canvas import Canvas
from adeusage_tui.ui.widgets.key_bar import KeyBar

COLUMN_GAP = 4
_WIDTHS = [(0, "-cramped"), (90, "-roomy")]
_HEIGHTS = [(0, "-low"), (28, "-high")]


class Sheet(Canvas):
    top = 0

    def laid_out(self, width: int) -> list[Line]:
        raise NotImplementedError

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self.laid_out(width - 2))

    def draw(self, width: int, height: int) -> list[Line]:
        lines = self.laid_out(width - 2)
        self.top = min(max(self.top, 0), max(len(lines) - height, 0))
        shown = lines[self.top : self.top + height]
        return beside((shown, width - 2), (_scroll_bar(self.top, height, len(lines)), 1), gap=1)

    def move(self, lines: int) -> None:
        self.top += lines
        self.redraw()

    def on_mouse_scroll_down(self) -> None:
        self.move(3)

    def on_mouse_scroll_up(self) -> None:
        self.move(-3)


class SheetScreen(Screen[None]):
    HORIZONTAL_BREAKPOINTS = _WIDTHS
    VERTICAL_BREAKPOINTS = _HEIGHTS
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "dismiss", "Back"),
        Binding("down,j", "move(1)", "Down", show=False),
        Binding("up,k", "move(-1)", "Up", show=False),
        Binding("pagedown,space", "turn(1)", "Page down", show=False),
        Binding("pageup", "turn(-1)", "Page up", show=False),
        Binding("end,G", "turn(100000)", "End", show=False),
        Binding("home,g", "turn(-100000)", "Start", show=False),
        Binding("q", "app.quit", "Quit"),
    ]

    def __init__(self, sheet: Sheet) -> None:
        super().__init__()
        self.dashboard = dashboard_of(self)
        self._sheet = sheet

    def compose(self) -> ComposeResult:
        yield from (self._sheet, KeyBar())

    def action_move(self, lines: int) -> None:
        self._sheet.move(lines)

    def action_turn(self, pages: int) -> None:
        self._sheet.move(pages * max(self._sheet.size.height - 1, 1))


def under_heading(title: str, lines: list[Line], width: int, longest_label: int = 10) -> list[Line]:
    """Begins with an empty line."""
    heading = [Span(title, "bold"), Span(" " + "─" * (width - len(title) - 1), "faint")]
    return [[], heading, *(part for line in lines for part in _hanging(line, width, longest_label))]


def _hanging(line: Line, width: int, longest_label: int) -> list[Line]:
    """Further lines hang beneath what follows a short label or sign, or keep the first one's indent."""
    if width_of(line) <= width:
        return [line]
    first, *rest = line
    if not rest or text_width(first.text) > longest_label:
        words = first.text.lstrip()
        first, rest = Span(first.text.removesuffix(words)), [first._replace(text=words), *rest]
    indent = text_width(first.text)
    room, lines = max(width - indent, 2), [[first]]
    for span in rest:
        if width_of([*lines[-1], span]) <= width:
            lines[-1].append(span)
            continue
        parts = textwrap.wrap(span.text.strip(), room, break_on_hyphens=False)
        for piece in (piece for part in parts for piece in chop_cells(part, room)):
            if len(lines[-1]) > 1:
                lines.append([Span(" " * indent)])
            lines[-1].append(span._replace(text=piece))
    return lines


def _scroll_bar(top: int, height: int, total: int) -> list[Line]:
    if total <= height:
        return []
    length = max(height * height // total, 1)
    start = round(top * (height - length) / (total - height))
    return [[Span("┃", "accent") if start <= y < start + length else Span("│", "faint")] for y in range(height)]
