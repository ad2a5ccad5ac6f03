"""What every page of the dashboard has in common."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from importlib import import_module
from typing import Any, ClassVar, Generic

from textual.message import Message
from textual.timer import Timer
from textual.widget import Widget

from adeusage_tui.query.filters import FIELDS, Filters
from adeusage_tui.query.request import PeriodChoice, Request
from adeusage_tui.query.view import LedgerView
from adeusage_tui.ui.drawing.lines import Line
from adeusage_tui.ui.messages import send
from adeusage_tui.ui.shared import Answer, Asker, Question, Shared
from adeusage_tui.ui.state import Choices
from adeusage_tui.ui.widgets.table import Table


class Page(Widget, Generic[Answer]):
    """A question to the ledger, and the widgets that show its answer.

    While in view, it asks after every change and every `tick_s` seconds without one. Its `BINDINGS` go to the
    footer, the help and the palette.
    """

    GLOSSARY: ClassVar[dict[str, str]] = {}  # what its terms and signs mean, for the help
    has_period = False  # whether the period bar stands above it
    filtered_by: tuple[str, ...] = tuple(FIELDS)  # the filters that it heeds, and that are shown above it
    tick_s: float = 30

    class Ready(Message):
        """The page is mounted."""

    class Answered(Message):
        """The page has shown an answer."""

    @dataclass
    class Drill(Message):
        """Leads to other choices, on this page or another. Escape leads back."""

        page: str | None
        choices: Choices

    @dataclass
    class ExplainDays(Message):
        """Asks why the most expensive of these days cost what it did."""

        first: date
        last: date

    def __init__(self, shared: Shared) -> None:
        super().__init__()
        self.shared = shared
        self.last_focused: Widget | None = None
        self._asker = Asker(self, shared, "this page", self.question, self._take)
        self._tick: Timer | None = None

    @property
    def choices(self) -> Choices:
        return self.shared.choices

    @property
    def request(self) -> Request:
        """The period and filters that the user has chosen."""
        return self.shared.request

    def question(self) -> Question[Answer]:
        """The function that gets the answer. It runs on another thread, and must not touch a widget."""
        raise NotImplementedError

    def show(self, answer: Answer) -> None:
        raise NotImplementedError

    def controls(self) -> Line:
        """The page's own switches, shown beside the period."""
        return []

    @staticmethod
    def prepare(view: LedgerView, request: Request) -> bool | None:
        """Fills caches after the launch, off the UI thread, so that the page comes up sooner. True asks to go on."""

    def ask_again(self) -> None:
        if self.display and self.is_mounted:
            self._asker.ask()

    def drill(self, page: str | None = None, **changes: Any) -> None:
        """Changes the task or fields of the request, in a step that Escape takes back."""
        send(self, self.Drill(page, self.choices.changed(**changes)))

    def open_tasks(
        self,
        period: PeriodChoice | None = None,
        between: tuple[int, int] | None = None,
        task: str | None = None,
        **more_filters: str | None,
    ) -> None:
        """Leads to the tasks page. The filters that this page shows still hold, unless they are named here."""
        filters = Filters(**{field: getattr(self.request.filters, field) for field in self.filtered_by})
        named: dict[str, Any] = {field: (value,) for field, value in more_filters.items() if value is not None}
        filters = filters._replace(**named)
        self.drill("tasks", period=period or self.request.period, filters=filters, between=between, task=task)

    def explain_days(self, first: date, last: date) -> None:
        send(self, self.ExplainDays(first, last))

    def restore_sorts(self, widgets: Iterable[Widget]) -> None:
        """Gives the tables among `widgets` the order that the user left them in."""
        for table in widgets:
            if isinstance(table, Table):
                table.sort = self.shared.remembered.get(f"sort.{table.id}", table.sort)

    def on_mount(self) -> None:
        self.restore_sorts(self.walk_children(Widget))
        self.call_later(send, self, self.Ready())

    def on_table_sorted(self, event: Table.Sorted) -> None:
        if event.table.id:
            self.shared.remembered.set(f"sort.{event.table.id}", event.table.sort)

    def _take(self, answer: Answer) -> None:
        try:
            self.show(answer)
        finally:
            if self._tick:
                self._tick.stop()
            now_s = self.shared.workspace.clock() / 1000  # in step with the clock, so that midnight is on time
            self._tick = self.set_timer(self.tick_s - now_s % self.tick_s + 0.1, self.ask_again)
        send(self, self.Answered())


def page_class(name: str) -> type[Page[Any]]:
    """The class of one of `PAGES`, imported only now so that the launch waits for one page alone."""
    found: type[Page[Any]] = getattr(import_module(f"adeusage_tui.ui.pages.{name}.page"), f"{name.title()}Page")
    return found
