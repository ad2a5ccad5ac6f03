"""Reads another program's SQLite store without writing to its folder or making it wait."""

import sqlite3
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from msgspec import Struct

from adeusage_tui.core.rows import key_of
from adeusage_tui.sources.kit.source import Found

_REMEMBERED_SKIPS = 1000


def write_ahead_log(path: Path) -> list[Path]:
    """The companion that holds a store's newest rows."""
    return [path.with_name(f"{path.name}-wal")]


@contextmanager
def open_store(path: Path, tables: Collection[str]) -> Iterator[sqlite3.Connection]:
    """One snapshot of the store, in which no table but `tables` can be read: others may hold credentials."""
    path = path.resolve()
    before = path.stat()
    # Without a log nobody has the store open, and SQLite would create one even to read. With a log it
    # takes only a shared lock, which a writer in that mode never waits for.
    unattended = not write_ahead_log(path)[0].exists()
    address = f"{path.as_uri()}?mode=ro{'&immutable=1' if unattended else ''}"
    with closing(sqlite3.connect(address, uri=True, timeout=1, isolation_level=None)) as store:
        store.row_factory = sqlite3.Row
        store.text_factory = lambda text: text.decode(errors="replace")
        store.set_authorizer(
            lambda action, table, *_: (
                sqlite3.SQLITE_DENY
                if action == sqlite3.SQLITE_READ and table not in (*tables, "sqlite_master")
                else sqlite3.SQLITE_OK
            )
        )
        store.execute("begin")
        yield store
    if unattended and path.stat().st_mtime_ns != before.st_mtime_ns:
        raise sqlite3.OperationalError("the store changed while it was read")


def tables_in(store: sqlite3.Connection) -> set[str]:
    return {name for (name,) in store.execute("select name from sqlite_master where type = 'table'")}


class Bookmark(Struct):
    """How far a table has been read."""

    row: int = 0
    identity: int = 0  # of that row
    unfinished: list[int] = []
    skipped: list[tuple[int, str]] = []

    @contextmanager
    def reading(self, store: sqlite3.Connection, table: str, id_columns: str, found: Found) -> Iterator[None]:
        """Inside, read the rows after `row`. That is all of them when the store was replaced or renumbered."""

        def identity() -> int:
            rows = store.execute(f"select {id_columns} from {table} where rowid = ?", (self.row,))
            return key_of(repr([tuple(row) for row in rows]))

        if identity() != self.identity:
            self.row, self.unfinished, self.skipped = 0, [], []
        first_skip = len(found.skipped)
        yield
        self.row = store.execute(f"select coalesce(max(rowid), 0) from {table}").fetchone()[0]
        self.identity = identity()
        # Each read of a whole file says all that is wrong with it, so earlier skips are said again.
        found.skipped[first_skip:] = sorted({*self.skipped, *found.skipped[first_skip:]})
        self.skipped = found.skipped[first_skip:][-_REMEMBERED_SKIPS:]
