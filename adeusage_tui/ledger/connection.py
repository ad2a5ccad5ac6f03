"""Opens the ledger. The quick commands come through here, so all that an upgrade needs is imported late."""

import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from adeusage_tui.core.errors import AdeusageError
from adeusage_tui.ledger.schema import STEPS, run_steps

FORMAT = len(STEPS)
BACKUP_FOLDER = "backups"

# Hears how much of some long work is done, and of how much.
OnProgress = Callable[[int, int], None]


class NewerLedgerError(AdeusageError):
    """The ledger has a format that only a newer release can read."""


class LostLedgerError(AdeusageError):
    """The ledger is gone or empty although it has been backed up."""


def open_ledger(path: Path, wait_s: float = 60, on_progress: OnProgress | None = None) -> sqlite3.Connection:
    """The ledger in the current format. An older one is backed up and upgraded first."""
    from adeusage_tui.ledger.upgrade import upgrade

    db = open_as_it_is(path, wait_s)
    with _closed_on_error(db):
        upgrade(db, path, on_progress)
    return db


def open_as_it_is(path: Path, wait_s: float = 60) -> sqlite3.Connection:
    """The ledger in whichever format it has. Accounts, limits and `meta` can be used in all of them."""
    if not path.exists() or not path.stat().st_size:
        if any((path.parent / BACKUP_FOLDER).glob("*.sqlite")):
            raise LostLedgerError(f"{path} is missing or empty")
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with suppress(FileExistsError):
            path.touch(mode=0o600, exist_ok=False)
    db = sqlite3.connect(path, timeout=wait_s, isolation_level=None, check_same_thread=False)
    with _closed_on_error(db):
        if not _readable_format(db, path):
            db.execute("PRAGMA page_size = 16384")  # quicker to fill than the default
            _switch_to_wal(db, wait_s)
            with transaction(db):
                if not format_of(db):  # unless another process got here first
                    run_steps(db)
        db.execute("PRAGMA synchronous = NORMAL")
        db.execute("PRAGMA journal_size_limit = 8000000")
    return db


def open_for_reading(path: Path) -> sqlite3.Connection:
    """The ledger for reading only. An older one looks as if it had the current format, and is not changed."""
    from adeusage_tui.ledger.columns import show_as_current

    try:
        db = open_as_it_is(path)
    except (sqlite3.OperationalError, OSError):
        # SQLite cannot make its side files there, so this is the ledger as of its last checkpoint.
        address = path.as_uri().replace("file://", "file:////") if path.drive.startswith("\\") else path.as_uri()
        db = sqlite3.connect(f"{address}?immutable=1", uri=True, isolation_level=None, check_same_thread=False)
    with _closed_on_error(db):
        _readable_format(db, path)
        db.execute("PRAGMA temp_store = MEMORY")  # for the views, since the disk may be full
        show_as_current(db)
    return db


@contextmanager
def transaction(db: sqlite3.Connection, mode: str = "IMMEDIATE") -> Iterator[sqlite3.Connection]:
    """Commits the block, or rolls it back.

    It refuses a ledger that a newer release has upgraded since it was opened.
    """
    db.execute(f"BEGIN {mode}")
    try:
        if format_of(db) > FORMAT:
            raise NewerLedgerError("a newer adeusage has upgraded the ledger; restart adeusage")
        yield db
        db.commit()
    finally:
        db.rollback()


def is_damage(error: BaseException) -> bool:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    # SQLite 3.34 believes the length that a damaged row claims, and calls it too big.
    damage = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_TOOBIG)
    return isinstance(error, LostLedgerError) or code in damage


def format_of(db: sqlite3.Connection) -> int:
    """The ledger's format, which is 0 for an empty file."""
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def _readable_format(db: sqlite3.Connection, path: Path) -> int:
    """The ledger's format. Raises `NewerLedgerError` if this release cannot read it."""
    if (found := format_of(db)) > FORMAT:
        raise NewerLedgerError(f"{path} has format {found} and this adeusage reads up to {FORMAT}; upgrade adeusage")
    return found


@contextmanager
def _closed_on_error(db: sqlite3.Connection) -> Iterator[None]:
    try:
        yield
    except BaseException:
        db.close()
        raise


def _switch_to_wal(db: sqlite3.Connection, wait_s: float) -> None:
    """Keeps trying, since SQLite does not wait for this lock and several panes may be making the ledger at once."""
    deadline = time.monotonic() + wait_s
    while True:
        try:
            db.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
