"""Takes another machine's history out of the ledger. Unlike `forget`, it leaves no tombstone that could travel."""

from collections.abc import Collection
from sqlite3 import Connection

from adeusage_tui.ledger.bookmarks import rewind_all_files
from adeusage_tui.ledger.forget import clear_traces
from adeusage_tui.ledger.forks import hide_copies
from adeusage_tui.ledger.meta import next_generation, set_meta
from adeusage_tui.ledger.tables import EXTRA_TABLES, IN_LIST, as_list
from adeusage_tui.ledger.tombstones import task_key

_ROOTS = f"SELECT id FROM roots WHERE machine {IN_LIST}"
_CALLS = f"FROM calls WHERE origin IN (SELECT id FROM origins WHERE root IN ({_ROOTS}))"
_TASKS = f"FROM tasks WHERE root IN ({_ROOTS})"


def drop_machines(db: Connection, machines: Collection[str]) -> None:
    """Deletes all that came from these machines. Runs inside the caller's transaction."""
    ids = (as_list(machines),)
    relatives = {one for row in db.execute(f"SELECT id, forked_from {_TASKS}", ids) for one in row if one}
    for table in EXTRA_TABLES:
        owners = (
            (table.call_key, f"SELECT key {_CALLS}"),
            (table.task_id, f"SELECT id {_TASKS}"),
            (table.series, f"SELECT {table.series} {_CALLS}"),
        )
        for column, theirs in owners:
            if column:
                db.execute(f"DELETE FROM {table.name} WHERE {column} IN ({theirs})", ids)
    db.execute(f"DELETE {_CALLS}", ids)
    db.execute(f"DELETE {_TASKS}", ids)
    hide_copies(db, relatives)
    clear_traces(db)

    accounts = [row[0] for row in db.execute(f"SELECT account FROM roots WHERE machine {IN_LIST}", ids)]
    for name in ("readings", "facts", "files"):
        db.execute(f"DELETE FROM {name} WHERE root IN ({_ROOTS})", ids)
    db.execute(f"DELETE FROM roots WHERE machine {IN_LIST}", ids)
    db.execute(
        f"DELETE FROM accounts WHERE id {IN_LIST} AND id NOT IN (SELECT account FROM roots)", (as_list(accounts),)
    )
    db.execute(f"DELETE FROM machines WHERE id {IN_LIST}", ids)
    for machine in machines:
        db.execute("DELETE FROM meta WHERE key = ?", (heard_from_key(machine),))
        set_meta(db, f"dropped:{machine}", machine)
    read_all_again(db)
    next_generation(db)


def read_all_again(db: Connection) -> None:
    """For when another machine is no longer the user's: a call that both have may have counted toward that one."""
    rewind_all_files(db)


def heard_from_key(machine: str) -> str:
    """The key of `meta` that holds the time of the newest export that was imported from a machine."""
    return f"heard_from:{machine}"


def dropped_machines(db: Connection) -> set[str]:
    """The machines that the user dropped, which the sync folder must not bring back."""
    return {row[0] for row in db.execute("SELECT value FROM meta WHERE key GLOB 'dropped:*'")}


def readmit(db: Connection, machines: Collection[str]) -> None:
    """Lets the sync folder bring these dropped machines back."""
    db.execute(f"DELETE FROM meta WHERE key GLOB 'dropped:*' AND value {IN_LIST}", (as_list(machines),))


def keys_besides(db: Connection, machines: Collection[str], keys: Collection[int]) -> set[int]:
    """The keys that name a call or a task of any machine but these."""
    ids, elsewhere = as_list(machines), f"root NOT IN ({_ROOTS})"
    query = f"SELECT key FROM calls JOIN origins ON origins.id = origin WHERE key {IN_LIST} AND {elsewhere}"
    tasks = {task_key(task) for (task,) in db.execute(f"SELECT id FROM tasks WHERE {elsewhere}", (ids,))}
    return {row[0] for row in db.execute(query, (as_list(keys), ids))} | tasks.intersection(keys)
