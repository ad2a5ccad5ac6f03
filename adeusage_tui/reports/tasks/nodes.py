"""A task with its sums and the tasks beneath it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Protocol, Self, TypeVar
from zoneinfo import ZoneInfo

from msgspec import Struct

from adeusage_tui.core.rows import Root, Task
from adeusage_tui.core.zones import local_time
from adeusage_tui.query.cells import Cell
from adeusage_tui.query.origins import Origin
from adeusage_tui.query.projects import Project
from adeusage_tui.query.tally import Tally, add_up, total_of

UNKNOWN_MODEL = "unknown model"
MAIN_THREAD = "main thread"


class TaskNode(Struct, frozen=True, eq=False, gc=False):
    """A task and its figures, which cover its whole life. One that did not change stays the very same object."""

    id: str
    parent: str  # empty for a top task
    forked_from: str
    provider: str
    account: str
    machine: str
    root: Root  # the CLI's folder
    session: str
    agent: str
    role: str
    title: str  # the user's own name for it, or else the CLI's
    folder: str
    project: Project
    branch: str
    model: str  # the one that it spent most on
    started_at: int
    ended_at: int  # the last call in its tree
    answered_at: int  # its own last call with usage, or 0
    own: Tally
    all: Tally
    descendants: int
    children: tuple["TaskNode", ...]  # most expensive first

    def __repr__(self) -> str:
        return f"TaskNode({self.id!r})"


def make_node(task: Task, parent: str, origin: Origin, cells: list[Cell], children: list[TaskNode]) -> TaskNode:
    """The node of a task that has cells or children, or both. `origin` is where it began."""
    children = most_expensive_first(children)
    own = total_of(cells)
    first = min(cells, key=lambda cell: cell.first_at, default=None)
    branches = (cell.origin.branch for cell in sorted(cells, key=lambda cell: -cell.last_at))
    place = origin if origin.folder or first is None else first.origin
    starts = [task.started_at, first.first_at if first else 0, *(child.started_at for child in children)]
    return TaskNode(
        id=task.id,
        parent=parent,
        forked_from=task.forked_from,
        provider=origin.provider,
        account=origin.account,
        machine=origin.machine,
        root=origin.root,
        session=origin.session_id,
        agent=task.agent,
        role=task.role,
        title=task.user_title or task.title,
        folder=place.folder,
        project=place.project,
        branch=next(filter(None, branches), task.branch),
        model=_main_model(cells) or (children[0].model if children else ""),
        started_at=min(filter(None, starts)),
        ended_at=max([*(cell.last_at for cell in cells), *(child.ended_at for child in children)]),
        answered_at=max((cell.last_at for cell in cells if cell.tally.calls), default=0),
        own=own,
        all=add_up([own, *(child.all for child in children)]),
        descendants=sum(child.descendants + 1 for child in children),
        children=tuple(children),
    )


def _main_model(cells: list[Cell]) -> str:
    """The model used most: by cost, or by tokens where a price is missing."""
    by_tokens = any(cell.tally.unpriced for cell in cells)
    weights: Counter[str] = Counter()
    for cell in cells:
        weights[cell.model] += cell.tally.tokens if by_tokens else cell.tally.cost
    return max(weights, key=lambda model: (weights[model], model), default="")


def most_expensive_first(nodes: Iterable[TaskNode]) -> list[TaskNode]:
    return sorted(nodes, key=lambda node: (-node.all.cost, -node.ended_at, node.id))


class _Tree(Protocol):
    @property
    def children(self) -> tuple[Self, ...]: ...


Tree = TypeVar("Tree", bound=_Tree)


def walk(top_tasks: Iterable[Tree]) -> Iterator[tuple[int, Tree]]:
    """Each task with its depth, followed by those beneath it."""
    stack = [(0, top) for top in top_tasks][::-1]
    while stack:
        depth, node = stack.pop()
        yield depth, node
        stack += [(depth + 1, child) for child in reversed(node.children)]


def task_name(node: TaskNode, zone: ZoneInfo) -> str:
    """A task's title. An untitled task goes by its start time, model and branch."""
    return node.title or " · ".join(filter(None, (_start_text(node, zone), node.model, node.branch)))


def short_task_name(node: TaskNode, zone: ZoneInfo) -> str:
    """A task's name in a table that has columns for the model and the branch."""
    return node.title or f"{_start_text(node, zone)}, untitled"


def _start_text(node: TaskNode, zone: ZoneInfo) -> str:
    start = local_time(node.started_at, zone)
    return f"{start:%b} {start.day} {start:%H:%M}"


def role_name(node: TaskNode) -> str:
    return (node.role or "sub-agent") if node.agent or node.parent else MAIN_THREAD
