"""Gives a task a name of the user's own."""

from sqlite3 import Connection

from msgspec.structs import replace

from adeusage_tui.config.settings import Config
from adeusage_tui.core.errors import InputError
from adeusage_tui.core.rows import Task
from adeusage_tui.core.safe_text import printable
from adeusage_tui.ledger.calls import tasks_by_id
from adeusage_tui.ledger.tombstones import forgotten_tasks
from adeusage_tui.ledger.writer import store
from adeusage_tui.reports.tasks.nodes import TaskNode

LONGEST_NAME = 200


def checked_name(typed: str, config: Config) -> str:
    """The name on one line. Raises InputError if it cannot be kept."""
    name = printable(" ".join(typed.split()))
    if name and not config.titles:
        raise InputError("a task cannot be named while the config says `titles = false`")
    if len(name) > LONGEST_NAME:
        raise InputError(f"that name has {len(name):,} characters; the limit is {LONGEST_NAME}")
    return name


def name_task(db: Connection, node: TaskNode, name: str, now: int) -> None:
    """Stores a checked name. An empty one brings the CLI's title back."""
    if forgotten_tasks(db, [node.id]):
        raise InputError(f"the task {node.id} was forgotten, so nothing more is stored about it")
    (task,) = tasks_by_id(db, [node.id]) or [Task(node.id, node.session, node.agent, root=node.root)]
    # The later name wins a merge, also where another machine's clock is ahead.
    store(db, [], [replace(task, user_title=name, user_title_at=max(now, task.user_title_at + 1))])
