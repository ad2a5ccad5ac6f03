"""Copilot's `session-store.db`, which has one row per call from version 1.0.69 on."""

import sqlite3
from pathlib import Path

import msgspec
from msgspec import Struct

from adeusage_tui.core.rows import key_of
from adeusage_tui.sources.copilot.counts import Tokens, compaction_name, stand_in_name
from adeusage_tui.sources.kit.records import Charge, Milliseconds, skipping
from adeusage_tui.sources.kit.source import Count, Found
from adeusage_tui.sources.kit.stores import Bookmark, open_store, tables_in
from adeusage_tui.sources.kit.thread import Thread, has_usage, restored
from adeusage_tui.sources.kit.times import Stamp, epoch_ms, epoch_ms_or_zero

STORE = "session-store.db"
_CALLS = "assistant_usage_events"
_TABLES = ("sessions", _CALLS)


class _Session(Struct):
    cwd: str | None = None
    branch: str | None = None
    created_at: Stamp = None


class _Row(Struct):
    input_tokens: Count | None
    output_tokens: Count | None
    cache_read_tokens: Count | None = None
    cache_write_tokens: Count | None = None
    reasoning_tokens: Count | None = None
    total_nano_aiu: Charge | None = None  # 10⁻⁹ credits of one cent, which is our unit of money
    model: str | None = None
    agent_id: str | None = None
    turn_index: Count | None = None
    initiator: str | None = None
    finish_reason: str | None = None
    duration_ms: Milliseconds | None = None
    created_at: Stamp = None


def read_store(path: Path, saved: bytes | None, found: Found) -> bytes:
    bookmark = restored(saved, Bookmark())
    with open_store(path, _TABLES) as store:
        if _CALLS in tables_in(store):
            with bookmark.reading(store, _CALLS, "session_id, created_at", found):
                grown = f"select distinct +session_id from {_CALLS} where rowid > ?"
                for (session,) in store.execute(grown, (bookmark.row,)).fetchall():
                    _read_session(store, str(session), bookmark.row, found)
    return msgspec.json.encode(bookmark)


def first_row_time(path: Path, session: str) -> int | None:
    """When the store began to record that session's calls, if it did."""
    if not path.is_file():
        return None
    with open_store(path, _TABLES) as store:
        if _CALLS not in tables_in(store):
            return None
        first = f"select created_at from {_CALLS} where session_id = ? order by rowid limit 1"
        row = store.execute(first, (session,)).fetchone()
    return epoch_ms_or_zero(row[0]) if row else None


def _read_session(store: sqlite3.Connection, session: str, after: int, found: Found) -> None:
    """The earlier rows are gone through again only to count the prompts."""
    thread, models = Thread("copilot", session), set[str]()
    with skipping(found, 0):
        known = store.execute("select * from sessions where id = ?", (session,)).fetchone()
        facts = msgspec.convert(dict(known or {}), _Session)
        thread.folder, thread.branch = facts.cwd or "", facts.branch or ""
        thread.started_at = epoch_ms_or_zero(facts.created_at)
    for values in store.execute(f"select rowid as number, * from {_CALLS} where session_id = ? order by 1", (session,)):
        is_new = values["number"] > after
        with skipping(found if is_new else Found(found.root, found.version), values["number"]):
            row = msgspec.convert(dict(zip(values.keys(), values, strict=True)), _Row, strict=False)
            is_compaction, model = row.initiator == "compaction", row.model or ""
            if not (row.agent_id or is_compaction):
                # The index stands still after a resume in some versions; the initiator is lost after a retry.
                thread.prompt = max(thread.prompt + (row.initiator == "user"), (row.turn_index or 0) + 1)
            if is_new:
                _add(thread, row, found)
                if model not in models and not is_compaction:
                    found.rejected.append(key_of(f"copilot:{stand_in_name(session, model)}"))
            if not row.agent_id:
                thread.compacted = is_compaction
            if not is_compaction:
                models.add(model)


def _add(thread: Thread, row: _Row, found: Found) -> None:
    at, agent = epoch_ms(row.created_at), row.agent_id or ""
    tokens = Tokens(
        row.input_tokens or 0,
        row.output_tokens or 0,
        row.cache_read_tokens,
        row.cache_write_tokens,
        row.reasoning_tokens,
    )
    # A row's number starts again in a new store, so it is no part of the key.
    name = f"{thread.session}:{agent}:{at}:{tokens.input_tokens}:{tokens.output_tokens}"
    is_compaction = row.initiator == "compaction"
    call = thread.call(compaction_name(tokens) if is_compaction else name, at, row.model or "", row.duration_ms)
    tokens.fill(call)
    call.charge, call.compaction = row.total_nano_aiu or 0, is_compaction
    call.truncated = row.finish_reason in ("length", "max_tokens")
    if has_usage(call):
        thread.add(found, call, agent=agent)
