"""Makes what is stored follow the config's `titles`, which covers the fields that are declared private.

The names that the user gave are only hidden, since no file could bring them back.
"""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from adeusage_tui.core.fields import Rule
from adeusage_tui.ledger.backups import backup_lock, backups
from adeusage_tui.ledger.bookmarks import drop_reader_states, rewind_all_files
from adeusage_tui.ledger.connection import transaction
from adeusage_tui.ledger.meta import get_meta, next_generation, set_meta
from adeusage_tui.ledger.tables import declared_columns

_STATE = "titles"  # a key of `meta`: empty while titles are kept, else one of the next two
_REMOVING, _REMOVED = "removing", "removed"


def follow_titles_setting(db: sqlite3.Connection, ledger: Path, keeps_titles: bool) -> None:
    """Turned off, titles leave the ledger and its backups. Turned on again, the files that are left are read anew."""
    state = get_meta(db, _STATE)
    if keeps_titles and state:
        with transaction(db):
            rewind_all_files(db)
            set_meta(db, _STATE, "")
    elif not keeps_titles and state != _REMOVED:
        if state != _REMOVING:
            _remove_from_copies(db, ledger)
        if not db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:  # else a reader holds the old pages
            set_meta(db, _STATE, _REMOVED)


def _remove_from_copies(db: sqlite3.Connection, ledger: Path) -> None:
    """Removes the titles from every backup, and then from the ledger."""
    with backup_lock(ledger):
        for backup in backups(ledger):
            with suppress(sqlite3.DatabaseError), closing(sqlite3.connect(backup, isolation_level=None)) as copy:
                _remove(copy)  # a damaged backup cannot be changed, and goes in its turn
        _remove(db)


def _remove(db: sqlite3.Connection) -> None:
    """Empties the private fields of one file. It works on every format, since a backup may be of an older one."""
    with transaction(db):
        for table, fields in declared_columns().items():
            present = {name for (name,) in db.execute("SELECT name FROM pragma_table_info(?)", (table,))}
            for field in fields:
                if field.stored.private and field.stored.rule is not Rule.USER and field.name in present:
                    query = f'UPDATE {table} SET "{field.name}" = ?1 WHERE "{field.name}" != ?1'
                    if db.execute(query, (field.type(),)).rowcount:
                        next_generation(db)
        drop_reader_states(db)  # one can hold a title
    db.execute("VACUUM")
    set_meta(db, _STATE, _REMOVING)
