"""What the tasks page shows of one task."""

from typing import NamedTuple

from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.context.lives import ItemLife, item_lives
from adeusage_tui.reports.context.threads import whole_threads
from adeusage_tui.reports.tasks.call_rows import FLAGS, CallRow
from adeusage_tui.reports.tasks.calls import calls_of
from adeusage_tui.reports.tasks.cost_breakdown import CostBreakdown, Rebuilds, cost_breakdown
from adeusage_tui.reports.tasks.course import Course, course_of
from adeusage_tui.reports.tasks.nodes import TaskNode, role_name, walk
from adeusage_tui.reports.tasks.running import TaskState, state_of
from adeusage_tui.reports.tasks.tree import forest_of, task_node

_MOST_ITEMS = 200
_CALLS_AT_ONCE = 2_000  # more take too long to wait for with nothing to read


class CallFilter(NamedTuple):
    by: str  # "flag", "model", "role" or "prompt"
    value: str | int


class TaskDetail(NamedTuple):
    state: TaskState
    nodes: dict[str, TaskNode]  # itself and all beneath it
    parent: TaskNode | None
    fork_origin: TaskNode | None
    rows: list[CallRow]  # in order
    kept: list[CallRow]  # by the filter, latest first
    costs: CostBreakdown
    course: Course
    items: list[ItemLife] | None  # those that cost most over their life, if they were asked for
    is_outline: bool = False  # only the totals are filled in, since reading its calls takes a while

    @property
    def node(self) -> TaskNode:
        return self.state.task


def task_outline(view: LedgerView, task: str, whole: bool) -> TaskDetail | None:
    """The totals of a task whose tree has many calls. None for any other."""
    if (node := task_node(view, task)) is None or forest_of(view).trees(view, [task])[0].all.calls <= _CALLS_AT_ONCE:
        return None
    costs = CostBreakdown(node.all if whole else node.own, [], [], [], [], Rebuilds(), {flag: [] for flag in FLAGS})
    parent, origin = task_node(view, node.parent), task_node(view, node.forked_from)
    course = Course([], [], [], {})
    return TaskDetail(state_of(view, node), {}, parent, origin, [], [], costs, course, None, is_outline=True)


def task_detail(
    view: LedgerView, task: str, whole: bool, keep: CallFilter | None, with_items: bool = True
) -> TaskDetail | None:
    """One task with its calls, and with `whole` those beneath it. None once it has no calls."""
    if (node := task_node(view, task)) is None:
        return None
    nodes = {member.id: member for _, member in walk([node])}
    rows, roles = calls_of(view, node, whole=whole), {name: role_name(member) for name, member in nodes.items()}
    costs = cost_breakdown(view, rows, roles)
    match keep:
        case ("flag", str(flag)):
            kept = costs.flagged[flag]
        case ("role", role):
            kept = [row for row in rows if roles[row.task] == role]
        case (field, value):
            kept = [row for row in rows if getattr(row, field) == value]
        case _:
            kept = rows
    parent, origin = task_node(view, node.parent), task_node(view, node.forked_from)
    items = item_lives(view, whole_threads(view, nodes if whole else [node.id]))[:_MOST_ITEMS] if with_items else None
    course = course_of(view, node, rows)
    return TaskDetail(state_of(view, node), nodes, parent, origin, rows, kept[::-1], costs, course, items)
