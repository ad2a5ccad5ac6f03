"""The savings page: what would have saved money, and where it went."""

from datetime import date
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.timer import Timer

from adeusage_tui.query.periods import day_of
from adeusage_tui.query.request import PeriodChoice, Request
from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.savings.listing import SavingsListing, Topic, prepare_listing, savings_listing
from adeusage_tui.reports.savings.savings import SMALLEST_PERCENT
from adeusage_tui.ui.drawing.lines import Line, Span
from adeusage_tui.ui.page import Page
from adeusage_tui.ui.pages.savings.panels import SavingsPanels
from adeusage_tui.ui.pages.savings.plot import MEASURES
from adeusage_tui.ui.shared import Question, Shared
from adeusage_tui.ui.state import next_option
from adeusage_tui.ui.widgets.chart import BarChart
from adeusage_tui.ui.widgets.table import Table
from adeusage_tui.ui.wording import Wording

Answer = tuple[SavingsListing, Wording]

_PATIENCE_S = 0.2  # a long period takes seconds the first time


class SavingsPage(Page[Answer]):
    has_period = True
    tick_s = 60
    GLOSSARY: ClassVar[dict[str, str]] = {
        "Saves": "What the period would have cost less, had the agents done the same work. ≤ marks the most that it "
        f"could be. Savings under {SMALLEST_PERCENT}% of the cost are left out.",
        "measured": "A cost that was paid, straight from the token counts.",
        "simulated": "The same calls, priced again under another rule.",
        "best case": "It holds if all of it can be avoided, and the agent needs nothing of what it loses.",
        "Of weekly limit": "The estimated share of a plan's limit that the saving frees in each week.",
        "divided up": "A measured number of tokens, divided among several items by their sizes.",
        "Earlier output": "What the model wrote and thought, which every later call reads again.",
        "Cache rebuilds": "What was paid beyond a cache read to send the same tokens again.",
        "Not broken down": "Prompts of which only the size is known: the transcript is gone, or the CLI does not tell.",
    }
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "close_tasks", "Back", tooltip="Back to the savings"),
        Binding("m", "next_measure", "Cost/share", tooltip="Chart the cost, the cost of a call, or shares"),
        Binding("w", "why", "Why?", tooltip="Set the bar's day against a usual day"),
    ]

    def __init__(self, shared: Shared) -> None:
        super().__init__(shared)
        self.measure = shared.remembered.one_of("savings.measure", MEASURES)
        self.panels = SavingsPanels()
        self._topic: Topic | None = None
        self._asked: Request | None = None
        self._answer: Answer | None = None
        self._waiting: Timer | None = None

    def compose(self) -> ComposeResult:
        yield self.panels

    @staticmethod
    def prepare(view: LedgerView, request: Request) -> bool:
        return prepare_listing(view, request)

    def question(self) -> Question[Answer]:
        request, topic, mask, model_ink = self.request, self._topic, self.shared.mask, self.shared.series_inks.of_model
        if self._answer and request != self._asked:
            self._waiting = self._waiting or self.set_timer(_PATIENCE_S, self.panels.show_waiting)
        self._asked = request
        return lambda view: (savings_listing(view, request, topic), Wording.of(view, mask, model_ink))

    def show(self, answer: Answer) -> None:
        if self._waiting:
            self._waiting.stop()
        self._answer, self._waiting = answer, None
        self.panels.show(*answer, self.measure)

    def controls(self) -> Line:
        return [Span(self.measure.capitalize(), "", "next_measure"), Span(" ⇄", "accent", "next_measure")]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        applies = {"close_tasks": self._topic, "next_measure": not self._topic, "why": self.panels.chart.display}
        return bool(applies.get(action, True))

    def on_table_chosen(self, event: Table.Chosen) -> None:
        if event.table is self.panels.tasks:
            self.drill("tasks", task=event.row.node.id)
        else:
            self._list_tasks(Topic(saving=event.row.id) if event.table is self.panels.savings else event.row.topic)

    def on_bar_chart_chosen(self, event: BarChart.Chosen) -> None:
        if self.panels.chart.enter_label and (days := self._days_of(event.bars)):
            self.drill(period=PeriodChoice.between(*days))

    def action_close_tasks(self) -> None:
        self._list_tasks(None)

    def action_next_measure(self) -> None:
        self.measure = next_option(self.measure, MEASURES)
        self.shared.remembered.set("savings.measure", self.measure)
        if not self.panels.chart.display:
            self.panels.action_view("Chart" if "Chart" in self.panels.views(self.screen.classes) else "Spending")
        self.ask_again()

    def action_why(self) -> None:
        if days := self._days_of(self.panels.chart.cursor):
            self.explain_days(*days)

    def _list_tasks(self, topic: Topic | None) -> None:
        self._topic = topic
        self.ask_again()
        self.refresh_bindings()

    def _days_of(self, bars: range) -> tuple[date, date] | None:
        if not (self._answer and (buckets := self._answer[0].buckets[bars.start : bars.stop])):
            return None
        zone = self._answer[1].zone
        return day_of(buckets[0].start, zone), day_of(buckets[-1].end - 1, zone)
