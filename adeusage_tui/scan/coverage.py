"""The spans of time whose transcripts a CLI had probably deleted before any scan could read them."""

import os
from collections.abc import Iterable
from contextlib import suppress
from sqlite3 import Connection

from msgspec import Struct, json

from adeusage_tui.core.clock import DAY_MS, HOUR_MS, WEEK_MS
from adeusage_tui.ledger.accounts import root_id
from adeusage_tui.ledger.connection import transaction
from adeusage_tui.ledger.meta import get_meta, next_generation, set_meta
from adeusage_tui.scan.folders import CliFolder
from adeusage_tui.sources.kit.formats import load
from adeusage_tui.sources.kit.source import Retention

_NOTE_EVERY_MS = 12 * HOUR_MS  # shorter than any retention, and rare enough that an idle scan writes nothing
_LONGEST_RUN_MS = WEEK_MS  # a CLI deletes as it starts, which can be this long before its last call
_SESSION_ENDS = """
    SELECT max((SELECT max(at) FROM calls WHERE origin = origins.id)) AS last
    FROM origins LEFT JOIN tasks ON tasks.id = origins.task WHERE origins.root = ? GROUP BY session
"""


class Coverage(Struct):
    """How far a root's history is known to be whole."""

    read_at: int  # all that the CLI had written by then has been read; 0 before the first scan
    gaps: list[tuple[int, int]] = []  # one that starts at 0 is all the time before the first scan's reach


def retention_of(cli: CliFolder) -> Retention | None:
    """How long the CLI in a folder keeps its transcripts, or None if it keeps them for good."""
    return load(cli.source.retention)(cli.path) if cli.source.retention else None


def coverage_of(db: Connection, root: int) -> Coverage | None:
    stored = get_meta(db, _key(root))
    return json.decode(stored, type=Coverage) if stored else None


def begin_scan(db: Connection, folders: Iterable[CliFolder], now: int) -> list[CliFolder]:
    """The folders whose coverage `finish_scan` should note. A ledger from before such notes goes by its last call."""
    due = []
    for cli in folders:
        if cli.source.retention:
            root = root_id(db, *_named(cli))
            if (coverage := coverage_of(db, root)) is None:
                (last,) = db.execute(f"SELECT max(last) FROM ({_SESSION_ENDS})", (root,)).fetchone()
                _store(db, root, coverage := Coverage(last or 0))
            if abs(now - coverage.read_at) >= _NOTE_EVERY_MS:
                due.append(cli)
    return due


def finish_scan(db: Connection, folders: Iterable[CliFolder], started_at: int) -> None:
    """Notes that these folders were read to their end, and any gap since the scan before."""
    for cli in folders:
        retention = retention_of(cli)
        with transaction(db):
            root = root_id(db, *_named(cli))
            coverage = coverage_of(db, root) or Coverage(0)
            if retention and (gap := _gap(db, root, cli, coverage.read_at, round(retention.days * DAY_MS))):
                coverage.gaps.append(gap)
                next_generation(db)
            _store(db, root, Coverage(started_at, coverage.gaps))


def _gap(db: Connection, root: int, cli: CliFolder, read_at: int, kept_ms: int) -> tuple[int, int] | None:
    """The span after `read_at` whose transcripts were probably deleted unread, if there is one.

    It goes by the times of the calls, so that neither a wrong clock nor a copied folder makes one up.
    """
    query = f"SELECT min(last), max(last) FROM ({_SESSION_ENDS}) WHERE last > ?"
    oldest, newest = db.execute(query, (root, read_at)).fetchone()
    if newest is None or (edge := newest - kept_ms) <= read_at or oldest < edge - _LONGEST_RUN_MS:
        return None  # the CLI did not run, we came in time, or it plainly deletes nothing
    is_new_user = not read_at and oldest > edge + min(WEEK_MS, kept_ms // 4) and not _was_used_before(cli, edge)
    end = min(edge, oldest)
    return None if is_new_user or end <= read_at else (read_at, end)


def _was_used_before(cli: CliFolder, at: int) -> bool:
    """Whether anything in the CLI's folder is older than that moment."""
    with suppress(OSError), os.scandir(cli.path) as entries:
        return any(entry.stat(follow_symlinks=False).st_mtime * 1000 < at for entry in entries)
    return False


def _named(cli: CliFolder) -> tuple[str, str, str]:
    """The arguments by which `root_id` knows a folder."""
    return cli.root.machine, cli.root.provider, cli.root.path


def _key(root: int) -> str:
    return f"coverage {root}"


def _store(db: Connection, root: int, coverage: Coverage) -> None:
    set_meta(db, _key(root), json.encode(coverage).decode())
