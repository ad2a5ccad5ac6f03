"""Rotating backups, and the way back from a damaged ledger."""

import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from adeusage_tui.core.clock import DAY_MS
from adeusage_tui.core.errors import AdeusageError
from adeusage_tui.core.locks import file_lock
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


def backups(ledger: Path) -> list[Path]:
    """Newest first. A name is `ledger-<epoch ms>-<revision>.sqlite`."""
    return sorted((ledger.parent / BACKUP_FOLDER).glob(f"ledger-{'[0-9]' * 13}-*.sqlite"), reverse=True)


def made_at(backup: Path) -> int:
    return int(backup.stem.split("-")[1])


def backup_is_due(db: sqlite3.Connection, ledger: Path, now: int) -> bool:
    """At most daily, and only when there is something new to keep."""
    if not (known := backups(ledger)):
        return revision(db) > 0
    return abs(now - made_at(known[0])) >= DAY_MS and not known[0].stem.endswith(f"-{revision(db)}")


@contextmanager
def backup_lock(ledger: Path) -> Iterator[None]:
    with file_lock(ledger.with_name("backup.lock"), wait_s=600) as held:
        if not held:
            raise AdeusageError("another adeusage has been backing up the ledger for ten minutes; end it")
        yield


def make_backup(ledger: Path, now: int, keep: int = KEPT_BACKUPS) -> None:
    """A damaged ledger raises its error here, and so never pushes a good backup out."""
    with backup_lock(ledger), closing(open_as_it_is(ledger)) as db:
        add_backup(db, ledger, now)
        for backup in backups(ledger)[keep:]:
            backup.unlink()


def add_backup(db: sqlite3.Connection, ledger: Path, now: int, on_progress: OnProgress | None = None) -> None:
    """Needs the backup lock. The copy gets its name only once it is whole, checked and on the disk."""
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
        # Names must keep their order when the clock is set back.
        stamp = max(now, made_at(older[0]) + 1) if older else now
        draft.replace(folder / f"ledger-{stamp:013}-{copied_revision}.sqlite")
    finally:
        draft.unlink(missing_ok=True)


def recover(ledger: Path, now: int) -> None:
    """Sets a damaged ledger aside and puts the newest sound backup in its place. A scan adds the rest."""
    with backup_lock(ledger):
        if _is_sound(ledger):  # another pane got here first
            return
        aside = ledger.with_name(f"damaged-{now}.sqlite")
        draft = ledger.with_name("restored") / ledger.name
        shutil.rmtree(draft.parent, ignore_errors=True)
        draft.parent.mkdir(mode=0o700)
        restored = next((backup for backup in backups(ledger) if _restore(backup, draft)), None)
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
