"""The tasks of a period, for the page and the command."""

from typing import NamedTuple

from adeusage_tui.core.clock import HOUR_MS, QUARTER_MS
from adeusage_tui.query.filters import Filters
from adeusage_tui.query.request import Request, Selection
from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.agents.board import open_tasks
from adeusage_tui.reports.tasks.in_period import PeriodTasks, TaskInPeriod, most_spent_first
from adeusage_tui.reports.tasks.running import TaskState, is_running, running_tasks, state_of
from adeusage_tui.reports.tasks.sums import TaskTotals, TreeSums
from adeusage_tui.reports.tasks.tree import Forest, forest_of
from adeusage_tui.reports.usage.no_match import why_no_match

_MOST_SUB_AGENT_STATES = 40


class TaskListing(NamedTuple):
    top_tasks: list[TaskInPeriod]  # in no order
    running: list[TaskInPeriod]  # those of the open agents, in the period or not
    states: dict[str, TaskState]  # of the tasks that run, or whose cache may still be warm
    totals: TaskTotals
    no_match: str  # why the filters leave nothing


def ranked_trees(view: LedgerView, selection: Selection) -> list[TaskInPeriod]:
    """The top tasks of the trees that had such a call, by what they spent on those."""
    return most_spent_first(PeriodTasks(view, forest_of(view), selection).tops.values())


def task_listing(view: LedgerView, request: Request) -> TaskListing:
    """What the tasks page shows. After the first time, its work is that of the trees that changed."""
    selection, forest = request.resolve(view), forest_of(view)
    tasks, sums = view.memo.kept(
        "task listing",
        lambda: _listed(view, forest, selection),
        lambda kept, changes: _caught_up(view, forest, selection, kept, changes.quarter_starts),
        stamp=(forest, selection),
    )
    agents = open_tasks(view, selection.filters)
    states = _states(view, selection.filters) | {agent.task.id: agent for agent in agents}
    running = [tasks.of(agent.task) for agent in agents]
    no_match = "" if tasks.tops else why_no_match(view, request)
    return TaskListing(list(tasks.tops.values()), running, states, sums.totals(), no_match)


_Kept = tuple[PeriodTasks, TreeSums]


def _listed(view: LedgerView, forest: Forest, selection: Selection) -> _Kept:
    tasks = PeriodTasks(view, forest, selection)
    forest.take_changes()
    return tasks, TreeSums(tasks.tops.values())


def _caught_up(view: LedgerView, forest: Forest, selection: Selection, kept: _Kept, quarters: list[int]) -> _Kept:
    tasks, sums = kept
    changed = forest.take_changes()
    for start in quarters:  # the forest has not heard of calls that are older than any that it holds
        span = max(start, selection.start), min(start + QUARTER_MS, selection.end)
        changed.update(cell.origin.task for cell in view.cells(*span, selection.filters))
    if changed:
        sums.change(*tasks.update(view, changed))
    return kept


def _states(view: LedgerView, filters: Filters) -> dict[str, TaskState]:
    states = running_tasks(view, filters, within_ms=HOUR_MS)
    most = len(states) + _MOST_SUB_AGENT_STATES
    for state in states:
        running = [child for child in state.task.children if is_running(child, view.now)]
        states += [state_of(view, child) for child in running[: most - len(states)]]
    return {state.task.id: state for state in states}
