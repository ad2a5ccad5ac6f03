"""The keys that are kept out of the ledger, and why."""

from collections.abc import Iterable, Iterator
from sqlite3 import Connection

from adeusage_tui.core.clock import QUARTER_MS
from adeusage_tui.core.rows import Tombstone, key_of
from adeusage_tui.ledger.meta import mark_changed, next_generation
from adeusage_tui.ledger.tables import EXTRA_TABLES, IN_LIST, as_list

_SELECT = "SELECT key, reason, version FROM tombstones"


def task_key(task_id: str) -> int:
    """The key of the tombstone that keeps a task's row out."""
    return key_of(f"task:{task_id}")


def all_tombstones(db: Connection) -> Iterator[Tombstone]:
    return (Tombstone(*row) for row in db.execute(f"{_SELECT} ORDER BY key"))


def tombstone_count(db: Connection) -> int:
    """How many tombstones there are. None is ever removed, so this tells whether there are new ones."""
    return int(db.execute("SELECT count(*) FROM tombstones").fetchone()[0])


def tombstones_of(db: Connection, keys: Iterable[int]) -> dict[int, Tombstone]:
    if not db.execute("SELECT 1 FROM tombstones").fetchone():
        return {}
    found = (Tombstone(*row) for row in db.execute(f"{_SELECT} WHERE key {IN_LIST}", (as_list(keys),)))
    return {one.key: one for one in found}


def forgotten_keys(db: Connection, keys: Iterable[int]) -> set[int]:
    return {key for key, one in tombstones_of(db, keys).items() if one.reason == "forgotten"}


def forgotten_tasks(db: Connection, ids: Iterable[str]) -> set[str]:
    keys = {task_key(one): one for one in ids}
    return {keys[key] for key in forgotten_keys(db, keys)}


def add_tombstones(db: Connection, tombstones: Iterable[Tombstone]) -> set[int]:
    """Stores tombstones, deletes the calls that they keep out, and returns those calls' keys."""
    offered = {one.key: one for one in sorted(tombstones, key=_strength)}
    stored = tombstones_of(db, offered)
    fresh = {key: one for key, one in offered.items() if key not in stored or _strength(one) > _strength(stored[key])}
    if not fresh:
        return set()
    rows = [(one.key, one.reason, one.version) for one in fresh.values()]
    db.executemany("INSERT OR REPLACE INTO tombstones (key, reason, version) VALUES (?, ?, ?)", rows)
    if not stored.keys().isdisjoint(fresh):  # their count does not show this change
        next_generation(db)

    query = f"SELECT key, at, version FROM calls JOIN call_types ON call_types.id = call_type WHERE key {IN_LIST}"
    gone = {key: at for key, at, version in db.execute(query, (as_list(fresh),)) if fresh[key].keeps_out(version)}
    db.execute(f"DELETE FROM calls WHERE key {IN_LIST}", (as_list(gone),))
    mark_changed(db, (at // QUARTER_MS for at in gone.values()))
    absent = "SELECT value FROM json_each(?) WHERE NOT EXISTS (SELECT 1 FROM calls WHERE calls.key = value)"
    for table in EXTRA_TABLES:
        if table.call_key:
            db.execute(f"DELETE FROM {table.name} WHERE {table.call_key} IN ({absent})", (as_list(fresh),))
    return set(gone)


def _strength(tombstone: Tombstone) -> tuple[bool, int]:
    """Orders the tombstones of one key: what the user forgot outranks a rejection, and a newer reader an older."""
    return tombstone.reason == "forgotten", tombstone.version
