"""Single values, and the revisions by which readers of the ledger learn what changed."""

import os
import sys
from collections.abc import Iterable
from sqlite3 import Connection


def get_meta(db: Connection, key: str, default: str = "") -> str:
    row = db.execute("SELECT value FROM meta WHERE key = ?", (key,)).fetchone()
    return str(row[0]) if row else default


def set_meta(db: Connection, key: str, value: str) -> None:
    db.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", (key, value))


def this_machine(db: Connection) -> str:
    """The machine's id. A ledger that was copied to another host or folder has a new one there."""
    machine, here = get_meta(db, "machine"), _location(db)
    if get_meta(db, "location", here) == here:
        return machine
    from hashlib import blake2b

    return blake2b(f"{machine} {here}".encode(), digest_size=8).hexdigest()


def own_machines(db: Connection) -> list[str]:
    """Every id under which this ledger has scanned, the first one first."""
    later = db.execute("SELECT value FROM meta WHERE key GLOB 'own_machine:*' ORDER BY key")
    return list(dict.fromkeys([get_meta(db, "machine"), *(machine for (machine,) in later)]))


def note_own_machine(db: Connection, machine: str) -> None:
    set_meta(db, f"own_machine:{machine}", machine)


def note_location(db: Connection) -> None:
    """Ties the machine's id to where the ledger is now, unless it is tied already."""
    if not get_meta(db, "location"):
        db.execute("INSERT OR IGNORE INTO meta VALUES ('location', ?)", (_location(db),))


def _location(db: Connection) -> str:
    """The host and the file. A host's domain changes with the network, so it is left out."""
    host = os.environ.get("COMPUTERNAME", "") if sys.platform == "win32" else os.uname().nodename
    (file,) = db.execute("SELECT CAST(file AS BLOB) FROM pragma_database_list WHERE name = 'main'").fetchone()
    return ascii((host.partition(".")[0].lower(), os.path.normcase(os.path.realpath(os.fsdecode(file)))))


def revision(db: Connection) -> int:
    """A number that rises whenever calls or tasks change."""
    return int(get_meta(db, "revision", "0"))


def next_revision(db: Connection) -> int:
    value = revision(db) + 1
    set_meta(db, "revision", str(value))
    return value


def mark_changed(db: Connection, quarters: Iterable[int]) -> None:
    """Notes that the calls of these quarters of an hour have changed, under a new revision."""
    if quarters := set(quarters):
        now = next_revision(db)
        db.executemany("INSERT OR REPLACE INTO changes VALUES (?, ?)", [(quarter, now) for quarter in quarters])


def changed_quarters(db: Connection, since_revision: int) -> list[int]:
    return sorted(row[0] for row in db.execute("SELECT quarter FROM changes WHERE revision > ?", (since_revision,)))


def generation(db: Connection) -> int:
    """A number that rises when names change or rows are removed. Whoever has cached answers then drops them."""
    return int(get_meta(db, "generation", "0"))


def next_generation(db: Connection) -> None:
    set_meta(db, "generation", str(generation(db) + 1))
