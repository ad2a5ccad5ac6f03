"""Brings a ledger to the current format."""

from pathlib import Path
from sqlite3 import Connection

from adeusage_tui.core.clock import now_ms
from adeusage_tui.ledger.backups import add_backup, backup_lock
from adeusage_tui.ledger.columns import add_declared_columns, lacks_columns
from adeusage_tui.ledger.connection import FORMAT, OnProgress, format_of, transaction
from adeusage_tui.ledger.meta import revision
from adeusage_tui.ledger.schema import run_steps


def upgrade(db: Connection, path: Path, on_progress: OnProgress | None = None) -> None:
    """Backs up and upgrades a ledger that needs it.

    The backup takes nearly all the time, and pushes no older one out.
    """
    if not _needs_upgrade(db):
        return
    with backup_lock(path):
        if _needs_upgrade(db):  # unless another process got here first
            if format_of(db) < FORMAT or revision(db):  # a ledger that was just made has nothing to lose
                add_backup(db, path, now_ms(), on_progress)
            with transaction(db):
                run_steps(db)
                add_declared_columns(db)


def _needs_upgrade(db: Connection) -> bool:
    return format_of(db) < FORMAT or lacks_columns(db)
