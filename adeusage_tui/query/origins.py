"""The task, session, account, machine and project behind calls, kept current in memory."""

from collections.abc import Collection, Iterable, Mapping
from copy import copy
from sqlite3 import Connection

from msgspec import Struct

from adeusage_tui.config.settings import Config
from adeusage_tui.core.places import Places
from adeusage_tui.core.rows import Root, Task, task_id
from adeusage_tui.ledger import calls as stored_calls
from adeusage_tui.ledger.accounts import stored_roots
from adeusage_tui.ledger.folders import session_starts, stored_folders
from adeusage_tui.ledger.people import machine_labels, teammates
from adeusage_tui.query.folder_paths import is_beneath
from adeusage_tui.query.projects import Project, Projects


class Origin(Struct, gc=False, eq=False):
    """Where calls were made.

    Cells share it, so it is changed in place when a parent task or a namesake project turns up.
    """

    task: str
    provider: str
    session: str  # provider and id, so unique among CLIs
    account: str
    machine: str  # its name
    person: str  # empty for the user's own calls, on any of their machines
    project: Project
    branch: str
    folder: str
    root: Root

    @property
    def session_id(self) -> str:
        """The session without its provider, as a `Task` has it."""
        return self.session.partition(":")[2]


class Origins:
    """The origins and tasks of one ledger, each loaded when it is first needed."""

    def __init__(self, db: Connection, config: Config, places: Places) -> None:
        self._config = config
        self._places = places
        self._folder_count = -1
        self._unload()
        self._read_names(db)

    def _unload(self) -> None:
        self._origins: dict[int, Origin] = {}
        self._tasks: dict[str, Task] = {}
        self._awaited: set[str] = set()  # tasks that origins hang on, and that the ledger lacks
        self._has_all_tasks = False

    def emptied(self) -> "Origins":
        """A copy that shares the names and projects, and has loaded no origin or task."""
        other = copy(self)
        other._unload()
        return other

    def catch_up(self, db: Connection, since_revision: int) -> None:
        is_stale = self._read_names(db)
        changed = stored_calls.changed_tasks(db, since_revision)
        for task in changed:
            old = self._tasks.get(task.id)
            is_stale |= task.id in self._awaited if old is None else _links_of(old) != _links_of(task)
            self._keep(task)
        self._read_tasks(db, _before(changed))
        for origin in self._origins.values() if is_stale else ():
            now = self.describe(origin.task, origin.root, origin.folder, origin.branch)
            origin.session, origin.project, origin.branch = now.session, now.project, now.branch

    def tasks(self, db: Connection) -> dict[str, Task]:
        if not self._has_all_tasks:
            for task in stored_calls.all_tasks(db):
                self._keep(task)
            self._has_all_tasks = True
        return self._tasks

    def by_id(self, db: Connection, ids: set[int]) -> dict[int, Origin]:
        """The origins by their ids in the ledger: those asked for, and any others that were loaded before."""
        if missing := {number for number in ids if number not in self._origins}:
            rows = stored_calls.select_origins(db, missing)
            self._read_tasks(db, {row.task for row in rows})
            for row in rows:
                self._origins[row.id] = self.describe(row.task, self._roots[row.root], row.folder, row.branch)
        return self._origins

    def describe(self, task: str, root: Root, folder: str, branch: str) -> Origin:
        session = f"{root.provider}:{session_of(task, self._tasks)}"
        began_in = self._beginnings(task)
        account, machine = self._accounts[root], self._machines.get(root.machine, root.machine)
        return Origin(
            task=task,
            provider=root.provider,
            session=session,
            account=account,
            machine=machine,
            person=self._people.get(root.machine, ""),
            project=self._projects.of(root.machine, folder, began_in),
            branch=branch or self._branch_of(task, folder),
            folder=folder,
            root=root,
        )

    def unmatched_folders(self, *, of_clients: bool) -> list[tuple[str, str]]:
        return self._projects.unmatched_folders(of_clients=of_clients)

    def _beginnings(self, task: str) -> list[str]:
        """The folders in which a task and those that it came from began, the earliest first."""
        folders: dict[str, str] = {}
        while (known := self._tasks.get(task)) and task not in folders:
            folders[task] = known.folder
            task = parent_of(known) or known.forked_from
        if task and not known:
            self._awaited.add(task)
        return list(reversed(folders.values()))

    def _branch_of(self, task: str, folder: str) -> str:
        """The branch for calls that name none: their task's, unless they were made outside its folder."""
        known = self._tasks.get(task)
        return known.branch if known and (folder in ("", known.folder) or is_beneath(folder, known.folder)) else ""

    def _keep(self, task: Task) -> None:
        if not self._config.titles:
            task.title = task.user_title = ""
        self._tasks[task.id] = task

    def _read_tasks(self, db: Connection, ids: Collection[str]) -> None:
        """Loads these tasks, all above them, and those that they were forked from."""
        while not self._has_all_tasks and (missing := [task for task in ids if task and task not in self._tasks]):
            found = stored_calls.tasks_by_id(db, missing)
            for task in found:
                self._keep(task)
            ids = _before(found)

    def _read_names(self, db: Connection) -> bool:
        """Reloads the accounts, machines and people, and the projects if there is a new folder.

        Returns whether there is.
        """
        roots = stored_roots(db)
        self._roots = {row.id: row.root for row in roots}
        self._accounts = {self._roots[row.id]: row.account or row.provider for row in roots}
        self._machines = machine_labels(db, self._config.person)
        self._people = teammates(db, self._config.person)
        if (count := stored_calls.folder_count(db)) == self._folder_count:
            return False
        self._folder_count = count
        own = self._machines.keys() - self._people.keys()
        self._projects = Projects(stored_folders(db), session_starts(db), own, self._config, self._places)
        return True


def _links_of(task: Task) -> tuple[str, ...]:
    return task.session, parent_of(task), task.forked_from, task.folder, task.branch


def _before(tasks: Iterable[Task]) -> set[str]:
    """The ids of these tasks' parents, and of the tasks that they were forked from."""
    return {one for task in tasks for one in (parent_of(task), task.forked_from)}


def provider_of(task: str) -> str:
    return task.partition(":")[0]


def parent_of(task: Task) -> str:
    """The id of the task above, which the ledger may not hold. Empty for a main thread."""
    parent = task.parent or (task_id(provider_of(task.id), task.session) if task.agent else "")
    return "" if parent == task.id else parent


def session_of(task: str, tasks: Mapping[str, Task]) -> str:
    """The CLI's own id of the session. Some sub-agents name only their parent, so this asks the top of the tree."""
    session, seen = task.partition(":")[2].rpartition("@")[2], set()
    while task in tasks and task not in seen:
        seen.add(task)
        session = tasks[task].session or session
        task = parent_of(tasks[task])
    return session
