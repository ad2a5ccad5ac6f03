"""Opens the ledger, making and migrating it as needed."""

import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from adeusage_tui.core.errors import AdeusageError
from adeusage_tui.ledger.schema import MIGRATIONS

BACKUP_FOLDER = "backups"


class NewerLedgerError(AdeusageError):
    pass


class LostLedgerError(AdeusageError):
    """The ledger is gone or empty although it has been backed up."""


def open_ledger(path: Path, wait_s: float = 60, migrations: Sequence[str] = MIGRATIONS) -> sqlite3.Connection:
    if not path.exists() or not path.stat().st_size:
        if any((path.parent / BACKUP_FOLDER).glob("*.sqlite")):
            raise LostLedgerError(f"{path} is missing or empty")
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with suppress(FileExistsError):
            path.touch(mode=0o600, exist_ok=False)
    db = sqlite3.connect(path, timeout=wait_s, isolation_level=None, check_same_thread=False)
    try:
        if _format_of(db, path, migrations) < len(migrations):
            _migrate(db, path, migrations, wait_s)
        db.execute("PRAGMA synchronous = NORMAL")
        db.execute("PRAGMA journal_size_limit = 8000000")
    except BaseException:
        db.close()
        raise
    return db


def open_frozen(path: Path) -> sqlite3.Connection:
    """The ledger as of its last checkpoint, for a folder in which SQLite cannot make its side files."""
    db = sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True, isolation_level=None, check_same_thread=False)
    _format_of(db, path, MIGRATIONS)
    return db


@contextmanager
def transaction(db: sqlite3.Connection, mode: str = "IMMEDIATE") -> Iterator[sqlite3.Connection]:
    db.execute(f"BEGIN {mode}")
    try:
        yield db
        db.commit()
    finally:
        db.rollback()


def is_damage(error: BaseException) -> bool:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return isinstance(error, LostLedgerError) or code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def _format_of(db: sqlite3.Connection, path: Path, migrations: Sequence[str]) -> int:
    found: int = db.execute("PRAGMA user_version").fetchone()[0]
    if found > len(migrations):
        raise NewerLedgerError(
            f"{path} has format {found} and this adeusage reads up to {len(migrations)}; upgrade adeusage"
        )
    return found


def _migrate(db: sqlite3.Connection, path: Path, migrations: Sequence[str], wait_s: float) -> None:
    db.execute("PRAGMA page_size = 16384")  # quicker to fill than the default; only a new file heeds it
    _switch_to_wal(db, wait_s)
    with transaction(db):
        for script in migrations[_format_of(db, path, migrations) :]:
            for statement in script.split(";\n"):  # executescript would commit first
                db.execute(statement)
        db.execute(f"PRAGMA user_version = {len(migrations)}")


def _switch_to_wal(db: sqlite3.Connection, wait_s: float) -> None:
    """SQLite does not wait for this lock itself, and several panes may be making the ledger at once."""
    deadline = time.monotonic() + wait_s
    while True:
        try:
            db.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
