"""Reads another program's SQLite store without writing to its folder or making it wait."""

import os
import sqlite3
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import quote

from msgspec import Struct

from adeusage_tui.core.rows import key_of
from adeusage_tui.sources.kit.errors import BadRecordError
from adeusage_tui.sources.kit.formats import is_on_share, write_ahead_log
from adeusage_tui.sources.kit.found import Found
from adeusage_tui.sources.kit.records import skipping

BATCH_ROWS = 10_000
_BATCH_SESSIONS = 500
_REMEMBERED_SKIPS = 1000


class Store(sqlite3.Connection):
    """One snapshot of another program's store."""

    unlocked: tuple[Path, int] | None = None  # its file and that one's time, where no lock keeps the snapshot whole

    def check_unchanged(self) -> None:
        """Raises if the file was written to during a read that no lock protects."""
        if self.unlocked and self.unlocked[0].stat().st_mtime_ns != self.unlocked[1]:
            raise sqlite3.OperationalError("the store changed while it was read")


@contextmanager
def open_store(path: Path, tables: Collection[str]) -> Iterator[Store]:
    """One snapshot of the store, in which no table but `tables` can be read: others may hold credentials."""
    path = path.resolve()
    before = path.stat()
    # Without a log nobody has the store open, and SQLite would create one even to read. With a log it
    # takes only a shared lock, which a writer in that mode never waits for.
    unlocked = is_on_share(path) or not write_ahead_log(path).exists()
    # `as_uri` would make a host of a share's server, which SQLite refuses.
    address = f"file:{quote(os.fsencode(path), safe='')}?mode=ro{'&immutable=1' if unlocked else ''}"
    with closing(sqlite3.connect(address, uri=True, timeout=1, isolation_level=None, factory=Store)) as store:
        store.unlocked = (path, before.st_mtime_ns) if unlocked else None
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
        _load_schema(store)
        yield store
        store.check_unchanged()


def _load_schema(store: Store) -> None:
    """Explains an error in the schema. SQLite calls a store malformed if it uses syntax that is newer than itself."""
    try:
        tables_in(store)
    except sqlite3.DatabaseError as error:
        if str(error).startswith(("malformed database schema", "unsupported file format")):
            reason = f"this Python's SQLite {sqlite3.sqlite_version} is too old for the store, or it is damaged"
            error.args = (f"{reason}: {error}",)
        raise


def rows_of(store: sqlite3.Connection, table: str, shape: type[Struct], *clause: Any) -> Iterator[dict[str, Any]]:
    """The values for a shape's fields, without nulls and the columns that this version of the table lacks.

    `clause` is SQL to follow the table's name, then its parameters.
    """
    present = {column[0] for column in store.execute(f"select * from {table} limit 0").description}
    names = [name for name in shape.__struct_encode_fields__ if name in present]
    sql, *parameters = clause or ("",)
    for row in store.execute(f"select {', '.join(names) or 'null'} from {table} {sql}", parameters):
        yield {name: value for name, value in zip(names, row, strict=False) if value is not None}


def read_changed(
    store: Store, marks: Mapping[str, object], seen: dict[str, int], found: Found, read: Callable[[str], None]
) -> Iterator[float]:
    """For a store whose rows change in place: reads each session whose mark is not the one `seen`.

    Yields the share done after each batch. A session with an unreadable row is read, and reported, every time.
    """
    for gone in seen.keys() - marks.keys():
        del seen[gone]
    changed = [(name, key) for name, mark in marks.items() if seen.get(name) != (key := key_of(repr(mark)))]
    for number, (name, key) in enumerate(changed, 1):
        skips = len(found.skipped)
        with skipping(found, number):
            read(name)
        if len(found.skipped) == skips:
            seen[name] = key
        if number % _BATCH_SESSIONS == 0 and number < len(changed):
            store.check_unchanged()
            yield number / len(changed)
    store.check_unchanged()
    yield 1


def tables_in(store: sqlite3.Connection) -> set[str]:
    return {name for (name,) in store.execute("select name from sqlite_master where type = 'table'")}


def has_sessions(tables: set[str]) -> bool:
    """Whether a store has its `sessions` and `messages`. False while it is being made, and any other is refused."""
    if {"sessions", "messages"} <= tables:
        return True
    if tables - {"schema_version"}:
        raise BadRecordError("the store has no known table of sessions")
    return False


class TablePosition(Struct):
    """How far a table has been read."""

    row: int = 0  # the last rowid that was read
    identity: int = 0  # a hash of that row's id columns
    unfinished: list[int] = []  # rows that may still change, which their reader looks at again
    skipped: list[tuple[int, str]] = []

    def advance(
        self, store: Store, table: str, id_columns: str, found: Found, read_rows: Callable[[int, int], None]
    ) -> Iterator[float]:
        """Reads the new rows in batches, at least one, and yields the share of the table done after each.

        `read_rows` gets the rowid after which its batch starts, and the batch's last. All rows are new when
        `id_columns` show that the store was replaced or renumbered.
        """

        def identity() -> int:
            rows = store.execute(f"select {id_columns} from {table} where rowid = ?", (self.row,))
            return key_of(repr([tuple(row) for row in rows]))

        if identity() != self.identity:
            self.row, self.unfinished, self.skipped = 0, [], []
        end = store.execute(f"select coalesce(max(rowid), 0) from {table}").fetchone()[0]
        batch_end = f"select rowid from {table} where rowid > ? order by rowid limit 1 offset {BATCH_ROWS - 1}"
        # Each read of a store says all that is wrong with it, so earlier skips are said again, once.
        found.skipped += self.skipped
        said = set(self.skipped)
        while True:
            (last,) = store.execute(batch_end, (self.row,)).fetchone() or (end,)
            first_skip = len(found.skipped)
            read_rows(self.row, last)
            found.skipped[first_skip:] = new_skips = sorted(set(found.skipped[first_skip:]) - said)
            said.update(new_skips)
            self.row, self.skipped = last, [*self.skipped, *new_skips][-_REMEMBERED_SKIPS:]
            self.identity = identity()
            store.check_unchanged()
            yield 1 if last == end else last / end
            if last == end:
                return
