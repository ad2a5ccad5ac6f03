"""Trades history with other machines through a folder that another program carries.

Each machine writes all that it knows, a file for each week. A change comes back once, and stops there.
"""

import os
import re
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from sqlite3 import Connection

from adeusage_tui.config.settings import Config
from adeusage_tui.core.clock import DAY_MS, QUARTER_MS, SECOND_MS, WEEK_MS
from adeusage_tui.core.files import replacing
from adeusage_tui.core.locks import lock_in_turn
from adeusage_tui.core.log import cause_of
from adeusage_tui.core.places import Places
from adeusage_tui.core.safe_text import printable
from adeusage_tui.exchange.container import NewerExportError, RefusedError
from adeusage_tui.exchange.exporting import TimeSlice, write_export
from adeusage_tui.exchange.importing import import_file
from adeusage_tui.exchange.sync_state import SYNC_FILE, Seen, SyncState, load_state, save_state
from adeusage_tui.ledger import calls as stored_calls
from adeusage_tui.ledger import meta
from adeusage_tui.ledger.connection import transaction
from adeusage_tui.ledger.tombstones import tombstone_count

WRITE_EVERY_MS = 15 * SECOND_MS
_TOMBSTONES = "tombstones"


def sync(db: Connection, places: Places, config: Config, now: int, *, patient: bool = False) -> str | None:
    """Merges the other machines' files and writes this one's, and returns a warning if there is one.

    A `patient` caller comes again soon, so its changes may wait.
    """
    if config.sync_folder is None:
        return None
    folder = places.expand(config.sync_folder)
    try:
        visit = _Visit(db, folder, now, patient)
        if visit.has_work():
            with lock_in_turn(places.data_dir / "sync.lock", keep_waiting=lambda: not patient) as turn:
                if turn == "holder stopped":
                    return "cannot sync: another adeusage was stopped while it synced; resume or end it"
                if turn == "held":
                    visit = _Visit(db, folder, now, patient)  # another pane may just have done the work
                    visit.trade(config)
    except OSError as error:
        return printable(f"cannot use the sync folder {folder}: {cause_of(error)}")
    if not (problems := visit.problems + visit.state.refusals()):
        return None
    return f"sync folder: {problems[0]}" + (f" (and {len(problems) - 1:,} more)" if problems[1:] else "")


class _Visit:
    """One look at the sync folder. A "part" is what one of our files holds: a week, or the tombstones."""

    def __init__(self, db: Connection, folder: Path, now: int, patient: bool) -> None:
        self.state = load_state(db, folder)
        self.problems: list[str] = []
        self._db = db
        self._folder = folder
        self._now = now
        self._stamps = _stamps_in(folder)
        self._prefix = f"adeusage-{meta.this_machine(db)}-"
        self._may_write = not patient or abs(now - (self.state.written_at or 0)) >= WRITE_EVERY_MS

    def has_work(self) -> bool:
        seen = {name: seen.stamp for name, seen in self.state.files.items()}
        return seen != self._stamps or (self._may_write and self._has_changes())

    def trade(self, config: Config) -> None:
        state, before = self.state, repr(self.state)
        try:
            for name in state.files.keys() - self._stamps.keys():
                del state.files[name]
                state.owed.update(self._own_parts([name]))
            # Own files too: after a restore they hold more than the ledger. Tombstones sort first, then the newest.
            for name in sorted(self._stamps, key=lambda name: name[len(self._prefix) :], reverse=True):
                if name not in state.files or state.files[name].stamp != self._stamps[name]:
                    self._merge(name, config)
            if self._may_write and self._has_changes():
                self._write_changes()
        finally:
            if repr(state) != before:
                save_state(self._db, state)

    def _has_changes(self) -> bool:
        written = (self.state.revision, self.state.generation, self.state.tombstones)
        return _marks(self._db) != written or bool(self._writable(self.state.owed))

    def _merge(self, name: str, config: Config) -> None:
        self.state.files.pop(name, None)
        rows = None
        try:
            with open(self._folder / name, "rb") as file:
                rows = import_file(self._db, file, config.titles, user=config.person, is_synced=True).rows
            self.state.files[name], self.state.merged_at = Seen(self._stamps[name]), self._now
        except RefusedError as error:  # most likely not yet copied whole; it is tried again when it changes
            self.state.files[name] = Seen(self._stamps[name], str(error), isinstance(error, NewerExportError))
        except OSError as error:
            self.problems.append(f"cannot read {name}: {cause_of(error)}")
        self.state.owed.update(part for part in self._own_parts([name]) if rows != self._rows_in(part))

    def _write_changes(self) -> None:
        db, state = self._db, self.state
        with transaction(db, "DEFERRED"):
            state.owed |= self._changed_parts(state)
            state.revision, state.generation, state.tombstones = _marks(db)
            for part in sorted(self._writable(state.owed), reverse=True):
                name = self._name_of(part)
                if part == _TOMBSTONES or self._rows_in(part):
                    with replacing(self._folder / name) as file:
                        write_export(db, file, self._now, _span_of(part))
                    state.files[name] = Seen(_stamp_of((self._folder / name).stat()))
                else:
                    (self._folder / name).unlink(missing_ok=True)
                    state.files.pop(name, None)
                state.owed.remove(part)
        state.written_at = self._now

    def _changed_parts(self, state: SyncState) -> set[str]:
        """The parts that changed since they were written.

        After a new generation, as when rows were removed, all have.
        """
        db, renewed = self._db, meta.generation(self._db) != state.generation
        since = -1 if renewed else state.revision
        times = [
            quarter * QUARTER_MS for quarter in meta.changed_quarters(db, since)
        ] + stored_calls.changed_task_starts(db, since)
        parts = {f"{datetime.fromtimestamp(day * 86_400, UTC):%G-W%V}" for day in {at // DAY_MS for at in times}}
        if renewed:
            parts.update(self._own_parts(list(self._stamps)))
        if renewed or tombstone_count(db) != state.tombstones:
            parts.add(_TOMBSTONES)
        return parts

    def _writable(self, parts: set[str]) -> list[str]:
        """The parts whose files may be replaced.

        One that could not be opened, or that a later release wrote, may hold more than the ledger.
        """

        def may_replace(name: str) -> bool:
            seen = self.state.files.get(name)
            return not seen.is_newer if seen else name not in self._stamps

        return [part for part in parts if may_replace(self._name_of(part))]

    def _name_of(self, part: str) -> str:
        return f"{self._prefix}{part}.jsonl.gz"

    def _own_parts(self, names: list[str]) -> list[str]:
        own = re.compile(rf"{self._prefix}({_TOMBSTONES}|[12]\d{{3}}-W(?:[0-4]\d|5[0-3]))\.jsonl\.gz")
        return [match[1] for name in names if (match := own.fullmatch(name))]

    def _rows_in(self, part: str) -> int:
        if part == _TOMBSTONES:
            return tombstone_count(self._db)
        return stored_calls.row_count(self._db, *_span_of(part)[:2])


def _marks(db: Connection) -> tuple[int, int, int]:
    """The figures that change whenever the ledger has something new to write."""
    return meta.revision(db), meta.generation(db), tombstone_count(db)


def _span_of(part: str) -> TimeSlice:
    if part == _TOMBSTONES:
        return TimeSlice(0, 0, tombstones=True)
    year, week = map(int, part.split("-W"))
    first_monday = int(datetime.fromisocalendar(year, 1, 1).replace(tzinfo=UTC).timestamp()) * SECOND_MS
    return TimeSlice(first_monday + (week - 1) * WEEK_MS, first_monday + week * WEEK_MS, tombstones=False)


def _stamps_in(folder: Path) -> dict[str, str]:
    stamps = {}
    with os.scandir(folder) as entries:
        for entry in entries:
            if SYNC_FILE.fullmatch(entry.name) and entry.name == printable(entry.name) and entry.is_file():
                with suppress(FileNotFoundError):  # the program that syncs the folder renames files at any time
                    stamps[entry.name] = _stamp_of(entry.stat())
    return stamps


def _stamp_of(status: os.stat_result) -> str:
    return f"{status.st_size}:{status.st_mtime_ns}"
