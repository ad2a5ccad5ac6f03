"""The savings page's panels, and which of them are in sight."""

from collections.abc import Collection

from textual import on
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.widget import Widget

from adeusage_tui.reports.savings.listing import SavingsListing
from adeusage_tui.reports.savings.wording import OVERLAP
from adeusage_tui.text.figures import counted
from adeusage_tui.ui.drawing.lines import Line, Span, spread, those_that_fit, width_of
from adeusage_tui.ui.pages.savings.advice import AdvicePanel
from adeusage_tui.ui.pages.savings.plot import plot_of
from adeusage_tui.ui.pages.savings.tables import PartsTable, SavingsTable, TasksBehindTable
from adeusage_tui.ui.widgets.canvas import FunctionCanvas
from adeusage_tui.ui.widgets.chart import BarChart
from adeusage_tui.ui.widgets.panel_views import PanelViews, Views
from adeusage_tui.ui.widgets.table import Table
from adeusage_tui.ui.wording import Wording, figure

_LONG_OVERLAP_FROM = 86


class SavingsPanels(PanelViews):
    def __init__(self) -> None:
        super().__init__()
        self.head = FunctionCanvas(self._draw_head, "savings-head")
        self.savings, self.advice, self.tasks = SavingsTable(), AdvicePanel(), TasksBehindTable()
        self.parts, self.chart = PartsTable(), BarChart(id="spending", classes="panel")
        self.panels = (self.savings, self.advice, self.parts, self.chart, self.tasks)
        self._shown: tuple[SavingsListing, Wording] | None = None
        self._measure = ""
        self._left_from: Widget | None = None  # for the list of tasks

    def compose(self) -> ComposeResult:
        yield self.head
        yield Vertical(self.savings, self.advice, self.tasks, id="savings-side")
        yield Vertical(self.parts, self.chart, id="spending-side")

    def on_mount(self) -> None:
        self.place_panels()

    def views(self, sizes: Collection[str]) -> Views:
        savings, spending = [self.savings, self.advice], [self.parts, self.chart]
        is_wide, is_low = "-wide" in sizes or "-huge" in sizes, "-regular" in sizes
        if self._shown and self._shown[0].topic:
            return {"Tasks": [self.tasks]}
        if "-short" in sizes:
            return {"Savings": savings[:1], "Advice": savings[1:], "Spending": spending[:1], "Chart": spending[1:]}
        if is_wide:
            return {"Savings": [*savings, *spending[: 1 if is_low else 2]], "Chart": [self.chart]}
        if is_low:
            return {"Savings": savings, "Spending": [self.parts], "Chart": [self.chart]}
        return {"Savings": savings, "Spending": spending}

    def place_panels(self) -> None:
        super().place_panels()
        self.parts.fit_rows()
        has_left = any(panel.display for panel in (self.savings, self.advice, self.tasks))
        self.set_class(has_left and (self.parts.display or self.chart.display), "-two-sides")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "view" or not self.tasks.display

    def show_waiting(self) -> None:
        """Fades the figures, which are no longer those of the period and filters in view."""
        self.add_class("-waiting").head.redraw()

    def show(self, listing: SavingsListing, words: Wording, measure: str) -> None:
        self.remove_class("-waiting")
        before, self._shown = self._shown and self._shown[0], (listing, words)
        if before and before.found.selection.period != listing.found.selection.period:
            self.chart.move_to(None)
        self.savings.show_savings(listing.found, words)
        self.advice.show(self.savings.current, words)
        self.parts.show_groups(listing.groups, listing.found.spent, words)
        self.chart.enter_label = {"hour": "", "day": "Hours"}.get(listing.resolution, "Days")
        self._measure = measure
        self._title_chart()
        self.chart.show(plot_of(listing, measure, words))
        if listing.topic:
            if not (before and before.topic):
                self._left_from, self.tasks.search = self.screen.focused, ""
                self.tasks.sort_by(self.tasks.sort)  # which sends its cursor to the top
            self.tasks.show_tasks(listing, listing.topic, words)
        self.place_panels()
        if not listing.topic and before and before.topic and self._left_from and self._left_from.display:
            self.screen.set_focus(self._left_from)
        self.head.redraw()

    @on(BarChart.Merged)
    def _title_chart(self) -> None:
        if self._shown:
            span = self.chart.span_of_a_bar(self._shown[0].resolution)
            self.chart.set_title(
                f"Cost per {span}" if self._measure == "cost" else f"{self._measure.capitalize()} over time"
            )

    @on(Table.Moved, "#savings")
    def _advise(self) -> None:
        if self._shown:
            self.advice.show(self.savings.current, self._shown[1])

    def _draw_head(self, width: int, height: int) -> list[Line]:
        if not self._shown or self.has_class("-waiting"):
            return [[Span("Replaying the calls…", "muted")]]
        (listing, words), tabs = self._shown, self.tabs(width // 2)
        found = listing.found
        parts = [
            figure(words.cost(found.spent), "at list prices", "accent bold"),
            [Span(f"{counted(found.spent.unpriced, 'call')} without a price", "warn")] if found.spent.unpriced else [],
            [Span(OVERLAP if width >= _LONG_OVERLAP_FROM else "Savings overlap.", "muted")]
            if len(found.savings) > 1
            else [],
        ]
        tabs = [] if listing.topic else tabs
        return [spread(those_that_fit(parts, width - width_of(tabs) - 1), tabs, width)]
