"""Merges calls and tasks into the ledger."""

from collections.abc import Callable, Collection, Iterable
from functools import cache
from operator import attrgetter
from sqlite3 import Connection

from msgspec.structs import astuple

from adeusage_tui.core.clock import QUARTER_MS
from adeusage_tui.core.rows import Call, Root, Task, key_of
from adeusage_tui.ledger.accounts import root_id
from adeusage_tui.ledger.calls import IN_LIST, as_list, keys_with_tombstones, select_calls, select_tasks
from adeusage_tui.ledger.forks import settle_copies
from adeusage_tui.ledger.merge import merge_calls, merge_tasks
from adeusage_tui.ledger.meta import mark_changed, next_revision

_KIND = (
    *("model", "speed", "tier", "geo", "error", "truncated", "compaction", "after_compaction"),
    *("copied", "secondary", "version", "placed_version"),
)
_ORIGIN = ("task", "root", "folder", "branch")
_OWN = (
    *("key", "at", "input", "cache_read", "cache_write", "cache_write_1h", "output", "reasoning", "calls"),
    *("searches", "largest_prompt", "charge", "requested_at", "duration_ms", "prompt", "prompt_key", "echo"),
)
_INSERT_CALL = f"INSERT OR REPLACE INTO calls (origin, kind, {', '.join(_OWN)}) VALUES (?, ?{', ?' * len(_OWN)})"


def store(db: Connection, calls: Iterable[Call], tasks: Iterable[Task] = (), rejected: Collection[int] = ()) -> int:
    """Runs inside the caller's transaction, and returns how many calls were new or changed."""
    root_ids = cache(lambda root: root_id(db, root.machine, root.provider, root.path))
    relinked = _store_tasks(db, tasks, root_ids)
    changed = _store_calls(db, calls, root_ids)
    settle_copies(db, relinked | {call.task for call in changed if call.echo})
    if rejected:
        add_tombstones(db, rejected)
    return len(changed)


def add_tombstones(db: Connection, keys: Collection[int]) -> None:
    """Removes calls for good: no later scan or import brings these keys back."""
    fresh = set(keys) - keys_with_tombstones(db, keys)
    db.executemany("INSERT INTO tombstones VALUES (?)", [(key,) for key in fresh])
    gone = db.execute(f"DELETE FROM calls WHERE key {IN_LIST} RETURNING at", (as_list(fresh),)).fetchall()
    mark_changed(db, (at // QUARTER_MS for (at,) in gone))


def task_key(task_id: str) -> int:
    """The tombstone that keeps a task's row out."""
    return key_of(f"task:{task_id}")


def _store_calls(db: Connection, calls: Iterable[Call], root_ids: Callable[[Root], int]) -> Collection[Call]:
    fresh: dict[int, Call] = {}
    for call in calls:
        if (earlier := fresh.setdefault(call.key, call)) is not call:
            fresh[call.key] = merge_calls(earlier, call)
    for key in keys_with_tombstones(db, fresh):
        del fresh[key]
    quarters = set()
    for stored in list(select_calls(db, f"key {IN_LIST}", (as_list(fresh),))):
        merged = fresh[stored.key] = merge_calls(stored, fresh[stored.key])
        if merged == stored:
            del fresh[stored.key]
        else:
            quarters.add(stored.at // QUARTER_MS)

    origin_id = cache(lambda where: _row_id(db, "origins", _ORIGIN, (where[0], root_ids(where[1]), *where[2:])))
    kind_id = cache(lambda kind: _row_id(db, "kinds", _KIND, kind))
    origin_of, kind_of, own_of = attrgetter(*_ORIGIN), attrgetter(*_KIND), attrgetter(*_OWN)
    rows = [(origin_id(origin_of(call)), kind_id(kind_of(call)), *own_of(call)) for call in fresh.values()]
    db.executemany(_INSERT_CALL, rows)
    mark_changed(db, quarters | {call.at // QUARTER_MS for call in fresh.values()})
    return fresh.values()


def _row_id(db: Connection, table: str, columns: tuple[str, ...], values: tuple[object, ...]) -> int:
    names, marks = ", ".join(columns), ", ".join("?" * len(columns))
    row = db.execute(f"SELECT id FROM {table} WHERE ({names}) = ({marks})", values).fetchone()
    return int(row[0] if row else db.execute(f"INSERT INTO {table} ({names}) VALUES ({marks})", values).lastrowid or 0)


def _store_tasks(db: Connection, tasks: Iterable[Task], root_ids: Callable[[Root], int]) -> set[str]:
    fresh: dict[str, Task] = {}
    for task in tasks:
        fresh[task.id] = merge_tasks(fresh[task.id], task) if task.id in fresh else task
    keys = {task_key(task_id): task_id for task_id in fresh}
    for key in keys_with_tombstones(db, keys):
        del fresh[keys[key]]
    for stored in list(select_tasks(db, f"id {IN_LIST}", (as_list(fresh),))):
        fresh[stored.id] = merge_tasks(stored, fresh[stored.id])
        if fresh[stored.id] == stored:
            del fresh[stored.id]
    if fresh:
        now = next_revision(db)
        rows = [(*astuple(task)[:-1], root_ids(task.root), now) for task in fresh.values()]
        db.executemany(f"INSERT OR REPLACE INTO tasks VALUES (?{', ?' * 12})", rows)
    return set(fresh)


def store_repositories(db: Connection, rows: Iterable[tuple[str, str, str]]) -> None:
    """Machine, folder, repository. The first answer is kept, so a deleted worktree stays in its project."""
    # A folder whose calls were all forgotten must not come back.
    query = """
        INSERT INTO folders SELECT ?1, ?2, ?3 WHERE CASE
            WHEN EXISTS (SELECT 1 FROM folders WHERE machine = ?1 AND path = ?2) THEN 0
            WHEN NOT EXISTS (SELECT 1 FROM tombstones) THEN 1
            ELSE EXISTS (SELECT 1 FROM origins WHERE folder = ?2) OR EXISTS (SELECT 1 FROM tasks WHERE folder = ?2)
        END
    """
    db.executemany(query, rows)
