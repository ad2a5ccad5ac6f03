"""Removes calls for good, with all that told of them."""

from collections.abc import Collection, Iterable, Mapping
from contextlib import closing
from pathlib import Path
from sqlite3 import Connection
from typing import NamedTuple

from msgspec.structs import replace

from adeusage_tui.core.rows import Task, Tombstone, task_id
from adeusage_tui.ledger.backups import make_backup
from adeusage_tui.ledger.bookmarks import drop_reader_states
from adeusage_tui.ledger.calls import all_tasks, folders_in_use
from adeusage_tui.ledger.connection import open_ledger
from adeusage_tui.ledger.folders import stored_folders
from adeusage_tui.ledger.forks import hide_copies
from adeusage_tui.ledger.meta import get_meta, next_generation, set_meta
from adeusage_tui.ledger.tables import EXTRA_TABLES, IN_LIST, as_list
from adeusage_tui.ledger.tombstones import add_tombstones, forgotten_tasks, task_key
from adeusage_tui.ledger.writer import replace_tasks

_UNWIPED = "unwiped"  # a key of `meta`, set until the forgotten bytes are gone too


class Removal(NamedTuple):
    """What `forget` is to remove."""

    calls: set[int]  # keys
    tasks: set[str]  # ids


def origin_ids(db: Connection) -> list[int]:
    return [row[0] for row in db.execute("SELECT id FROM origins")]


def calls_from(db: Connection, origins: Collection[int], start: int, end: int) -> dict[int, int]:
    """The origin of each call, by its key."""
    query = f"SELECT key, origin FROM calls WHERE at >= ? AND at < ? AND origin {IN_LIST}"
    return dict(db.execute(query, (start, end, as_list(origins))))


def with_copies(db: Connection, keys: Collection[int]) -> set[int]:
    """These keys and those of their forks' hidden copies, which would count once their originals are gone."""
    query = f"SELECT key FROM calls WHERE shadowed AND echo IN (SELECT echo FROM calls WHERE echo AND key {IN_LIST})"
    return {*keys, *(row[0] for row in db.execute(query, (as_list(keys),)))}


def tasks_with_calls(db: Connection, besides: Collection[int] = ()) -> set[str]:
    """The tasks that have a call whose key is not among `besides`."""
    query = f"""
        SELECT task FROM origins WHERE EXISTS (SELECT 1 FROM calls WHERE origin = origins.id AND key NOT {IN_LIST})
    """
    return {row[0] for row in db.execute(query, (as_list(besides),))}


def with_those_above(ids: Iterable[str], tasks: Mapping[str, Task], *, forks: bool) -> set[str]:
    """These tasks and those that started them; with `forks`, also those that they were forked from."""
    found: set[str] = set()
    waiting = list(ids)
    while waiting:
        if (one := waiting.pop()) not in found:
            found.add(one)
            if task := tasks.get(one):
                waiting.append(task.parent or task_id(one.partition(":")[0], task.session))
                waiting += [task.forked_from] * forks
    return found


def forget(db: Connection, removal: Removal) -> None:
    """Removes calls and tasks, and leaves tombstones for them. Runs inside the caller's transaction."""
    add_tombstones(db, map(Tombstone, [*removal.calls, *map(task_key, removal.tasks)]))
    clear_traces(db)
    drop_reader_states(db)  # they hold their files' folders and last calls
    set_meta(db, _UNWIPED, "1")
    next_generation(db)


def apply_tombstones(db: Connection, tombstones: Collection[Tombstone]) -> int:
    """Takes another ledger's tombstones, and returns how many calls that removed."""
    db.execute("PRAGMA secure_delete = ON")
    keys = {one.key for one in tombstones if one.reason == "forgotten"}
    copies = with_copies(db, keys) - keys
    changes = db.total_changes
    removed = add_tombstones(db, [*tombstones, *map(Tombstone, copies)])
    if db.total_changes != changes:
        clear_traces(db)
    return len(removed - copies)


def outline_of(task: Task) -> Task:
    """What stays of a forgotten task while calls or other tasks still refer to it."""
    return replace(task, role="", title="", title_order=0, user_title="", user_title_at=0, folder="", branch="")


def clear_traces(db: Connection, outlines: Iterable[Task] = ()) -> None:
    """Removes what tombstones have left without a use. `outlines` are forgotten tasks that an import offers."""
    tasks_changed = _clear_tasks(db, outlines)
    db.execute("DELETE FROM origins WHERE NOT EXISTS (SELECT 1 FROM calls WHERE origin = origins.id)")
    db.execute("DELETE FROM call_types WHERE id NOT IN (SELECT call_type FROM calls)")
    for table in EXTRA_TABLES:
        if table.task_id:
            ids = [one for (one,) in db.execute(f"SELECT DISTINCT {table.task_id} FROM {table.name}")]
            gone = as_list(forgotten_tasks(db, ids))
            db.execute(f"DELETE FROM {table.name} WHERE {table.task_id} {IN_LIST}", (gone,))
    unused = stored_folders(db).keys() - folders_in_use(db)
    db.executemany("DELETE FROM folders WHERE machine = ? AND path = ?", unused)
    if tasks_changed or unused:
        next_generation(db)


def _clear_tasks(db: Connection, outlines: Iterable[Task]) -> bool:
    """Deletes the forgotten tasks or cuts them to outlines, and returns whether any changed.

    Without its outline a sub-agent would lose its session, and a fork of a fork would count its copies.
    """
    stored = {task.id: task for task in all_tasks(db)}
    tasks = {task.id: task for task in outlines} | stored
    forgotten = forgotten_tasks(db, tasks)
    needed = with_those_above(tasks_with_calls(db) | (tasks.keys() - forgotten), tasks, forks=True)
    gone = (forgotten - needed) & stored.keys()
    db.execute(f"DELETE FROM tasks WHERE id {IN_LIST}", (as_list(gone),))
    kept = [outline for one in forgotten & needed if (outline := outline_of(tasks[one])) != stored.get(one)]
    replace_tasks(db, kept)
    hide_copies(db, [task.id for task in kept])
    return bool(gone or kept)


def needs_wiping(db: Connection) -> bool:
    return bool(get_meta(db, _UNWIPED))


def wipe(ledger: Path, now: int) -> bool:
    """Rebuilds the file and its backups without the forgotten rows. False if a long read keeps old pages alive."""
    with closing(open_ledger(ledger)) as db:
        db.execute("VACUUM")
        make_backup(ledger, now, replaces_all=True)
        if db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
            return False
        set_meta(db, _UNWIPED, "")
        return True
