"""All that the overview shows."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from adeusage_tui.core.clock import HOUR_MS, MINUTE_MS, QUARTER_MS, WEEK_MS, quarter_end, quarter_start
from adeusage_tui.core.safe_text import Masker, unmasked
from adeusage_tui.core.windows import tightest
from adeusage_tui.query.cells import Cell
from adeusage_tui.query.filters import NO_FILTERS, Filters
from adeusage_tui.query.grouping import by_start
from adeusage_tui.query.memo import Changes
from adeusage_tui.query.periods import Period
from adeusage_tui.query.tally import Tally, total_of
from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.agents.board import Agent, agents_of
from adeusage_tui.reports.health.history import has_unknown_days
from adeusage_tui.reports.limits.accounts import chosen_accounts
from adeusage_tui.reports.limits.budgets import Spending, budget_periods, spending_in
from adeusage_tui.reports.limits.planning import Card, RatedGauge, cards_of
from adeusage_tui.reports.tasks.nodes import TaskNode
from adeusage_tui.reports.tasks.tree import trees_with
from adeusage_tui.text.money import Locale

BURN_MS = 30 * MINUTE_MS
BURN_CHART_MS = 6 * HOUR_MS
_EARLIER_TASKS = 40


class Bars(NamedTuple):
    """The costs of a small chart."""

    costs: list[int]
    present: int  # the index of the one that is filling


class Overview(NamedTuple):
    locale: Locale
    today: Tally
    hours: Bars
    month: Period
    month_spending: Spending
    days: Bars
    has_unknown_days: bool  # of the month, whose transcripts were probably deleted unread
    burn: Tally  # the last `BURN_MS`
    quarters: Bars
    cards: list[Card]  # each with its tightest gauge first
    agents: list[Agent]
    earlier: list[TaskNode]  # the latest tasks that are no agents any more

    @property
    def burn_per_hour(self) -> float:
        return self.burn.cost * HOUR_MS / BURN_MS


def overview_of(view: LedgerView, filters: Filters = NO_FILTERS, mask: Masker = unmasked) -> Overview:
    agents = agents_of(view, filters)
    periods = budget_periods(view)
    day, month = periods["daily"], periods["monthly"]
    today, end = view.cells(day.start, day.end, filters), quarter_end(view.now)
    cards = cards_of(view, chosen_accounts(view, filters), mask)
    return Overview(
        view.locale,
        total_of(today),
        _bars(today, [hour.start for hour in day.buckets("hour")], view.now),
        month,
        spending_in(view, month, filters),
        _bars(view.cells(month.start, month.end, filters), [one.start for one in month.buckets("day")], view.now),
        has_unknown_days(view, month, filters),
        total_of(view.cells(view.now - BURN_MS, end, filters)),
        _bars(view.cells(end - BURN_CHART_MS, end, filters), range(end - BURN_CHART_MS, end, QUARTER_MS), view.now),
        [card._replace(rows=_tightest_first(card.rows)) for card in cards],
        agents,
        _earlier_tasks(view, filters, {agent.task for agent in agents}),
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


def _earlier_tasks(view: LedgerView, filters: Filters, agents: set[str]) -> list[TaskNode]:
    """The week's latest tasks that are not `agents`.

    A task with a call in the present quarter of an hour is always an agent, so the list is kept until an earlier
    quarter changes.
    """
    end = quarter_start(view.now)

    def latest() -> list[TaskNode]:
        cells = sorted(view.cells(end - WEEK_MS, end, filters.own()), key=lambda cell: cell.last_at)
        last_cells = {cell.origin.session: cell for cell in cells}
        recent = sorted(last_cells.values(), key=lambda cell: -cell.last_at)[: _EARLIER_TASKS + len(agents)]
        return sorted(trees_with(view, recent), key=lambda task: (-task.ended_at, task.id))

    def update(tasks: list[TaskNode], changes: Changes) -> list[TaskNode]:
        return latest() if any(start < end for start in changes.quarter_starts) else tasks

    tasks = view.memo.kept("earlier tasks", latest, update, stamp=(end, filters))
    return [task for task in tasks if task.id not in agents]
