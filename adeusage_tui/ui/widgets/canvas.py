"""A widget that is drawn line by line."""

from collections.abc import Callable
from dataclasses import dataclass

from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.content import Content
from textual.dom import DOMNode
from textual.geometry import Region, Size
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from adeusage_tui.core.safe_text import printable
from adeusage_tui.ui.drawing.inks import OTHER, SERIES, Inks
from adeusage_tui.ui.drawing.lines import Line, text_width
from adeusage_tui.ui.messages import send

# Where there is no colour, a texture tells the series apart.
_TEXTURES = {ink: str.maketrans("█■", texture * 2) for ink, texture in zip((*SERIES, OTHER), "█▒▓░#x+o:", strict=True)}


class Canvas(Widget):
    """A widget whose `draw` gives its lines. They take their colours from an open screen's `Inks`, if any."""

    ALLOW_SELECT = False
    enter_label = "Open"  # in the footer; empty where Enter does nothing

    @dataclass
    class Clicked(Message):
        """A span was clicked whose action is not the canvas's own."""

        canvas: "Canvas"
        action: str

    @dataclass
    class Failed(Message):
        """Drawing raised an error or, with None, works again."""

        canvas: "Canvas"
        error: Exception | None

    def __init__(self, *, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes)
        self._has_failed = False
        self._lines: list[Line] = []
        self._drawn_at: Size | None = None
        self._titles = ("", "")
        self._ink_styles: dict[str, Style] = {}

    def draw(self, width: int, height: int) -> list[Line]:
        raise NotImplementedError

    def redraw(self) -> None:
        """Repaints the lines that changed."""
        old, size = self._lines, self.size
        if size != self._drawn_at or not size.area:
            self._drawn_at = None
            self.refresh()
            return
        self._draw(size)
        changed = [y for y in range(size.height) if old[y : y + 1] != self._lines[y : y + 1]]
        if changed:
            self.refresh(*(Region(0, y, size.width, 1) for y in changed))

    def set_title(self, title: str, subtitle: str = "") -> None:
        if (title, subtitle) != self._titles:
            self._titles = (title, subtitle)
            self.border_title = Content(printable(title)) if title else None
            self.border_subtitle = Content(printable(subtitle)) if subtitle else None

    def action_at(self, x: int, y: int) -> str:
        for span in self._lines[y] if 0 <= y < len(self._lines) else ():
            if (x := x - text_width(span.text)) < 0:
                return span.action
        return ""

    async def on_click(self, event: events.Click) -> None:
        if (offset := event.get_content_offset(self)) is not None and (action := self.action_at(*offset)):
            event.stop()
            if has_action(self, action):
                await self.run_action(action)
            else:
                send(self, self.Clicked(self, action))

    def watch_has_focus(self, has_focus: bool) -> None:
        super().watch_has_focus(has_focus)
        self.redraw()

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._ink_styles.clear()

    def render_lines(self, crop: Region) -> list[Strip]:
        if (size := self.size) != self._drawn_at:
            self._draw(size)
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        segments, width, textured = [], 0, self.app.no_color
        for text, ink, _ in self._lines[y] if y < len(self._lines) else ():
            if text:
                if textured and (texture := _TEXTURES.get(ink.partition(" ")[0])):
                    text = text.translate(texture)
                segments.append(Segment(printable(text), self._style_of(ink)))
                width += text_width(text)
        return Strip(segments, width).adjust_cell_length(
            self._drawn_at.width if self._drawn_at else 0, self._style_of("")
        )

    def _draw(self, size: Size) -> None:
        self._drawn_at, self._lines = size, []
        if not size.area:
            return
        try:
            self._lines = self.draw(*size)
        except Exception as error:  # noqa: BLE001
            self._has_failed = True
            send(self, self.Failed(self, error))
        else:
            if self._has_failed:
                self._has_failed = False
                send(self, self.Failed(self, None))

    def _style_of(self, ink: str) -> Style:
        if (style := self._ink_styles.get(ink)) is None:
            widgets = (widget for screen in self.app.screen_stack for widget in screen.children)
            inked = (widget.style_of(ink) for widget in widgets if isinstance(widget, Inks))
            style = self._ink_styles[ink] = self._style_of("") + next(inked, None) if ink else self.rich_style
        return style


class FunctionCanvas(Canvas):
    """A canvas whose lines come from a function of its width and height."""

    def __init__(self, draw: Callable[[int, int], list[Line]], id: str, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes)
        self._draw_lines = draw

    def draw(self, width: int, height: int) -> list[Line]:
        return self._draw_lines(width, height)


def has_action(node: DOMNode, action: str) -> bool:
    """Whether the node can run an action such as `sort('cost')`."""
    return hasattr(node, f"action_{action.partition('(')[0]}")
