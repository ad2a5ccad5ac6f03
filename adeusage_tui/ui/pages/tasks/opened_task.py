"""One task: its calls, their charts, and where its money went."""

from bisect import bisect_left
from collections.abc import Collection, Sequence
from operator import attrgetter
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.message import Message
from textual.widget import Widget

from adeusage_tui.reports.tasks.course import COMPACTION_MARK, REBUILD_MARK
from adeusage_tui.reports.tasks.detail import CallFilter, TaskDetail
from adeusage_tui.reports.tasks.nodes import TaskNode
from adeusage_tui.ui.drawing.lines import Line, Span, spread, width_of
from adeusage_tui.ui.messages import Tell, send
from adeusage_tui.ui.pages.tasks.call_charts import context_plot, cost_plot
from adeusage_tui.ui.pages.tasks.call_table import CallTable, call_key
from adeusage_tui.ui.pages.tasks.context_tables import ItemTable, RebuildTable
from adeusage_tui.ui.pages.tasks.shares import ShareTable, role_label
from adeusage_tui.ui.pages.tasks.task_head import figures_line, filter_name, name_line, prompt_name, switches
from adeusage_tui.ui.pages.tasks.task_list import TaskChosen
from adeusage_tui.ui.widgets.canvas import FunctionCanvas
from adeusage_tui.ui.widgets.chart import BarChart
from adeusage_tui.ui.widgets.panel_views import PanelViews, Views
from adeusage_tui.ui.widgets.table import Table
from adeusage_tui.ui.wording import Wording

_cost = attrgetter("tally.cost")
_MARKS = {REBUILD_MARK: "cache rebuilt", COMPACTION_MARK: "compacted"}


class OpenedTask(PanelViews):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "unfilter", "Clear filter", tooltip="Show every call again"),
        Binding("o", "scope", "Own/all", tooltip="Switch between its own calls and the whole tree's"),
        Binding("f", "flag", "Filter", tooltip="Show only failed, truncated, slow or cache-rebuilding calls"),
        Binding("d", "most_expensive", "Most expensive", tooltip="Go to the most expensive call shown"),
    ]

    class Changed(Message):
        """Other calls are wanted: `whole` or `keep` has changed, or the items have come into sight."""

    def __init__(self) -> None:
        super().__init__()
        self.whole = True
        self.keep: CallFilter | None = None
        self.head = FunctionCanvas(self._draw_head, "task-head")
        self.costs = BarChart(id="call-costs", classes="panel")
        self.contexts = BarChart(id="call-contexts", classes="panel")
        self.calls = CallTable()
        self.models = ShareTable("Model", "calls-by-model", "Its calls")
        self.roles = ShareTable("Role", "calls-by-role", "Its calls")
        self.prompts = ShareTable("Prompt", "calls-by-prompt", "Its calls")
        self.kinds = ShareTable("Kind of token", "calls-by-kind")
        self._shares = (self.models, self.roles, self.prompts, self.kinds)
        self.items, self.rebuilds = ItemTable(), RebuildTable()
        self.panels = (self.costs, self.contexts, self.calls, self.items, self.rebuilds, *self._shares)
        self.costs.enter_label = self.contexts.enter_label = "Its call"
        self._shown: tuple[TaskDetail, Wording] | None = None
        self._wanted_call: tuple[str, int] | None = None  # its task and turn

    def compose(self) -> ComposeResult:
        yield from (self.head, Horizontal(self.costs, self.contexts, classes="charts"), self.calls)
        yield Horizontal(self.items, self.rebuilds, classes="shares", id="context-tables")
        yield Horizontal(*self._shares, classes="shares")

    def on_mount(self) -> None:
        self.place_panels()

    @property
    def selected(self) -> TaskNode | None:
        return self._shown[0].node if self._shown else None

    def views(self, sizes: Collection[str]) -> Views:
        if "-short" in sizes or ("-narrow" in sizes and "-regular" in sizes):
            names = ("Calls", "Cost", "Context", "Items", "Rebuilds", "Models", "Roles", "Prompts", "Tokens")
            panels: tuple[Widget, ...] = (
                self.calls,
                self.costs,
                self.contexts,
                self.items,
                self.rebuilds,
                *self._shares,
            )
            return {name: [panel] for name, panel in zip(names, panels, strict=True)}
        charts = [self.costs] if "-narrow" in sizes else [self.costs, self.contexts]
        shares = self._shares if "-regular" not in sizes and ("-wide" in sizes or "-huge" in sizes) else ()
        views: dict[str, Sequence[Widget]] = {"Calls": [self.calls, *charts, *shares]}
        if "-wide" in sizes or "-huge" in sizes:
            views["Context"] = [self.contexts, self.items, self.rebuilds]
        else:
            views |= {"Context": [self.contexts, self.items], "Rebuilds": [self.costs, self.rebuilds]}
        return views | {"Charts": self.panels[:2], "Breakdown": self._shares}

    def place_panels(self) -> None:
        super().place_panels()
        if self.children and self.items.display and self._shown and self._shown[0].items is None:
            send(self, self.Changed())

    def show(self, detail: TaskDetail, words: Wording) -> None:
        if (before := self.selected) and before.id != detail.node.id:
            self._forget_places()
        self._shown, spending = (detail, words), detail.costs
        scope = "Calls" if len(detail.nodes) == 1 else "All calls" if self.whole else "Own calls"
        self.calls.set_title(f"{scope} · {filter_name(self.keep)}" if self.keep else scope)
        self.calls.show_calls(detail, words, self.whole)
        if self._wanted_call:
            self.calls.move_to(self._wanted_call)
            self._wanted_call = None
        self.costs.show(costs := cost_plot(detail, words))
        self.costs.set_title("Cost per call", f"{REBUILD_MARK} {_MARKS[REBUILD_MARK]}" if costs.marks else "")
        self.contexts.show(contexts := context_plot(detail, words))
        signs = (f"{mark} {_MARKS[mark]}" for mark in _MARKS if mark in contexts.marks.values())
        self.contexts.set_title("What fills the context", "  ".join(signs))
        self.items.show_items(detail, words)
        self.rebuilds.show_rebuilds(detail, words)
        self.models.show_shares(spending.by_model, words, words.model, lambda name: name and words.model_ink(name))
        self.roles.show_shares(spending.by_role, words, role_label)
        self.prompts.show_shares(spending.by_prompt, words, lambda number: [Span(prompt_name(number))])
        self.kinds.show_shares(spending.by_kind, words, lambda kind: [Span(kind)])
        self.place_panels()
        self.head.redraw()

    def _forget_places(self) -> None:
        for panel in self.panels:
            if isinstance(panel, BarChart):
                panel.move_to(None)
            elif isinstance(panel, Table):
                panel.search = ""
                panel.sort_by(panel.sort)  # which sends its cursor to the top

    def _draw_head(self, width: int, height: int) -> list[Line]:
        if not self._shown:
            return []
        (detail, words), tabs = self._shown, self.tabs(width // 3)
        bottom = spread(switches(detail, self.whole, self.keep, width - width_of(tabs) - 1), tabs, width)
        if height < 3:
            return [name_line(detail, words, width, with_cost=True), bottom]
        return [name_line(detail, words, width, with_cost=False), figures_line(detail, words, width), bottom]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        applies = {"unfilter": self.keep, "scope": self.selected and self.selected.children}
        return bool(applies.get(action, True))

    def action_open(self, task: str) -> None:
        send(self, TaskChosen(task))

    def action_scope(self, whole: bool | None = None) -> None:
        self.whole = not self.whole if whole is None else whole
        send(self, self.Changed())

    def action_flag(self, flag: str = "") -> None:
        """Filters by a flag or, without a name, by the next one that any call has."""
        if not self._shown:
            return
        flags = [CallFilter("flag", name) for name, rows in self._shown[0].costs.flagged.items() if rows]
        if flag:
            self._filter(None if self.keep == ("flag", flag) else CallFilter("flag", flag))
        elif flags:
            self._filter([*flags, None][flags.index(self.keep) + 1 if self.keep in flags else 0])
        else:
            send(self, Tell("None of these calls failed, was truncated or slow, or rebuilt the cache"))

    def action_unfilter(self) -> None:
        self._filter(None)

    def action_most_expensive(self) -> None:
        if self.calls.shown:
            self.calls.move_to(call_key(max(self.calls.shown, key=_cost)))
            self._focus_calls()

    def _filter(self, keep: CallFilter | None) -> None:
        self.keep = keep
        self._focus_calls()
        send(self, self.Changed())
        self.refresh_bindings()

    def _focus_calls(self) -> None:
        self.action_view("Calls")
        self.screen.set_focus(self.calls)

    @on(Table.Chosen)
    def _choose_row(self, event: Table.Chosen) -> None:
        if isinstance(event.table, ShareTable):
            if event.table.enter_label:
                self._filter(CallFilter(event.table.heading.lower(), event.row.key))
        elif event.table is not self.calls:
            self._go_to_call(call_key(event.row))
        elif self.selected and event.row.task != self.selected.id:
            self.action_open(event.row.task)

    @on(Table.Moved, "#calls, #items, #rebuilds")
    def _point_at_call(self, event: Table.Moved) -> None:
        rows = self._shown[0].rows if self._shown else []
        if event.table is not self.calls and not event.table.has_focus:
            return
        start = bisect_left(rows, event.row.at, key=attrgetter("answered_at"))
        index = next((at for at in range(start, len(rows)) if call_key(rows[at]) == call_key(event.row)), None)
        for chart in (self.costs, self.contexts):
            chart.move_to(index)

    @on(BarChart.Moved)
    def _point_at_bar(self, event: BarChart.Moved) -> None:
        if event.chart.has_focus:
            (self.contexts if event.chart is self.costs else self.costs).move_to(event.bars.start)

    @on(BarChart.Chosen)
    def _choose_bar(self, event: BarChart.Chosen) -> None:
        if self._shown and (rows := self._shown[0].rows[event.bars.start : event.bars.stop]):
            self._go_to_call(call_key(max(rows, key=_cost)))

    def _go_to_call(self, key: tuple[str, int]) -> None:
        self._wanted_call, self.calls.search = key, ""
        self._filter(None)
