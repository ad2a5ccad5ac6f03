"""A screen of text that scrolls, laid over the dashboard."""

import textwrap
from collections.abc import Callable
from functools import lru_cache
from typing import ClassVar

from rich.cells import chop_cells
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.geometry import Size

from adeusage_tui.ui.drawing.lines import Line, Span, text_width, width_of
from adeusage_tui.ui.screens.overlay import Overlay
from adeusage_tui.ui.widgets.canvas import Canvas
from adeusage_tui.ui.widgets.key_bar import KeyBar

COLUMN_GAP = 4
_WIDTHS = [(0, "-cramped"), (90, "-roomy")]
_HEIGHTS = [(0, "-low"), (28, "-high")]


class LongText(Canvas):
    """A canvas that is as high as its lines need at its width."""

    def __init__(self, lines_for: Callable[[int], list[Line]]) -> None:
        super().__init__()
        self._lines_for = lru_cache(2)(lines_for)  # Textual asks for the height several times

    def redraw(self) -> None:
        self._lines_for.cache_clear()
        super().redraw()
        self.refresh(repaint=False, layout=True)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self._lines_for(width))

    def draw(self, width: int, height: int) -> list[Line]:
        return self._lines_for(width)


class TextScroll(VerticalScroll):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("j", "scroll_down", show=False),
        Binding("k", "scroll_up", show=False),
        Binding("space", "page_down", show=False),
        Binding("G", "scroll_end", show=False),
        Binding("g", "scroll_home", show=False),
    ]


class TextScreen(Overlay[None]):
    """Shows what `lines_for` gives."""

    AUTO_FOCUS = "TextScroll"
    HORIZONTAL_BREAKPOINTS = _WIDTHS
    VERTICAL_BREAKPOINTS = _HEIGHTS
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss", "Back"), Binding("q", "app.quit", "Quit")]

    def __init__(self, title: str, subtitle: str | None = None) -> None:
        super().__init__()
        self.text = LongText(self.lines_for)
        self._box = TextScroll(self.text)
        self._box.border_title, self._box.border_subtitle = title, subtitle

    def lines_for(self, width: int) -> list[Line]:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        yield from (self._box, KeyBar())


def under_heading(title: str, lines: list[Line], width: int, longest_label: int = 10) -> list[Line]:
    """An empty line, a heading, and the lines wrapped to the width."""
    heading = [Span(title, "bold"), Span(" " + "─" * (width - len(title) - 1), "faint")]
    return [[], heading, *(part for line in lines for part in _hanging(line, width, longest_label))]


def _hanging(line: Line, width: int, longest_label: int) -> list[Line]:
    """The line, wrapped beneath what follows a short label or sign, or else with its own indent."""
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
