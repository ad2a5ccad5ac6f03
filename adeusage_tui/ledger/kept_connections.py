"""The connections that one process keeps to the ledger."""

import os
import sqlite3
from pathlib import Path

from adeusage_tui.core.errors import AdeusageError
from adeusage_tui.core.log import cause_of
from adeusage_tui.ledger import meta
from adeusage_tui.ledger.connection import OnProgress, open_for_reading, open_ledger

_WRITE_WAIT_MS = 10_000  # a writer that takes longer has probably been stopped


class LedgerConnections:
    """A reader and, unless `read_only` or `write_error` says why not, a writer."""

    def __init__(self, path: Path, *, read_only: bool, on_upgrade: OnProgress | None) -> None:
        self._path = path
        self._on_upgrade = on_upgrade
        self.writer: sqlite3.Connection | None = None
        self.write_error: Exception | None = None
        try:
            if read_only:
                self.reader = open_for_reading(path)
            else:
                self.writer = self.new_writer()
                meta.note_location(self.writer)
                self.reader = open_ledger(path)
        except (sqlite3.OperationalError, OSError) as error:
            if not os.path.exists(path) or not path.stat().st_size:
                raise AdeusageError(f"cannot make the ledger {path}: {cause_of(error)}") from error
            self.reader, self.write_error = open_for_reading(path), error
        for db in filter(None, (self.reader, self.writer)):
            db.execute("PRAGMA cache_size = -500")  # these stay open for weeks, and the system caches the file too
        self.identity = self._identity_now()

    def new_writer(self) -> sqlite3.Connection:
        db = open_ledger(self._path, on_progress=self._on_upgrade)
        db.execute(f"PRAGMA busy_timeout = {_WRITE_WAIT_MS}")
        return db

    def was_replaced(self) -> bool:
        """Whether another process has restored the ledger from a backup since it was opened."""
        return self.identity != self._identity_now()

    def close(self) -> None:
        for db in filter(None, (self.reader, self.writer)):
            db.close()

    def _identity_now(self) -> int | None:
        return self._path.stat().st_ino if self._path.exists() else None
