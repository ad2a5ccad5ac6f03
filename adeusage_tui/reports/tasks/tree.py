"""The task trees, built when first asked for and then only where they changed."""

from collections.abc import Collection, Iterable, Mapping

from adeusage_tui.core.clock import END_OF_TIME, QUARTER_MS, quarter_start
from adeusage_tui.core.rows import Task
from adeusage_tui.ledger import calls as stored_calls
from adeusage_tui.query.cells import Cell
from adeusage_tui.query.memo import Changes
from adeusage_tui.query.origins import parent_of, session_of
from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.tasks.nodes import TaskNode, make_node


class Family:
    """Which task is beneath which. One whose parent is unknown is a top task, and so is the lowest id of a cycle."""

    def __init__(self, named_parents: Mapping[str, str]) -> None:
        self.parents = {task: parent for task, parent in named_parents.items() if parent in named_parents}
        self.tops = {task: task for task in named_parents if task not in self.parents}
        for task in list(self.parents):
            if task not in self.tops:
                self._climb(task)
        self.children: dict[str, list[str]] = {}
        for task, parent in self.parents.items():
            self.children.setdefault(parent, []).append(task)
        self._awaited = set(named_parents.values()).difference(named_parents, [""])

    def add_leaf(self, task: str, parent: str) -> bool:
        """Adds a new task that none has named as its parent. Returns False, and does nothing, for any other."""
        if task in self.tops or task in self._awaited:
            return False
        self.tops[task] = self.tops.get(parent, task)
        if parent in self.tops:
            self.parents[task] = parent
            self.children.setdefault(parent, []).append(task)
        elif parent:
            self._awaited.add(parent)
        return True

    def _climb(self, task: str) -> None:
        """Finds the top task of this one and of all on the way up, and breaks a cycle if it meets one."""
        path: dict[str, int] = {}
        while task not in self.tops and task not in path:
            path[task] = len(path)
            task = self.parents[task]
        if task in path:
            task = min(list(path)[path[task] :])
            del self.parents[task]
        self.tops.update(dict.fromkeys(path, self.tops.get(task, task)))

    def members(self, task: str) -> list[str]:
        """The task and all beneath it, each after its parent."""
        found = [task]
        for member in found:
            found += self.children.get(member, ())
        return found


class Forest:
    """The node of every task. Nodes are built when asked for, and cells are loaded only as far back as they need."""

    def __init__(self, view: LedgerView) -> None:
        self.family = Family({})
        self._changed: set[str] | None = None  # since `take_changes`, once that has been called
        self._named_parents: dict[str, str] = {}
        self._nodes: dict[str, TaskNode | None] = {}  # None: no call in its tree
        self._whole: set[str] = set()  # tasks none of whose calls is older than `_since`
        self._since = quarter_start(END_OF_TIME)  # all cells from this moment on are held
        self._cells: dict[str, dict[int, list[Cell]]] = {}  # by task and quarter
        self._tasks_in: dict[int, set[str]] = {}  # by quarter
        self._last_origin = 0
        self._folder_count = stored_calls.folder_count(view.db)
        self._link(view, view.tasks())

    def catch_up(self, view: LedgerView, changes: Changes) -> "Forest":
        """Drops the nodes that the changes concern, and reloads the quarters of an hour that changed."""
        if (folders := stored_calls.folder_count(view.db)) != self._folder_count:
            self._folder_count = folders
            self._note(self._nodes)
            self._nodes.clear()  # a new project can lengthen the name of its namesake
        if view.revision == changes.since_revision:
            return self
        changed = stored_calls.changed_task_ids(view.db, changes.since_revision)
        self._link(view, changed)
        self._expire(changed)
        for top in {self.family.tops[task] for task in changed}:  # a task's session is told by those above it
            nodes = filter(None, map(self._nodes.get, self.family.members(top)))
            self._expire([node.id for node in nodes if node.session != session_of(node.id, view.tasks())])
        starts = changes.quarter_starts
        if starts and starts[0] < self._since:
            self._whole.clear()
            self._note(self._nodes)
        if starts := [start for start in starts if start >= self._since]:
            for start in starts:
                for task in self._tasks_in.pop(start, ()):
                    del self._cells[task][start]
                    self._expire([task])
            stale = set(starts)
            self._keep([cell for cell in view.cells(starts[0], starts[-1] + QUARTER_MS) if cell.start in stale])
        return self

    def take_changes(self) -> set[str]:
        """The tasks whose trees may have changed since this was last called. So only one caller can use it."""
        changed, self._changed = self._changed or set(), set()
        return changed

    def trees(self, view: LedgerView, tasks: Iterable[str]) -> list[TaskNode]:
        """The top tasks above these tasks, in no order."""
        tops = {self.family.tops[task] for task in tasks}
        unsure = [task for top in tops - self._whole for task in self.family.members(top)]
        if unsure:
            if (first := stored_calls.first_call_at(view.db, unsure)) is not None:
                self._cover(view, first)
            self._whole |= tops
        for top in tops.difference(self._nodes):
            self._build(view, top)
        return [node for top in tops if (node := self._nodes[top])]

    def node(self, view: LedgerView, task: str) -> TaskNode | None:
        """A task's node. None unless there is a call in its tree."""
        if task not in self.family.tops:
            return None
        self.trees(view, [task])
        return self._nodes[task]

    def cells_of(self, task: str) -> list[Cell]:
        """A task's own cells. They are whole once its node has been asked for."""
        return [cell for cells in self._cells.get(task, {}).values() for cell in cells]

    def _cover(self, view: LedgerView, start: int) -> None:
        """Loads the cells from `start` on that are not held yet."""
        if (start := quarter_start(start)) < self._since:
            self._keep(view.cells(start, self._since))
            self._since = start

    def _keep(self, cells: list[Cell]) -> None:
        for cell in cells:
            self._cells.setdefault(cell.origin.task, {}).setdefault(cell.start, []).append(cell)
            self._tasks_in.setdefault(cell.start, set()).add(cell.origin.task)
        self._expire({cell.origin.task for cell in cells})

    def _expire(self, tasks: Iterable[str]) -> None:
        """Drops the nodes of these tasks and of all above them."""
        for task in tasks:
            self._note([task])
            while task in self._nodes:
                del self._nodes[task]
                self._note([task])
                task = self.family.parents.get(task, "")

    def _note(self, tasks: Iterable[str]) -> None:
        """Remembers these tasks for `take_changes`."""
        if self._changed is not None:
            self._changed.update(tasks)

    def _link(self, view: LedgerView, changed: Collection[str]) -> None:
        """Brings the family up to date. New leaves are added one by one, and any other change builds it anew."""
        known, origins = view.tasks(), stored_calls.tasks_of_origins(view.db, self._last_origin)
        self._last_origin = max(origins, default=self._last_origin)
        named = {task: parent_of(known.get(task) or _implied_task(task)) for task in {*changed, *origins.values()}}
        named = {task: parent for task, parent in named.items() if self._named_parents.get(task) != parent}
        self._named_parents |= named
        for task in sorted(named, key=lambda task: named[task] not in self.family.tops and bool(named[task])):
            if not self.family.add_leaf(task, named[task]):
                break
            self._expire([named[task]])
            self._whole.discard(self.family.tops[task])
        else:
            return
        old, new = self.family, Family(self._named_parents)
        moved = {task for task, _ in old.parents.items() ^ new.parents.items()}
        self._expire(moved)
        self.family = new
        self._expire([new.parents.get(task, "") for task in moved])
        self._expire([task for task in self._nodes if old.tops[task] != new.tops[task]])  # their session may differ
        self._whole -= {new.tops[task] for task in moved}

    def _build(self, view: LedgerView, top: str) -> None:
        known, nodes, beneath = view.tasks(), self._nodes, self.family.children
        missing = [top]
        for task in missing:
            missing += [child for child in beneath.get(task, ()) if child not in nodes]
        for task in reversed(missing):
            cells = self.cells_of(task)
            children = [node for child in beneath.get(task, ()) if (node := nodes[child])]
            if not cells and not children:
                nodes[task] = None
                continue
            row = known.get(task) or _implied_task(task)
            if task not in known:
                row.root = min(cells, key=lambda cell: cell.first_at).origin.root if cells else children[0].root
            nodes[task] = make_node(row, self.family.parents.get(task, ""), view.origin_of(row), cells, children)


def forest_of(view: LedgerView) -> Forest:
    return view.memo.kept("forest", lambda: Forest(view), lambda forest, changes: forest.catch_up(view, changes))


def trees_with(view: LedgerView, cells: Iterable[Cell]) -> list[TaskNode]:
    """The top tasks of the trees that these cells belong to, in no order."""
    return forest_of(view).trees(view, {cell.origin.task for cell in cells})


def task_node(view: LedgerView, task: str) -> TaskNode | None:
    """The task with this full id. None unless there is a call in its tree."""
    return forest_of(view).node(view, task)


def top_ids(view: LedgerView) -> dict[str, str]:
    """The id of the top task above every task. Builds no tree."""
    return forest_of(view).family.tops


def _implied_task(task: str) -> Task:
    """What its id says of a task that only calls name."""
    agent, _, session = task.partition(":")[2].rpartition("@")
    return Task(task, session, agent)
