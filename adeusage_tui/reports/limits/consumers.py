"""What used up a window."""

from collections.abc import Callable
from typing import NamedTuple

from adeusage_tui.query.cells import Cell
from adeusage_tui.query.tally import Tally, grouped, total_of
from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.tasks.nodes import UNKNOWN_MODEL, task_name
from adeusage_tui.reports.tasks.tree import task_node, top_ids

MAX_TASKS = 25


class Consumer(NamedTuple):
    key: str  # a project's folder, a model, or a task's id
    name: str
    tally: Tally
    share: float | None  # of the priced cost; None without a price


class Consumers(NamedTuple):
    """The projects, models and tasks behind a gauge, most expensive first."""

    projects: list[Consumer]
    models: list[Consumer]
    tasks: list[Consumer]  # whole trees, and only the most expensive
    task_count: int


def consumers_of(view: LedgerView, cells: list[Cell]) -> Consumers:
    cells = [cell for cell in cells if cell.tally.calls]
    whole, tops = sum(cell.tally.cost for cell in cells), top_ids(view)

    def ranked(key: Callable[[Cell], str], name: Callable[[Cell], str]) -> list[Consumer]:
        sums = [(own[0], total_of(own)) for own in grouped(cells, key).values()]
        sums.sort(key=lambda pair: (-pair[1].cost, -pair[1].tokens, key(pair[0])))
        return [
            Consumer(key(cell), name(cell), tally, tally.cost / whole if tally.cost else None) for cell, tally in sums
        ]

    def named(task: Consumer) -> Consumer:
        node = task_node(view, task.key)
        return task._replace(name=task_name(node, view.zone)) if node else task

    tasks = ranked(lambda cell: tops.get(cell.origin.task, cell.origin.task), lambda cell: cell.origin.task)
    return Consumers(
        ranked(lambda cell: cell.origin.project.folder, lambda cell: cell.origin.project.name),
        ranked(lambda cell: cell.model, lambda cell: cell.model or UNKNOWN_MODEL),
        [named(task) for task in tasks[:MAX_TASKS]],
        len(tasks),
    )
