"""Panels in groups, called views, through which `v` steps."""

from collections.abc import Collection, Mapping, Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.widget import Widget

from adeusage_tui.ui.drawing.lines import Line, Span, tab, width_of
from adeusage_tui.ui.state import next_option
from adeusage_tui.ui.widgets.canvas import FunctionCanvas

Views = Mapping[str, Sequence[Widget]]


class PanelViews(Widget):
    """Shows one view. The first holds as much as fits, and the others what it leaves out or keeps small."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("v", "view", "View", tooltip="Show the next group of panels")]

    def __init__(self) -> None:
        super().__init__()
        self.wanted_view = ""
        self.panels: Sequence[Widget] = ()

    def views(self, sizes: Collection[str]) -> Views:
        """The panels of each view, given the frame's size classes. A view's first panel takes the focus."""
        raise NotImplementedError

    @property
    def _views(self) -> Views:
        return self.views(self.screen.classes)

    @property
    def view(self) -> str:
        """The view that the user asked for or, while that is not on offer, the first."""
        views = self._views
        return self.wanted_view if self.wanted_view in views else next(iter(views))

    def on_resize(self) -> None:
        self.place_panels()

    def place_panels(self) -> None:
        if not self.is_attached or not self.children:
            return
        views = self._views
        shown = views[self.view]
        self.set_class(self.view != next(iter(views)), "-zoomed")
        for panel in self.panels:
            panel.display = panel in shown
        for row in self.children:
            if row.children and row not in self.panels:
                count = sum(panel.display for panel in row.children)
                row.set_class(count > 1, "-several").display = count > 0
        is_in_sight = all(node.display for node in self.ancestors_with_self)
        if is_in_sight and not any(panel.has_focus_within for panel in shown):
            self.screen.set_focus(shown[0])

    def action_view(self, name: str = "") -> None:
        self.wanted_view = name or next_option(self.view, list(self._views))
        self.place_panels()
        for canvas in self.query(FunctionCanvas):
            canvas.redraw()

    def tabs(self, room: int) -> Line:
        tabs = [tab(name, name == self.view, f"view({name!r})") for name in self._views]
        return tabs if width_of(tabs) <= room else [Span(f" {self.view} ▸", "accent", "view")]
