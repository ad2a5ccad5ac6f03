"""The overview: the page to leave open in a small pane."""

from collections.abc import Callable
from typing import ClassVar

from textual.app import ComposeResult

from adeusage_tui.query.filters import Filters
from adeusage_tui.query.request import PeriodChoice
from adeusage_tui.reports.overview import Overview, TaskRow, overview_of
from adeusage_tui.reports.tasks.nodes import task_name
from adeusage_tui.text.figures import short_count, short_span
from adeusage_tui.text.money import cost_text, known_cost, shown_cost
from adeusage_tui.ui.drawing.lines import Line, Span
from adeusage_tui.ui.page import Page
from adeusage_tui.ui.pages.overview.fullest_gauges import FullestGauges
from adeusage_tui.ui.pages.overview.tiles import BOXED_HEIGHT, BOXED_WIDTH, Tiles
from adeusage_tui.ui.shared import Question, Shared
from adeusage_tui.ui.widgets.columns import Column
from adeusage_tui.ui.widgets.table import Table

_TILE_LINES = 3
_TALLEST_TILES = 24


class OverviewPage(Page[Overview]):
    GLOSSARY: ClassVar[dict[str, str]] = {
        "Month": "From the billing day. Its end is projected at the rate of the last seven days.",
        "Burn": "The cost of the last 30 minutes, per hour.",
        "● running": "A task with a call in the last five minutes. Its cost includes its sub-agents'.",
    }

    def __init__(self, shared: Shared) -> None:
        super().__init__(shared)
        self._tiles, self._gauges = Tiles(), FullestGauges(shared.series_inks, classes="panel")
        self._tasks = TodaysTasks(
            self._columns(), lambda row: row.task.id, empty="No task today", id="today", classes="panel"
        )
        self._overview: Overview | None = None

    def compose(self) -> ComposeResult:
        yield from (self._tiles, self._gauges, self._tasks)

    def question(self) -> Question[Overview]:
        filters = Filters(self.request.filters.accounts)
        return lambda view: overview_of(view, filters)

    def show(self, answer: Overview) -> None:
        self._overview = answer
        self._tiles.show(answer, self.request.filters.accounts)
        self._gauges.show(answer)
        self._arrange()
        running = sum(row.running is not None for row in answer.tasks)
        self._gauges.set_title("Limits")
        self._tasks.set_title(f"Tasks today · {running or 'none'} running")
        self._tasks.show(answer.tasks)

    def on_resize(self) -> None:
        self._arrange()

    def _arrange(self) -> None:
        """Shares out the height: each part's least, then more for the tiles and gauges, and the rest for the tasks."""
        if not self._overview:
            return
        (width, height), tasks = self.size, self._overview.tasks
        border = 0 if self.screen.has_class("-short") else 2
        least, every = (count and count + border for count in self._gauges.line_counts())
        running = sum(row.running is not None for row in tasks)
        gauges = max(min(least, height - _TILE_LINES - 1 - border), 0)
        spare = height - gauges - border - min(max(running, 1), 4) - bool(border)
        if width >= BOXED_WIDTH and spare >= BOXED_HEIGHT:
            tiles = min(max(height * 2 // 5, BOXED_HEIGHT, spare - every - len(tasks)), spare, _TALLEST_TILES)
        else:
            tiles = _TILE_LINES * min(max((spare - 1) // _TILE_LINES, 1), max(height // 8, 2))
        if every - gauges <= spare - tiles - 2:
            gauges = every
        self._tiles.styles.height = tiles
        # Without their headings, bare counts would mean nothing.
        self._tasks.set_columns([one for one in self._columns() if border or one.key not in ("context", "calls")])
        self._gauges.display, self._gauges.styles.height = gauges > 0, gauges

    def _columns(self) -> list[Column[TaskRow]]:
        shared = self.shared

        def project(row: TaskRow) -> str:
            return shared.mask("project", row.task.project.name)

        def title(row: TaskRow) -> str:
            return shared.mask("task", task_name(row.task, shared.workspace.setup.zone))

        def marked(row: TaskRow) -> Line:
            mark = Span("● ", "good") if row.running else Span("○ ", "faint")
            return [mark, Span(f"{project(row)} · {title(row)}", "" if row.running else "muted")]

        def dimmed(text: Callable[[TaskRow], str]) -> Callable[[TaskRow], Line]:
            return lambda row: [Span(text(row), "" if row.running else "muted")]

        def context(row: TaskRow) -> int | None:
            return row.running.context or None if row.running else None

        def ago(row: TaskRow) -> str:
            now = self._overview.locale.now if self._overview else 0
            return "running" if row.running else f"{short_span(now - row.task.ended_at)} ago"

        return [
            Column("task", "Task", lambda row: f"{project(row)} · {title(row)}", marked, kind="name", width=34),
            Column("model", "Model", lambda row: row.task.model, dimmed(lambda row: row.task.model), "text", 20),
            Column(
                "context", "Context", context, lambda row: short_count(n) if (n := context(row)) else "", priority=40
            ),
            Column(
                "calls",
                "Calls",
                lambda row: row.task.all.calls,
                dimmed(lambda row: f"{row.task.all.calls:,}"),
                priority=30,
            ),
            Column("last", "Last call", lambda row: row.task.ended_at, dimmed(ago), priority=60),
            Column(
                "cost",
                "Cost",
                lambda row: known_cost(row.task.all),
                dimmed(lambda row: shown_cost(row.task.all, shared.workspace.setup.currency)),
                priority=90,
                export=lambda row: cost_text(row.task.all),
            ),
        ]

    def on_table_chosen(self, event: Table.Chosen) -> None:
        self.open_tasks(PeriodChoice("today"), task=event.row.task.id)

    def action_usage(self, period: str) -> None:
        self.drill("usage", period=PeriodChoice(period))


class TodaysTasks(Table[TaskRow]):
    """The table of tasks. On a short screen, the row of headings goes to one more task."""

    def draw(self, width: int, height: int) -> list[Line]:
        if self.shown and self.screen.has_class("-short"):
            return super().draw(width, height + 1)[1:]
        return super().draw(width, height)

    def action_at(self, x: int, y: int) -> str:
        if self.screen.has_class("-short") and (index := self._top + y) < len(self.shown):
            return "choose" if index == self._cursor else f"jump({index})"
        return super().action_at(x, y)
