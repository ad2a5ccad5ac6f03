"""Rotating backups, and the way back from a damaged ledger."""

import re
import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import count
from pathlib import Path

from adeusage_tui.core.clock import DAY_MS
from adeusage_tui.core.errors import AdeusageError
from adeusage_tui.core.locks import file_lock, lock_in_turn
from adeusage_tui.ledger.connection import (
    BACKUP_FOLDER,
    LostLedgerError,
    OnProgress,
    is_damage,
    open_as_it_is,
    transaction,
)
from adeusage_tui.ledger.meta import get_meta, revision, set_meta

KEPT_BACKUPS = 3
_PAGES_PER_STEP = 512
RECOVERY_NOTE = "recovery"  # a key of `meta`, as is the next
RECOVERED_AT = "recovered_at"


class StoppedBackupError(AdeusageError):
    """The backup lock is held by a process that has been suspended."""


def backups(ledger: Path) -> list[Path]:
    """The ledger's backups, newest first. Each is named `ledger-<epoch ms>-<revision>.sqlite`."""
    found = (ledger.parent / BACKUP_FOLDER).glob("ledger-*.sqlite")
    return sorted((path for path in found if re.fullmatch(r"ledger-\d{13}-\d+", path.stem)), reverse=True)


def made_at(backup: Path) -> int:
    return int(backup.stem.split("-")[1])


def revision_of(backup: Path) -> int:
    return int(backup.stem.split("-")[2])


def backup_is_due(db: sqlite3.Connection, ledger: Path, now: int) -> bool:
    """Whether the ledger holds something new, and no backup is dated within a day of now.

    All backups are asked, not only the newest, since a wrong clock may have dated any of them.
    """
    known, current = backups(ledger), revision(db)
    return current > 0 and all(abs(now - made_at(one)) >= DAY_MS and revision_of(one) != current for one in known)


@contextmanager
def backup_lock(ledger: Path) -> Iterator[None]:
    with lock_in_turn(ledger.with_name("backup.lock")) as turn:
        if turn != "held":
            raise StoppedBackupError("another adeusage was stopped while it backed up the ledger; resume or end it")
        yield


def make_daily_backup(ledger: Path, now: int) -> None:
    """Backs the ledger up if that is due, unless another process is doing so."""
    with file_lock(ledger.with_name("backup.lock")) as held, closing(open_as_it_is(ledger)) as db:
        if held and backup_is_due(db, ledger, now):
            add_backup(db, ledger, now)
            _rotate(ledger, now)


def make_backup(ledger: Path, now: int, *, replaces_all: bool = False) -> None:
    """Backs the ledger up now. A damaged ledger raises its error, and no older backup is deleted."""
    with backup_lock(ledger), closing(open_as_it_is(ledger)) as db:
        older = backups(ledger)
        add_backup(db, ledger, now)
        if replaces_all:
            for backup in older:
                backup.unlink()
        else:
            _rotate(ledger, now)


def _rotate(ledger: Path, now: int) -> None:
    """Deletes the surplus backups.

    One that is dated before the others, or long after them, may come of a wrong clock and pushes none out.
    """
    known = backups(ledger)
    past = [backup for backup in known if made_at(backup) < now + DAY_MS]
    has_leapt = len(past) > 1 and now - made_at(past[1]) >= 2 * DAY_MS
    surplus = past[KEPT_BACKUPS + has_leapt :]
    if len(past) >= KEPT_BACKUPS:  # one from the future goes once all that are kept hold more than it
        surplus += [one for one in known if one not in past and revision_of(one) < revision_of(past[KEPT_BACKUPS - 1])]
    for backup in surplus:
        backup.unlink()


def add_backup(db: sqlite3.Connection, ledger: Path, now: int, on_progress: OnProgress | None = None) -> None:
    """Copies the ledger, under the caller's backup lock.

    The copy gets its name only once it is whole, checked and on the disk.
    """
    folder = ledger.parent / BACKUP_FOLDER
    folder.mkdir(mode=0o700, exist_ok=True)
    older, draft = backups(ledger), folder / "draft"
    for leftover in folder.glob("draft*"):
        leftover.unlink()
    draft.touch(mode=0o600)

    def report(_status: int, left: int, total: int) -> None:
        if on_progress:
            on_progress(total - left, total)

    try:
        # Without one read transaction, each write by another process would start the copy again.
        with transaction(db, "DEFERRED"), closing(sqlite3.connect(draft)) as copy:
            copied_revision = revision(db)
            copy.execute("PRAGMA journal_mode = OFF")
            db.backup(copy, pages=_PAGES_PER_STEP, progress=report)
            _check(copy)
        stamp = next(stamp for stamp in count(now) if stamp not in map(made_at, older))
        draft.replace(folder / f"ledger-{stamp:013}-{copied_revision}.sqlite")
    finally:
        draft.unlink(missing_ok=True)


def recover(ledger: Path, now: int) -> None:
    """Sets a damaged ledger aside and puts the latest sound backup in its place. A scan adds the rest."""
    with backup_lock(ledger):
        if _is_sound(ledger):  # another pane got here first
            return
        aside = ledger.with_name(f"damaged-{now}.sqlite")
        draft = ledger.with_name("restored") / ledger.name
        shutil.rmtree(draft.parent, ignore_errors=True)
        draft.parent.mkdir(mode=0o700)
        fullest_first = sorted(backups(ledger), key=revision_of, reverse=True)  # their dates may be wrong
        restored = next((backup for backup in fullest_first if _restore(backup, draft)), None)
        what = f"damaged, and is kept as {aside}" if ledger.exists() else "missing"
        with closing(open_as_it_is(draft)) as db:
            set_meta(db, RECOVERY_NOTE, f"The ledger was {what}. {_losses(restored)}")
            set_meta(db, RECOVERED_AT, str(now))
        for suffix in ("-wal", "-shm", ""):
            if (part := Path(f"{ledger}{suffix}")).exists():
                part.replace(f"{aside}{suffix}")
        draft.replace(ledger)
        draft.parent.rmdir()


def recovery_note(db: sqlite3.Connection, since: int) -> str:
    """What to tell the user of a recovery that took place at `since` or later, or ""."""
    return get_meta(db, RECOVERY_NOTE) if int(get_meta(db, RECOVERED_AT, "0")) >= since else ""


def _losses(backup: Path | None) -> str:
    if backup is None:
        return "There was no backup, so calls whose transcripts are gone, imports and past limit readings are lost."
    when = time.strftime("%Y-%m-%d %H:%M UTC", time.gmtime(made_at(backup) // 1000))
    return (
        f"It was restored from the backup of {when} and a rescan. "
        "Later calls whose transcripts are gone, later imports and later limit readings are lost."
    )


def _restore(backup: Path, draft: Path) -> bool:
    """Copies a backup to `draft`, and returns whether it is sound. If not, the copy is deleted."""
    shutil.copy(backup, draft)
    if draft.stat().st_size and _is_sound(draft):
        return True
    draft.unlink()
    return False


def _check(db: sqlite3.Connection) -> None:
    if db.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
        raise LostLedgerError("the ledger fails its integrity check")


def _is_sound(ledger: Path) -> bool:
    try:
        with closing(open_as_it_is(ledger)) as db:
            return bool(db.execute("PRAGMA integrity_check(1)").fetchone()[0] == "ok")
    except (sqlite3.DatabaseError, AdeusageError) as error:
        if is_damage(error):
            return False
        raise
