"""Who started whom."""

from collections.abc import Mapping

from adeusage_tui.core.rows import Task, task_id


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
