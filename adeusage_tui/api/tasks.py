"""Tasks as the Python API hands them out."""

from collections.abc import Collection
from typing import Any

from adeusage_tui.contracts.tasks import Task, task_with_calls
from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.tasks.call_rows import call_document
from adeusage_tui.reports.tasks.calls import calls_of
from adeusage_tui.reports.tasks.documents import flat_tasks, task_document, task_trees
from adeusage_tui.reports.tasks.lookup import find_task
from adeusage_tui.reports.tasks.nodes import TaskNode
from adeusage_tui.workspace import Workspace


def tasks_of(
    workspace: Workspace,
    period: str | None = None,
    first: str | None = None,
    last: str | None = None,
    zone: str | None = None,
    accounts: Collection[str] | None = None,
    machines: Collection[str] | None = None,
) -> list[Task]:
    """Every task of the trees that had a call in the period, dearest first."""

    def trees(view: LedgerView) -> list[TaskNode]:
        days = view.period(period, first, last, zone)
        return task_trees(view, days.start, days.end, view.filters(accounts, machines))

    return [_public(workspace, node) for node in flat_tasks(workspace.ask(trees))]


def task_of(workspace: Workspace, task_id: str) -> Task:
    return _public(workspace, workspace.ask(lambda view: find_task(view, task_id)))


def _public(workspace: Workspace, node: TaskNode) -> Task:
    def read_calls(whole: bool) -> list[dict[str, Any]]:
        return [call_document(row) for row in workspace.ask(lambda view: calls_of(view, node, whole=whole))]

    return task_with_calls(task_document(node), read_calls)
