"""What each task spent in a period and under filters, worked out again only for the trees that changed."""

from collections.abc import Iterable
from typing import NamedTuple

from msgspec import Struct

from adeusage_tui.core.clock import quarter_end, quarter_start
from adeusage_tui.query.cells import Cell
from adeusage_tui.query.request import Selection
from adeusage_tui.query.tally import Tally, add_up, grouped, total_of
from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.tasks.nodes import TaskNode
from adeusage_tui.reports.tasks.tree import Forest


class OwnCalls(NamedTuple):
    """Those of a task's own calls that share a project, a branch and a model."""

    project: str  # its name
    branch: str
    model: str
    tally: Tally


class TaskInPeriod(Struct, frozen=True, eq=False, gc=False):
    """A task beside the calls that a request keeps. One that did not change stays the very same object."""

    node: TaskNode
    spent: Tally  # by its whole tree
    parts: tuple[OwnCalls, ...]
    has_calls: bool  # in its tree, failed ones too
    children: tuple["TaskInPeriod", ...]  # all of the node's, most expensive first

    def __repr__(self) -> str:
        return f"TaskInPeriod({self.node.id!r})"


class PeriodTasks:
    """The trees that have a call in a selection."""

    def __init__(self, view: LedgerView, forest: Forest, selection: Selection) -> None:
        self.tops: dict[str, TaskInPeriod] = {}  # by id, in no order
        self._forest = forest
        _, self._start, self._end, self._filters = selection
        # The forest holds whole quarters of an hour. The parts of quarters at either end are `_edges`, read apart.
        self._first = min(quarter_end(self._start - 1), self._end)
        self._last = max(quarter_start(self._end), self._first)
        self._known: dict[str, TaskInPeriod] = {}
        self._edges: dict[str, list[Cell]] = {}
        self.update(view, {cell.origin.task for cell in view.cells(self._start, self._end, self._filters)})

    def update(self, view: LedgerView, tasks: set[str]) -> tuple[list[TaskInPeriod], list[TaskInPeriod]]:
        """Looks at the trees of these tasks again. Returns the top tasks that went, and those that came."""
        edges = view.cells(self._start, self._first, self._filters) + view.cells(self._last, self._end, self._filters)
        self._edges = grouped(edges, lambda cell: cell.origin.task)
        top_of = self._forest.family.tops
        tasks = {task for task in tasks if task in top_of}
        gone = [self.tops.pop(task) for task in {*tasks, *map(top_of.__getitem__, tasks)} if task in self.tops]
        come = [top for top in map(self.of, self._forest.trees(view, tasks)) if top.has_calls]
        self.tops.update((top.node.id, top) for top in come)
        return gone, come

    def of(self, top: TaskNode) -> TaskInPeriod:
        """The figures of any task's tree, whether it has a call in the selection or not."""
        known, outdated = self._known, []
        waiting = [top]
        for node in waiting:
            if node.id not in known or known[node.id].node is not node:
                outdated.append(node)
                waiting += node.children
        for node in reversed(outdated):
            parts, children = self._parts(node.id), most_spent_first(known[child.id] for child in node.children)
            spent = add_up([*(part.tally for part in parts), *(child.spent for child in children)])
            has_calls = bool(parts) or any(child.has_calls for child in children)
            known[node.id] = TaskInPeriod(node, spent, parts, has_calls, tuple(children))
        return known[top.id]

    def _parts(self, task: str) -> tuple[OwnCalls, ...]:
        cells = [cell for cell in self._forest.cells_of(task) if self._first <= cell.start < self._last]
        cells = self._filters.keep(cells) + self._edges.get(task, [])
        by_names = grouped(cells, lambda cell: (cell.origin.project.name, cell.origin.branch, cell.model))
        return tuple(OwnCalls(*names, total_of(own)) for names, own in by_names.items())


def most_spent_first(tasks: Iterable[TaskInPeriod]) -> list[TaskInPeriod]:
    return sorted(tasks, key=lambda task: (-task.spent.cost, -task.node.ended_at, task.node.id))
