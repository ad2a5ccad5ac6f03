"""A lock between processes that the system releases when its holder dies."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path


@contextmanager
def file_lock(path: Path, wait_s: float = 0) -> Iterator[bool]:
    """Yields whether the lock was had. SQLite does the locking: it is loaded anyway, and works on every system."""
    with closing(sqlite3.connect(path, timeout=wait_s, isolation_level=None)) as db:
        try:
            db.execute("PRAGMA journal_mode = OFF")
            db.execute("BEGIN EXCLUSIVE")
            held = True
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            held = False
        yield held
