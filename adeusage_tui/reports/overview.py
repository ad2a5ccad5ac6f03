"""All that the overview shows."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from adeusage_tui.core.clock import HOUR_MS, MINUTE_MS, QUARTER_MS
from adeusage_tui.core.windows import tightest
from adeusage_tui.query.cells import Cell
from adeusage_tui.query.filters import NO_FILTERS, Filters
from adeusage_tui.query.grouping import by_start
from adeusage_tui.query.periods import Period
from adeusage_tui.query.tally import Tally, total_of
from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.limits.budgets import Spending, budget_periods, spending_in
from adeusage_tui.reports.limits.planning import Card, RatedGauge, cards_of
from adeusage_tui.reports.tasks.nodes import TaskNode
from adeusage_tui.reports.tasks.running import RunningTask, running_tasks
from adeusage_tui.reports.tasks.tree import trees_with
from adeusage_tui.text.money import Locale

BURN_MS = 30 * MINUTE_MS
BURN_CHART_MS = 6 * HOUR_MS
EARLIER_TASKS = 20


class Bars(NamedTuple):
    costs: list[int]
    present: int  # the index of the one that is filling


class TaskRow(NamedTuple):
    task: TaskNode
    running: RunningTask | None


class Overview(NamedTuple):
    locale: Locale
    today: Tally
    hours: Bars
    month: Period
    month_spending: Spending
    days: Bars
    burn: Tally  # the last `BURN_MS`
    quarters: Bars
    cards: list[Card]  # each with its tightest gauge first
    tasks: list[TaskRow]  # those running, most expensive first, and then the latest others of today

    @property
    def burn_per_hour(self) -> float:
        return self.burn.cost * HOUR_MS / BURN_MS


def overview_of(view: LedgerView, filters: Filters = NO_FILTERS) -> Overview:
    periods = budget_periods(view)
    day, month = periods["daily"], periods["monthly"]
    today, end = view.cells(day.start, day.end, filters), (view.now // QUARTER_MS + 1) * QUARTER_MS
    return Overview(
        view.locale,
        total_of(today),
        _bars(today, [hour.start for hour in day.buckets("hour")], view.now),
        month,
        spending_in(view, month, filters),
        _bars(view.cells(month.start, month.end, filters), [one.start for one in month.buckets("day")], view.now),
        total_of(view.cells(view.now - BURN_MS, end, filters)),
        _bars(view.cells(end - BURN_CHART_MS, end, filters), range(end - BURN_CHART_MS, end, QUARTER_MS), view.now),
        [card._replace(rows=_tightest_first(card.rows)) for card in cards_of(view, filters.accounts)],
        _tasks(view, today, filters),
    )


def _bars(cells: list[Cell], starts: Sequence[int], now: int) -> Bars:
    by_index = by_start(cells, starts)
    costs = [sum(cell.tally.cost for cell in by_index.get(index, ())) for index in range(len(starts))]
    return Bars(costs, bisect_right(starts, now) - 1)


def _tightest_first(rows: list[RatedGauge]) -> list[RatedGauge]:
    """The gauges with the tightest first. One that has ended may be full by now, so it outranks any with room."""
    fullest = tightest(row.gauge.window for row in rows if not row.gauge.expired)
    ended = next((row.gauge.window for row in rows if row.gauge.expired), None)
    first = fullest if fullest and (fullest.level != "ok" or not ended) else ended
    return sorted(rows, key=lambda row: row.gauge.window is not first)


def _tasks(view: LedgerView, today: list[Cell], filters: Filters) -> list[TaskRow]:
    running = running_tasks(view, filters)
    at_work = {state.task.id for state in running}
    latest = sorted(trees_with(view, today), key=lambda task: (-task.ended_at, task.id))
    earlier = [TaskRow(task, None) for task in latest if task.id not in at_work]
    return [TaskRow(state.task, state) for state in running] + earlier[:EARLIER_TASKS]
