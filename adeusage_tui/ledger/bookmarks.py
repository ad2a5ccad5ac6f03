"""How far each transcript has been read, and which of its lines were skipped."""

import os
from collections.abc import Iterable
from sqlite3 import Connection
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import astuple

from adeusage_tui.ledger.tables import IN_LIST, as_list

MAX_LISTED_SKIPS = 100  # per file; all are counted
HARMLESS = "; it held no call"  # is added to the reason for skipping a line that cannot have been a call
# Signs of a changed format: this many of the newest files, or one long one, hold no call.
_QUIET_FILES, _QUIET_LINES, _LONG_QUIET_LINES = 3, 15, 100


class Bookmark(Struct):
    """How far one file has been read, and what its reader needs in order to go on."""

    stamp: str = ""  # equal to the file's own once all of it has been read
    version: int = 0
    size: int = 0
    modified_at: int = 0
    offset: int = 0
    lines: int = 0
    mark: int = 0  # a checksum that tells a rewritten file from one that grew
    calls: int = 0  # how many sightings it gave
    expects_calls: bool = False
    skipped: int = 0
    state: bytes | None = None


_COLUMNS = ", ".join(Bookmark.__struct_fields__)


class FileProgress(NamedTuple):
    """The part of a bookmark that says whether a file needs reading, and how much of it."""

    stamp: str = ""
    version: int = 0  # of its reader; 0 for a file that was never read
    done_bytes: int = 0


class SkippedLine(NamedTuple):
    path: str
    line: int
    reason: str


class Stamps:
    """The stamps of all files, kept as hashes because their paths would be most of a command's memory."""

    def __init__(self, db: Connection) -> None:
        self._db = db
        rows = db.execute("SELECT path, stamp, rowid FROM files")
        self._unmatched_ids = {hash((path, stamp)): number for path, stamp, number in rows}

    def match(self, path: str, stamp: str) -> bool:
        """Whether the file was read to its end when it had just this stamp."""
        if is_saved := (key := hash((os.fsencode(path), stamp))) in self._unmatched_ids:
            self._unmatched_ids[key] = 0
        return is_saved

    def unmatched_paths(self) -> list[str]:
        """The files that `match` was never true for: they have changed, or are gone."""
        query, ids = f"SELECT path FROM files WHERE rowid {IN_LIST}", filter(None, self._unmatched_ids.values())
        return [os.fsdecode(path) for (path,) in self._db.execute(query, (as_list(ids),))]


def progress_of(db: Connection, path: str) -> FileProgress:
    query = "SELECT stamp, version, iif(stamp = '', offset, size) FROM files WHERE path = ?"
    return FileProgress(*db.execute(query, (os.fsencode(path),)).fetchone() or ())


def load_bookmark(db: Connection, path: str) -> Bookmark:
    row = db.execute(f"SELECT {_COLUMNS} FROM files WHERE path = ?", (os.fsencode(path),)).fetchone()
    return Bookmark(*row) if row else Bookmark()


def save_bookmark(db: Connection, path: str, root: int, bookmark: Bookmark, skips: list[tuple[int, str]]) -> None:
    """Stores a bookmark. `skips` are the lines that were skipped since it was last saved, with the reasons."""
    name, values = os.fsencode(path), astuple(bookmark)
    db.execute(
        f"INSERT OR REPLACE INTO files (path, root, {_COLUMNS}) VALUES (?, ?{', ?' * len(values)})",
        (name, root, *values),
    )
    earlier = bookmark.skipped - len(skips)
    if not earlier:
        db.execute("DELETE FROM skipped WHERE path = ?", (name,))
    for line, reason in skips[: max(MAX_LISTED_SKIPS - earlier, 0)]:
        db.execute("INSERT OR IGNORE INTO skipped VALUES (?, ?, ?)", (name, line, reason))


def drop_bookmarks(db: Connection, paths: Iterable[str]) -> None:
    names = [(os.fsencode(path),) for path in paths]
    db.executemany("DELETE FROM files WHERE path = ?", names)
    db.executemany("DELETE FROM skipped WHERE path = ?", names)


def drop_reader_states(db: Connection) -> None:
    """Erases what the readers carry between scans. A file that then grows is read from its start."""
    db.execute("UPDATE files SET state = NULL, offset = 0 WHERE state IS NOT NULL")


def rewind_all_files(db: Connection) -> None:
    """Has the next scan read every file from its start."""
    db.execute("UPDATE files SET stamp = '', state = NULL, offset = 0")


def skipped_count(db: Connection) -> int:
    return int(db.execute("SELECT total(skipped) FROM files WHERE skipped > 0").fetchone()[0])


def skipped_by_file(db: Connection) -> dict[str, int]:
    """How many of each file's skipped lines may have held a call."""
    query = """
        SELECT path, skipped - (SELECT count(*) FROM skipped WHERE path = files.path AND instr(reason, ?))
        FROM files WHERE skipped > 0
    """
    return {os.fsdecode(path): count for path, count in db.execute(query, (HARMLESS,)) if count}


def skipped_lines(db: Connection, most: int = -1) -> list[SkippedLine]:
    rows = db.execute("SELECT path, line, reason FROM skipped LIMIT ?", (most,))
    return [SkippedLine(os.fsdecode(path), line, reason) for path, line, reason in rows]


def quiet_roots(db: Connection) -> dict[int, int]:
    """Roots whose newest files hold no calls although they should, with the number of such files."""
    query = f"""
        SELECT root, count(*) FROM files AS quiet
        WHERE expects_calls AND (calls > 0) = 0 AND lines >= {_QUIET_LINES} AND modified_at > ifnull((
            SELECT max(modified_at) FROM files WHERE expects_calls AND (calls > 0) = 1 AND root = quiet.root), 0)
        GROUP BY root HAVING count(*) >= {_QUIET_FILES} OR max(lines) >= {_LONG_QUIET_LINES}
    """
    return dict(db.execute(query))
