"""What the task list and the opened task share: panels, of which a small pane shows one at a time."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.widget import Widget

from adeusage_tui.ui.drawing.lines import Line, Span, joined, width_of
from adeusage_tui.ui.page import dashboard_of
from adeusage_tui.ui.widgets.canvas import Canvas

Views = Mapping[str, Sequence[Widget]]


class Sketch(Canvas):
    """Drawn by its owner, whose actions its spans name."""

    def __init__(
        self, owner: Widget, draw: Callable[[int, int], list[Line]], id: str, classes: str | None = None
    ) -> None:
        super().__init__(id=id, classes=classes)
        self._owner = owner
        self._draw_lines = draw

    def draw(self, width: int, height: int) -> list[Line]:
        return self._draw_lines(width, height)

    def action_target(self) -> Widget:
        return self._owner


class Panels(Widget):
    """The first view holds as much as fits. The others give the whole page to what it leaves out or keeps small."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("v", "view", "View", tooltip="Show the next group of panels")]

    def __init__(self) -> None:
        super().__init__()
        self.dashboard = dashboard_of(self)
        self.view = ""
        self.panels: Sequence[Widget] = ()

    def views(self, sizes: Collection[str]) -> Views:
        """The panels of each view, given the frame's size classes. A view's first panel takes the focus."""
        raise NotImplementedError

    @property
    def _views(self) -> Views:
        return self.views(self.dashboard.frame.classes)

    def on_resize(self) -> None:
        self.place_panels()

    def place_panels(self) -> None:
        if not self.is_attached or not self.children:
            return
        views = self._views
        self.view = self.view if self.view in views else next(iter(views))
        shown = views[self.view]
        self.set_class(self.view != next(iter(views)), "-zoomed")
        for panel in self.panels:
            panel.display = panel in shown
        for row in self.children:
            if row.children:
                count = sum(panel.display for panel in row.children)
                row.set_class(count > 1, "-several").display = count > 0
        frame = self.dashboard.frame
        if self.display and self.dashboard.page is self.parent and frame.focused not in shown:
            frame.set_focus(shown[0])

    def action_view(self, name: str = "") -> None:
        names = list(self._views)
        self.view = name or names[(names.index(self.view) + 1) % len(names)]
        self.place_panels()
        for sketch in self.query(Sketch):
            sketch.redraw()

    def tabs(self, room: int) -> Line:
        tabs = [tab(name, name == self.view, f"view({name!r})") for name in self._views]
        return tabs if width_of(tabs) <= room else [Span(f" {self.view} ▸", "accent", "view")]


def tab(label: str, chosen: bool, action: str) -> Span:
    return Span(f" {label} ", "chosen" if chosen else "muted", action)


def those_that_fit(parts: Sequence[Line], width: int, gap: str = "   ") -> Line:
    """The last go first."""
    parts = [part for part in parts if part]
    while len(parts) > 1 and width_of(joined(parts, gap)) > width:
        parts.pop()
    return joined(parts, gap, "faint")
