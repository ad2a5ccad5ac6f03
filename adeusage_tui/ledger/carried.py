"""Questions that exports, imports and the sync folder put to the ledger."""

from collections.abc import Iterator
from sqlite3 import Connection


def tombstones(db: Connection) -> Iterator[int]:
    return (row[0] for row in db.execute("SELECT key FROM tombstones ORDER BY key"))


def tombstone_count(db: Connection) -> int:
    """Tombstones are never removed, so this tells whether there are new ones."""
    return int(db.execute("SELECT count(*) FROM tombstones").fetchone()[0])


def row_count(db: Connection, start: int, end: int) -> int:
    """The calls made and the tasks started in a span."""
    query = """
        SELECT (SELECT count(*) FROM calls WHERE at >= ?1 AND at < ?2)
             + (SELECT count(*) FROM tasks WHERE started_at >= ?1 AND started_at < ?2)
    """
    return int(db.execute(query, (start, end)).fetchone()[0])


def task_starts(db: Connection, since_revision: int) -> list[int]:
    return [row[0] for row in db.execute("SELECT started_at FROM tasks WHERE revision > ?", (since_revision,))]


def folders_in_use(db: Connection) -> set[tuple[str, str]]:
    """The machine and folder of every call and task."""
    query = """
        SELECT machine, folder FROM origins JOIN roots ON roots.id = root
        WHERE EXISTS (SELECT 1 FROM calls WHERE origin = origins.id)
        UNION SELECT machine, folder FROM tasks JOIN roots ON roots.id = root
    """
    return set(db.execute(query))
