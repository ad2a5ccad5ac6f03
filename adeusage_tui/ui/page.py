"""What every page of the dashboard has in common."""

from typing import TYPE_CHECKING, ClassVar, Generic, cast

from textual.dom import DOMNode
from textual.timer import Timer
from textual.widget import Widget

from adeusage_tui.ui.asker import Answer, Asker, Question
from adeusage_tui.ui.drawing.lines import Line
from adeusage_tui.ui.state import Choices

if TYPE_CHECKING:
    from adeusage_tui.ui.app import Dashboard


def dashboard_of(node: DOMNode) -> "Dashboard":
    return cast("Dashboard", node.app)


class Page(Widget, Generic[Answer]):
    """While visible, it asks its question after every change and every `TICK_S` seconds without one."""

    has_period = False
    GLOSSARY: ClassVar[dict[str, str]] = {}
    TICK_S: float = 30

    def __init__(self) -> None:
        super().__init__()
        self.dashboard = dashboard_of(self)
        self.last_focused: Widget | None = None
        self._asker = Asker(self.dashboard, "this page", self.question, self._take)
        self._tick: Timer | None = None

    @property
    def choices(self) -> Choices:
        return self.dashboard.choices

    def question(self) -> Question[Answer]:
        """Called on the UI thread. What it returns runs on another, and must not touch a widget."""
        raise NotImplementedError

    def show(self, answer: Answer) -> None:
        raise NotImplementedError

    def controls(self) -> Line:
        """The page's own switches, shown beside the period."""
        return []

    def on_mount(self) -> None:
        self.call_later(self.dashboard.enter_page)

    def ask_again(self) -> None:
        if self.dashboard.page is self and self.is_mounted:
            self._asker.ask()

    def _take(self, answer: Answer) -> None:
        try:
            self.show(answer)
        finally:
            if self._tick:
                self._tick.stop()
            now_s = self.dashboard.workspace.clock() / 1000  # in step with the clock, so that midnight is on time
            self._tick = self.set_timer(self.TICK_S - now_s % self.TICK_S + 0.1, self.ask_again)
        self.dashboard.frame.period_bar.redraw()
        if not self.dashboard.has_figures.is_set():
            self.call_after_refresh(self.dashboard.has_figures.set)
