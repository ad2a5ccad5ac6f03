"""The usage page: what a period cost, and on what."""

from collections.abc import Callable
from datetime import date
from functools import partial
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from adeusage_tui.query.grouping import GROUPINGS
from adeusage_tui.query.periods import day_of
from adeusage_tui.query.request import PeriodChoice, Request
from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.usage.breakdown import UsageBreakdown, UsageRow, resolutions_for, usage_breakdown
from adeusage_tui.reports.usage.heat_maps import HeatMaps, heat_maps_of
from adeusage_tui.ui.drawing.lines import Line, Span, joined
from adeusage_tui.ui.messages import Pick, send
from adeusage_tui.ui.page import Page
from adeusage_tui.ui.pages.usage.headline import Headline
from adeusage_tui.ui.pages.usage.heat_maps import WeekHeatMap, YearHeatMap
from adeusage_tui.ui.pages.usage.layout import LAYOUTS, TABLES, layout_for, panels_in
from adeusage_tui.ui.pages.usage.plot import plot_of, series_inks
from adeusage_tui.ui.pages.usage.tables import FIELD_OF, narrowed_to, table_contents, usage_table
from adeusage_tui.ui.pages.usage.welcome import Welcome
from adeusage_tui.ui.pages.usage.wording import GLOSSARY, MEASURES, price_note
from adeusage_tui.ui.shared import Asker, Question, Shared
from adeusage_tui.ui.state import next_option
from adeusage_tui.ui.widgets.chart import BarChart
from adeusage_tui.ui.widgets.filter_bar import no_match_text
from adeusage_tui.ui.widgets.table import Table

_GROUPINGS = ("project", *(name for name in FIELD_OF if name not in ("project", "model")))
_STACKINGS = ("model", "provider", "group")


class UsagePage(Page[UsageBreakdown]):
    has_period = True
    GLOSSARY = GLOSSARY
    tick_s = 300  # only the period before, and midnight, move with the clock
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("t", "tasks", "Tasks", tooltip="The tasks behind the row or bar"),
        Binding("w", "why", "Why?", tooltip="Why was that day expensive? Sets the bar's day against a usual day"),
        Binding("v", "next_table", "Next table", tooltip="The next table: models, groups, days"),
        Binding("o", "pick_grouping", "Group", tooltip="Group by project, branch, client, person and more"),
        Binding("m", "next_measure", "Cost/tokens", tooltip="Chart cost, tokens or calls"),
        Binding("b", "next_resolution", "Day/week", tooltip="A bar for each hour, day, week or month"),
        Binding("c", "next_stacking", "Stack the chart by model, by CLI or by the groups", show=False),
        Binding("z", "zoom", "Zoom", tooltip="Give the panel the whole page, or put it back"),
    ]

    def __init__(self, shared: Shared) -> None:
        super().__init__(shared)
        remembered = self.shared.remembered
        self.measure = remembered.one_of("usage.measure", MEASURES)
        self.stacking = remembered.one_of("usage.stacking", _STACKINGS)
        self.grouping = remembered.one_of("usage.grouping", _GROUPINGS)
        self.resolution = ""  # the period's usual one
        self.usage: UsageBreakdown | None = None
        self._chosen_panel = "chart"
        self._zoomed = False
        self._shown: tuple[str, ...] = ()
        self._headline, self._welcome = Headline(id="headline"), Welcome(shared.workspace.places.home, id="welcome")
        self._chart = BarChart(id="chart", classes="panel")
        self._year, self._week = YearHeatMap(id="year", classes="panel"), WeekHeatMap(id="week", classes="panel")
        self._tables = {name: usage_table(name) for name in ("models", "buckets", "projects")}
        self._panels = [
            self._headline,
            self._chart,
            *self._tables.values(),
            self._year,
            self._week,
            self._welcome,
        ]
        self._heat_maps = Asker(self, self.shared, "the heat maps", self._heat_maps_question, self._show_heat_maps)

    def compose(self) -> ComposeResult:
        self._arrange()
        yield from self._panels

    @staticmethod
    def prepare(view: LedgerView, request: Request) -> None:
        usage_breakdown(view, request)

    def question(self) -> Question[UsageBreakdown]:
        asked = self.request, self.resolution, self.grouping, self._stacked_by
        # The period before doubles the work, so at the launch it follows once the first figures are up.
        compares = self.usage is not None
        return lambda view: usage_breakdown(view, *asked, compares=compares)

    @property
    def _stacked_by(self) -> str:
        return self.grouping if self.stacking == "group" else self.stacking

    def show(self, usage: UsageBreakdown) -> None:
        before, self.usage = self.usage, usage
        if before is None:
            self.call_after_refresh(self.ask_again)
        elif (before.period, before.resolution) != (usage.period, usage.resolution):
            self._chart.move_to(None)
        self._arrange()
        self._fill(usage)

    def controls(self) -> Line:
        stacked_by = GROUPINGS[self._stacked_by].field.title
        switches = {"next_measure": self.measure.title(), "next_stacking": f"by {stacked_by}"}
        if self.usage:
            switches["next_resolution"] = f"per {self.usage.resolution}"
        return joined([Span(label, "", action), Span(" ⇄", "accent", action)] for action, label in switches.items())

    def on_resize(self) -> None:
        self._rearrange()

    def _rearrange(self) -> None:
        if self._arrange() and self.usage:
            self._fill(self.usage)

    def _arrange(self) -> bool:
        """Shows the panels that fit. Returns whether they are others than before."""
        layout = "single" if self._zoomed else layout_for(self.screen.size)
        shown = ("headline", *panels_in(layout, self._chosen_panel))
        if self.usage and self.usage.ledger_is_empty:
            layout, shown = "single", ("welcome",)
        if shown == self._shown and self.has_class(f"-{layout}"):
            return False
        self._shown = shown
        self.update_classes({f"-{name}": name == layout for name in LAYOUTS} | {"-empty": "welcome" in shown})
        for panel in self._panels:
            panel.display = panel.id in shown
        if (
            self.is_mounted
            and self.display
            and not any(panel.display and panel.has_focus_within for panel in self._panels)
        ):
            self.screen.set_focus(next((panel for panel in self._panels if panel.display and panel.can_focus), None))
        return True

    def _fill(self, usage: UsageBreakdown) -> None:
        """Gives the panels in sight their data."""
        if usage.ledger_is_empty:
            self._welcome.show(usage.scan)
            return
        measure, inks = self.measure, series_inks(usage, self.measure, self.shared.series_inks)
        empty = no_match_text(usage.no_match, self.shared.mask) or "No calls in this period; p chooses another"
        if usage.is_unknown(usage.period.start, usage.period.end) and not usage.no_match:
            empty = "Unknown: probably deleted before it was read"
        self._headline.show(usage)
        if self._chart.display:
            self._title_chart()
            self._chart.show(plot_of(usage, measure, inks, self._mask_of(usage.stacking), empty))
        contents = table_contents(usage, measure, inks, self._mask_of(usage.grouping))
        for name, (title, rows, columns) in contents.items():
            if (table := self._tables[name]).display:
                next_table = next_option(name, TABLES)
                table.set_title(title, "" if next_table in self._shown else f"v {contents[next_table].title}")
                table.empty = "No calls" if self._chart.display and usage.no_match else empty
                table.set_columns(columns)
                table.show(rows)
        self._label_enter(usage)
        if self._year.display:
            self._heat_maps.ask()

    @on(BarChart.Merged)
    def _title_chart(self) -> None:
        if usage := self.usage:
            span = self._chart.span_of_a_bar(usage.resolution)
            self._chart.set_title(f"{self.measure.title()} per {span}", price_note(usage))

    def _mask_of(self, grouping: str) -> Callable[[str], str]:
        return partial(self.shared.mask.of_filter, FIELD_OF[grouping])

    def _label_enter(self, usage: UsageBreakdown) -> None:
        filters = self.request.filters
        is_set = FIELD_OF[usage.grouping] in filters.in_force()
        opens = {"hour": "Tasks", "day": "Hours"}.get(usage.resolution, "Days")
        labels = {
            self._chart: opens,
            self._tables["buckets"]: opens,
            self._tables["models"]: "Only this" if len(usage.models) > 1 or filters.models is None else "Tasks",
            self._tables["projects"]: "Only this" if len(usage.groups) > 1 or not is_set else "Tasks",
        }
        if any(panel.enter_label != label for panel, label in labels.items()):
            for panel, label in labels.items():
                panel.enter_label = label
            self.refresh_bindings()

    def _heat_maps_question(self) -> Question[HeatMaps | None]:
        request, measure = self.request, self.measure
        return lambda view: heat_maps_of(view, request, measure)

    def _show_heat_maps(self, heat_maps: HeatMaps | None) -> None:
        if heat_maps:
            self._year.set_title(f"{heat_maps.measure.title()} over the year")
            self._week.set_title(f"{heat_maps.measure.title()} by weekday and hour")
            self._year.show(heat_maps)
            self._week.show(heat_maps)
        elif self.display:
            self._heat_maps.ask()

    def on_bar_chart_chosen(self, event: BarChart.Chosen) -> None:
        self._open_bars(event.bars, tasks=False)

    def on_table_chosen(self, event: Table.Chosen) -> None:
        self._open_row(event.table, event.row, tasks=False)

    def _open_bars(self, bars: range, tasks: bool) -> None:
        if self.usage and (buckets := self.usage.buckets[bars.start : bars.stop]):
            self._open_span(self.usage, buckets[0].row.start, buckets[-1].row.end, tasks)

    def _open_row(self, table: Table[UsageRow], row: UsageRow, tasks: bool) -> None:
        """Filters the page by a row or, if it is so filtered already, leads to the row's tasks."""
        if not (usage := self.usage):
            return
        if table.id == "buckets":
            self._open_span(usage, row.start, row.end, tasks)
            return
        filters = narrowed_to(row, usage, self.request.filters)
        self.drill("tasks" if tasks or table.enter_label == "Tasks" else None, filters=filters)

    def _open_span(self, usage: UsageBreakdown, start: int, end: int, tasks: bool) -> None:
        days = PeriodChoice.between(day_of(start, usage.period.zone), day_of(end - 1, usage.period.zone))
        if usage.resolution == "hour":
            self.open_tasks(between=(start, end))
        elif tasks:
            self.open_tasks(period=days)
        else:
            self._open_days(days)

    def _open_days(self, days: PeriodChoice) -> None:
        self.resolution = ""
        self.drill(period=days)

    def action_open_day(self, ordinal: int) -> None:
        self._open_days(PeriodChoice.between(date.fromordinal(ordinal), date.fromordinal(ordinal)))

    def action_tasks(self) -> None:
        focused = self.screen.focused
        if isinstance(focused, Table) and focused.current is not None:
            self._open_row(focused, focused.current, tasks=True)
        elif focused is self._chart and self._chart.cursor:
            self._open_bars(self._chart.cursor, tasks=True)
        else:
            self.open_tasks()

    def action_why(self) -> None:
        if not (usage := self.usage):
            return
        days, bars = self._tables["buckets"], self._chart.cursor if self._chart.display else range(0)
        buckets = usage.buckets[bars.start : bars.stop] or usage.buckets
        rows = [days.current] if days.has_focus and days.current else [bucket.row for bucket in buckets]
        self.explain_days(day_of(rows[0].start, usage.period.zone), day_of(rows[-1].end - 1, usage.period.zone))

    def action_next_table(self) -> None:
        """Moves to the next table: from the chart, the first that is out of sight."""
        focused = self.screen.focused
        if isinstance(focused, Table) and focused.id:
            self._chosen_panel = next_option(focused.id, ("chart", *TABLES) if self.has_class("-single") else TABLES)
        else:
            self._chosen_panel = next((name for name in TABLES if name not in self._shown), TABLES[0])
        self._rearrange()
        self.screen.set_focus(self._tables.get(self._chosen_panel, self._chart))

    def action_zoom(self) -> None:
        self._zoomed = not self._zoomed
        self._chosen_panel = (self.screen.focused and self.screen.focused.id) or "chart"
        self._rearrange()

    def action_next_measure(self) -> None:
        self.measure = next_option(self.measure, MEASURES)
        self.shared.remembered.set("usage.measure", self.measure)
        self.ask_again()

    def action_next_stacking(self) -> None:
        self.stacking = next_option(self.stacking, _STACKINGS[: 2 if self.grouping == "provider" else None])
        self.shared.remembered.set("usage.stacking", self.stacking)
        self.ask_again()

    def action_pick_grouping(self) -> None:
        def group(name: str) -> None:
            self.grouping, self._chosen_panel = name, "projects"
            self.shared.remembered.set("usage.grouping", name)
            self._rearrange()
            self.screen.set_focus(self._tables["projects"])
            self.ask_again()

        unused = self.usage.unused_fields if self.usage else ()
        offered = [name for name in _GROUPINGS if name == self.grouping or FIELD_OF[name] not in unused]
        labels = {name: GROUPINGS[name].field.heading for name in offered}
        send(self, Pick("Group by", labels, self.grouping, group))

    def action_next_resolution(self) -> None:
        if self.usage:
            self.resolution = next_option(self.usage.resolution, resolutions_for(self.usage.period))
            self.ask_again()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "next_resolution" and self.usage and len(resolutions_for(self.usage.period)) == 1:
            return False
        return "welcome" not in self._shown
