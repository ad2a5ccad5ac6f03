"""What the tasks page shows of a period."""

from operator import attrgetter
from typing import NamedTuple

from adeusage_tui.core.clock import HOUR_MS
from adeusage_tui.query.filters import Filters
from adeusage_tui.query.request import Request
from adeusage_tui.query.tally import Tally, grouped, total_of
from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.tasks.cost_breakdown import Share, shares_of
from adeusage_tui.reports.tasks.nodes import TaskNode
from adeusage_tui.reports.tasks.running import RunningTask, is_running, running_tasks, state_of
from adeusage_tui.reports.tasks.tree import forest_of, trees_with

_MOST_SUB_AGENT_STATES = 40


class TaskListing(NamedTuple):
    """The trees hold their whole lives; the sums only the period's calls."""

    top_tasks: list[TaskNode]  # in no order
    states: dict[str, RunningTask]  # of the tasks that run, or whose cache may still be warm
    spent: Tally
    by_role: list[Share[str]]
    by_branch: list[Share[tuple[str, str]]]  # project and branch


def task_listing(view: LedgerView, request: Request) -> TaskListing:
    _, start, end, filters = request.resolve(view)
    cells = view.cells(start, end, filters)
    top_tasks, role_of = trees_with(view, cells), forest_of(view).role_of
    tasks = view.tasks()
    groups: dict[tuple[str, str, str], list[Tally]] = {}
    for origin, members in grouped(cells, attrgetter("origin")).items():
        branch = origin.branch or (tasks[origin.task].branch if origin.task in tasks else "")
        tallies = groups.setdefault((role_of(origin.task), origin.project.name, branch), [])
        tallies += [cell.tally for cell in members]
    sums = shares_of((key, tally) for key, tallies in groups.items() for tally in tallies)
    by_role = shares_of((share.key[0], share.tally) for share in sums)
    by_branch = shares_of((share.key[1:], share.tally) for share in sums)
    return TaskListing(top_tasks, _states(view, filters), total_of(by_role), by_role, by_branch)


def _states(view: LedgerView, filters: Filters) -> dict[str, RunningTask]:
    states = running_tasks(view, filters, within_ms=HOUR_MS)
    most = len(states) + _MOST_SUB_AGENT_STATES
    for state in states:
        running = [child for child in state.task.children if is_running(child, view.now)]
        states += [state_of(view, child) for child in running[: most - len(states)]]
    return {state.task.id: state for state in states}
