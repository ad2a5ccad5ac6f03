"""OpenCode: one SQLite store, whose tables differ between 1.x and 2.x. After an upgrade it has both sets."""

import sqlite3
from collections.abc import Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import Struct, field

from adeusage_tui.sources.kit.errors import BadRecordError
from adeusage_tui.sources.kit.formats import Checkpoint
from adeusage_tui.sources.kit.found import Found
from adeusage_tui.sources.kit.records import decode, skipping
from adeusage_tui.sources.kit.state import restored
from adeusage_tui.sources.kit.stores import TablePosition, open_store, tables_in
from adeusage_tui.sources.kit.times import epoch_ms, epoch_ms_or_zero
from adeusage_tui.sources.opencode.messages import Counted, Message, Session, SessionRow, is_finished, refuse_counts


class _Layout(NamedTuple):
    sessions: str
    messages: str
    kind: str  # SQL for a message's kind


_LAYOUTS = (
    _Layout(
        "session",
        "message",
        """case when not json_valid(data) then 'assistant'
                when json_type(data, '$.summary') = 'true' then 'compaction'
                else json_extract(data, '$.role') end""",
    ),
    _Layout("session_v2", "session_message", "type"),
)


class _State(Struct):
    positions: dict[str, TablePosition] = field(default_factory=dict, name="bookmarks")


def _session(store: sqlite3.Connection, layout: _Layout, session: str, found: Found) -> Session:
    row = store.execute(f"select * from {layout.sessions} where id = ?", (session,)).fetchone()
    facts = msgspec.convert(dict(row or {}), SessionRow)
    outline = f"select time_created, {layout.kind} from {layout.messages} where session_id = ? order by 1"
    kinds = [(epoch_ms_or_zero(at), kind) for at, kind in store.execute(outline, (session,))]
    started_at = epoch_ms_or_zero(facts.time_created)
    if not facts.fork_session_id and (copies := [at for at, _ in kinds if at < started_at]):
        facts.fork_session_id = _forked_from(store, layout, copies[-1])
    return Session(session, facts, kinds, found)


def _forked_from(store: sqlite3.Connection, layout: _Layout, copied_at: int) -> str:
    """The session that has a fork's last copied message as its own. 1.x keeps no other link to the original."""
    row = store.execute(
        f"""select id from {layout.sessions} as s where time_created <= :at and exists
            (select 1 from {layout.messages} where session_id = s.id and time_created = :at) order by id limit 1""",
        {"at": copied_at},
    ).fetchone()
    return str(row[0]) if row else ""


def _read_messages(
    store: sqlite3.Connection, layout: _Layout, position: TablePosition, found: Found, after: int, last: int
) -> None:
    """New rows, and those that were still being answered: no index finds the rows that changed."""
    select = f"select rowid, session_id, time_created, {layout.kind}, cast(data as blob) from {layout.messages} where"
    again = [store.execute(f"{select} rowid = ?", (row,)) for row in position.unfinished]
    position.unfinished = []
    sessions: dict[str, Session] = {}
    new = store.execute(f"{select} rowid > ? and rowid <= ?", (after, last))
    for row, session, created, kind, data in chain(*again, new):
        if kind == "user":
            continue
        with skipping(found, row):
            if kind not in ("assistant", "compaction"):
                refuse_counts(decode(data or b"{}", Counted))
                continue
            message = decode(data or b"", Message)
            if not is_finished(message):
                position.unfinished.append(row)
            elif message.finish and not (message.tokens or message.error):
                raise BadRecordError("an answer without token counts")
            if session not in sessions:
                sessions[session] = _session(store, layout, str(session), found)
            sessions[session].add(message, epoch_ms(created), compaction=kind == "compaction")


def read_store(path: Path, saved: bytes | None, found: Found) -> Iterator[Checkpoint]:
    state = restored(saved, _State())
    with open_store(path, [table for layout in _LAYOUTS for table in (layout.sessions, layout.messages)]) as store:
        tables = tables_in(store)
        layouts = [layout for layout in _LAYOUTS if {layout.sessions, layout.messages} <= tables]
        for layout in layouts:
            position = state.positions.setdefault(layout.messages, TablePosition())
            read_rows = partial(_read_messages, store, layout, position, found)
            for share_done in position.advance(store, layout.messages, "id", found, read_rows):
                yield Checkpoint(msgspec.json.encode(state), share_done)
        if tables and not layouts and path.name.startswith(found.provider):
            found.skipped.append((1, "the store has no known table of messages"))
