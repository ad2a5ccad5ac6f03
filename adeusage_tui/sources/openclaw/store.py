"""Reads an agent's store, which has a row for each line of a session, and a blob for each archived session."""

import re
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct, field

from adeusage_tui.sources.kit.errors import UNREADABLE, BadRecordError
from adeusage_tui.sources.kit.formats import Checkpoint
from adeusage_tui.sources.kit.found import Found
from adeusage_tui.sources.kit.records import decode, skipping
from adeusage_tui.sources.kit.state import restored
from adeusage_tui.sources.kit.stores import TablePosition, open_store, tables_in
from adeusage_tui.sources.openclaw.reader import Reader, session_id, sub_agent
from adeusage_tui.sources.pi.records import Line

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_EVENTS, _ARCHIVES = "transcript_events", "session_transcript_archives"
_WINDOWS, _NODES, _COLD = "session_windows", "session_nodes", "session_transcript_cold_archives"
_MAX_UNPACKED_BYTES = 2**30
_SPAWNED = re.compile(rb'"childSessionKey": ?"([\w:.-]{1,200})"')


class _ColdRow(Struct):
    event_json: str | None = None


class _ColdLine(Struct):
    """Cold storage has a line for each of a session's rows, also those of its search index."""

    kind: object = None
    row: _ColdRow | None = None


class _State(Struct):
    events: TablePosition = field(default_factory=TablePosition)
    archives: TablePosition = field(default_factory=TablePosition)
    cold: TablePosition = field(default_factory=TablePosition)
    readers: dict[str, bytes] = field(default_factory=dict)  # the saved state of each session that has rows
    # An archived sub-agent has no row that names its parent. Both are by the sub-agent's key, until they have met.
    parents: dict[str, str] = field(default_factory=dict)
    archived: dict[str, str] = field(default_factory=dict)


class _Store:
    def __init__(self, path: Path, store: sqlite3.Connection, state: _State, found: Found) -> None:
        self._path, self._store, self._state, self._found = path, store, state, found
        self._tables = tables_in(store)

    def read_events(self, after: int, last: int) -> None:
        saved, readers = self._state.readers, dict[str, Reader]()
        if not after:
            saved.clear()
        for row in self._store.execute(f"select rowid, * from {_EVENTS} where rowid > ? and rowid <= ?", (after, last)):
            session = str(row["session_id"])
            if session not in readers or row["seq"] == 0:
                readers[session] = self._reader(session, saved.get(session) if row["seq"] else None)
            with skipping(self._found, row[0]):
                self._feed(readers[session], _line_of(dict(row)))
        saved |= {session: reader.checkpoint() for session, reader in readers.items()}

    def read_archives(self, after: int, last: int) -> None:
        columns = "rowid, session_id, session_key, encoding, cast(archive_blob as blob)"
        rows = self._store.execute(f"select {columns} from {_ARCHIVES} where rowid > ? and rowid <= ?", (after, last))
        for row, session, key, encoding, blob in rows:
            reader = self._reader(str(session), None)
            reader.is_sub_agent |= ":subagent:" in str(key)
            with skipping(self._found, row):
                for line in filter(bytes.strip, (_unpacked(blob) if encoding == "zstd" else blob).splitlines()):
                    with skipping(self._found, row):
                        self._feed(reader, line)
                if reader.is_sub_agent:
                    self._state.archived[str(key)] = reader.session
        for key in self._state.archived.keys() & self._state.parents.keys():
            self._found.add_task(
                sub_agent(self._found, self._state.archived.pop(key), self._state.parents.pop(key), "")
            )

    def read_cold(self, after: int, last: int) -> None:
        for row in self._store.execute(f"select rowid, * from {_COLD} where rowid > ? and rowid <= ?", (after, last)):
            reader = self._reader(str(row["session_id"]), None)
            with skipping(self._found, row[0]):
                for line in self._cold_lines(dict(row)):
                    with skipping(self._found, row[0]):
                        self._feed(reader, line)

    def _cold_lines(self, row: dict[str, object]) -> Iterator[bytes]:
        """They are in the row, or in a file that it names."""
        if not isinstance(packed := row.get("archive_blob"), bytes):
            path = self._path.parent.parent / "sessions/cold" / Path(str(row.get("archive_name"))).name
            if not path.is_file():
                raise BadRecordError("a session's file is missing from cold storage")
            packed = path.read_bytes()
        for line in filter(bytes.strip, _unpacked(packed).splitlines()):
            if (kept := decode(line, _ColdLine)).kind == "event" and kept.row:
                yield (kept.row.event_json or "").encode()

    def forget_deleted(self) -> None:
        if _WINDOWS in self._tables:
            kept = {row[0] for row in self._store.execute(f"select session_id from {_WINDOWS}")}
            self._state.readers = {name: saved for name, saved in self._state.readers.items() if name in kept}

    def _feed(self, reader: Reader, line: bytes) -> None:
        reader.feed(line)
        if b'"sessions_spawn"' in line and (spawned := _SPAWNED.search(line)):
            self._state.parents[spawned[1].decode()] = reader.session

    def _reader(self, session: str, saved: bytes | None) -> Reader:
        reader = Reader(self._path.parent / session, saved, self._found)
        window = self._row(_WINDOWS, "session_id = ?", session)
        if spawned_by := window.get("spawned_by"):
            # One key has a new session after each reset: the parent is the one that was running.
            order = "session_key = ? order by created_at > ?, created_at desc"
            if parent := self._row(_WINDOWS, order, spawned_by, window.get("created_at")).get("session_id"):
                reader.is_sub_agent, title = True, str(window.get("display_name") or "")
                self._found.add_task(sub_agent(self._found, self._id_of(session), self._id_of(str(parent)), title))
        elif not window.get("previous_session_id"):
            original = self._row(_NODES, "session_key = ?", window.get("session_key")).get("fork_source_session_id")
            reader.forked_from = self._id_of(str(original)) if original else ""
        return reader

    def _id_of(self, session: str) -> str:
        with suppress(*UNREADABLE):
            if first := self._row(_EVENTS, "session_id = ? and seq = 0", session):
                return session_id(session, decode(_line_of(first), Line))
            if cold := self._row(_COLD, "session_id = ?", session):
                return session_id(session, decode(next(self._cold_lines(cold), b""), Line))
        return session

    def _row(self, table: str, where: str, *values: object) -> dict[str, object]:
        if table not in self._tables:
            return {}
        return dict(self._store.execute(f"select * from {table} where {where} limit 1", values).fetchone() or {})


def _line_of(row: dict[str, object]) -> bytes:
    packed = row.get("event_zstd")
    return _unpacked(packed) if isinstance(packed, bytes) else str(row.get("event_json")).encode()


def _unpacked(frame: bytes) -> bytes:
    unpacker = zstd.ZstdDecompressor()
    with suppress(zstd.ZstdError):
        data = unpacker.decompress(frame, _MAX_UNPACKED_BYTES)
        if unpacker.eof:
            return data
    raise BadRecordError("the compressed row is damaged or too large")


def read_store(path: Path, saved: bytes | None, found: Found) -> Iterator[Checkpoint]:
    """The same file has tables of credentials, which cannot be read through this connection."""
    state = restored(saved, _State())
    with open_store(path, (_EVENTS, _ARCHIVES, _COLD, _WINDOWS, _NODES)) as store:
        tables, rows = tables_in(store), _Store(path, store, state, found)
        rows.forget_deleted()
        for table, position, id_columns, read_rows in (
            (_EVENTS, state.events, "session_id, seq, created_at", rows.read_events),
            (_COLD, state.cold, "archive_name", rows.read_cold),
            (_ARCHIVES, state.archives, "archive_name", rows.read_archives),
        ):
            if table in tables:  # the first versions to have this store kept their sessions in files
                for done in position.advance(store, table, id_columns, found, read_rows):
                    yield Checkpoint(msgspec.json.encode(state), done)
