"""The task trees of a period, and the `tasks --json` document."""

from collections.abc import Iterable
from typing import Any

from adeusage_tui.query.cells import Cell
from adeusage_tui.query.filters import NO_FILTERS, Filters
from adeusage_tui.query.tally import Tally
from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.tasks.nodes import TaskNode, most_expensive_first, walk
from adeusage_tui.reports.tasks.tree import forest_of
from adeusage_tui.text.money import cost_text as cost_text  # deprecated
from adeusage_tui.text.money import known_cost as known_cost  # deprecated
from adeusage_tui.text.money import shown_cost as shown_cost  # deprecated


def task_trees(view: LedgerView, start: int, end: int, filters: Filters = NO_FILTERS) -> list[TaskNode]:
    """The roots of the trees that had such a call from `start` up to `end`, dearest first."""
    return most_expensive_first(trees_with(view, view.cells(start, end, filters)))


def trees_with(view: LedgerView, cells: Iterable[Cell]) -> list[TaskNode]:
    """The roots of the trees that these cells belong to, in no order."""
    return forest_of(view).trees(view, {cell.origin.task for cell in cells})


def task_node(view: LedgerView, task: str) -> TaskNode | None:
    """By its full id. None unless there is a call in its tree."""
    return forest_of(view).node(view, task)


def root_ids(view: LedgerView) -> dict[str, str]:
    """The id of the root above every task. Builds no tree."""
    return forest_of(view).family.roots


def flat_tasks(roots: Iterable[TaskNode]) -> list[TaskNode]:
    """Dearest first, which still puts every task after its parent."""
    return sorted((node for _, node in walk(roots)), key=lambda node: -node.all.cost)


def task_document(node: TaskNode) -> dict[str, Any]:
    return {
        "id": node.id,
        "parent": node.parent or None,
        "forkedFrom": node.forked_from or None,
        "provider": node.provider,
        "account": node.account,
        "session": node.session,
        "agent": node.agent or None,
        "role": node.role or None,
        "title": node.title or None,
        "folder": node.folder or None,
        "branch": node.branch or None,
        "startedAt": node.started_at,
        "endedAt": node.ended_at,
        "own": _sums(node.own),
        "all": _sums(node.all),
    }


def _sums(tally: Tally) -> dict[str, Any]:
    return {"totals": tally.totals(), "cost": cost_text(tally), "unpricedCalls": tally.unpriced, "failed": tally.failed}
