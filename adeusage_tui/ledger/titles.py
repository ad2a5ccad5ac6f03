"""Makes what is stored follow the config's `titles`."""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from adeusage_tui.ledger.backups import backup_lock, backups
from adeusage_tui.ledger.connection import transaction
from adeusage_tui.ledger.meta import get_meta, next_generation, next_revision, set_meta

_STATE = "titles"  # a key of `meta`: empty while titles are kept, else one of the next two
_REMOVING, _REMOVED = "removing", "removed"
_EMPTY = {"title": "", "title_order": 0, "user_title": "", "user_title_at": 0}


def follow_titles_setting(db: sqlite3.Connection, ledger: Path, keeps_titles: bool) -> None:
    """Turned off, titles leave the ledger and its backups. Turned on again, the files that are left are read anew."""
    state = get_meta(db, _STATE)
    if keeps_titles and state:
        with transaction(db):
            db.execute("UPDATE files SET stamp = '', state = NULL, offset = 0")
            set_meta(db, _STATE, "")
    elif not keeps_titles and state != _REMOVED:
        if state != _REMOVING:
            _remove_from_copies(db, ledger)
        if not db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:  # else a reader holds the old pages
            set_meta(db, _STATE, _REMOVED)


def _remove_from_copies(db: sqlite3.Connection, ledger: Path) -> None:
    with backup_lock(ledger):
        for backup in backups(ledger):
            with suppress(sqlite3.DatabaseError), closing(sqlite3.connect(backup, isolation_level=None)) as copy:
                _remove(copy)  # a damaged backup cannot be changed, and goes in its turn
        _remove(db)


def _remove(db: sqlite3.Connection) -> None:
    """Works on every format, since a backup may be of an older one."""
    columns = [name for (name,) in db.execute("SELECT name FROM pragma_table_info('tasks')") if name in _EMPTY]
    emptied = ", ".join(f"{name} = :{name}" for name in columns)
    titled = " OR ".join(f"{name} != :{name}" for name in columns)
    with transaction(db):
        if db.execute(f"SELECT 1 FROM tasks WHERE {titled}", _EMPTY).fetchone():
            values = _EMPTY | {"revision": next_revision(db)}
            db.execute(f"UPDATE tasks SET {emptied}, revision = :revision WHERE {titled}", values)
            next_generation(db)
        db.execute("UPDATE files SET state = NULL, offset = 0 WHERE state IS NOT NULL")  # a reader's can hold a title
    db.execute("VACUUM")
    set_meta(db, _STATE, _REMOVING)
