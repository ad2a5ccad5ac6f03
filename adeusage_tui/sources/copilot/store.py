"""Copilot's `session-store.db`, which has one row per call from version 1.0.69 on."""

import sqlite3
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import msgspec
from msgspec import Struct

from adeusage_tui.core.rows import key_of
from adeusage_tui.sources.copilot.calls import Tokens, compaction_name, stand_in_name
from adeusage_tui.sources.copilot.stand_ins import withdraw_spans, withdraw_unfinished_runs
from adeusage_tui.sources.kit.formats import Checkpoint
from adeusage_tui.sources.kit.found import Found
from adeusage_tui.sources.kit.records import Charge, Milliseconds, skipping
from adeusage_tui.sources.kit.state import TaskState, restored
from adeusage_tui.sources.kit.stores import TablePosition, open_store, tables_in
from adeusage_tui.sources.kit.times import Timestamp, epoch_ms, epoch_ms_or_zero
from adeusage_tui.sources.kit.tokens import Count, has_usage

_CALLS = "assistant_usage_events"
_TABLES = ("sessions", _CALLS)


class _Session(Struct):
    cwd: str | None = None
    branch: str | None = None
    created_at: Timestamp = None


class _Row(Struct):
    input_tokens: float | None
    output_tokens: float | None
    cache_read_tokens: float | None = None
    cache_write_tokens: float | None = None
    reasoning_tokens: float | None = None
    total_nano_aiu: Charge | None = None  # 10⁻⁹ credits of one cent, which is our unit of money
    model: str | None = None
    agent_id: str | None = None
    turn_index: Count | None = None
    initiator: str | None = None
    finish_reason: str | None = None
    duration_ms: Milliseconds | None = None
    created_at: Timestamp = None


def read_store(path: Path, saved: bytes | None, found: Found) -> Iterator[Checkpoint]:
    position = restored(saved, TablePosition())
    with open_store(path, _TABLES) as store:
        if _CALLS in tables_in(store):
            read_rows = partial(_read_rows, path.parent, store, found)
            for share_done in position.advance(store, _CALLS, "session_id, created_at", found, read_rows):
                yield Checkpoint(msgspec.json.encode(position), share_done)


def _read_rows(folder: Path, store: sqlite3.Connection, found: Found, after: int, last: int) -> None:
    grown = f"select distinct +session_id from {_CALLS} where rowid > ? and rowid <= ?"
    earlier = f"select 1 from {_CALLS} where session_id = ? and rowid <= ?"
    for (session,) in store.execute(grown, (after, last)).fetchall():
        _read_session(store, str(session), after, last, found)
        if not store.execute(earlier, (session, after)).fetchone():
            withdraw_spans(folder, str(session), found)
            withdraw_unfinished_runs(folder, str(session), found)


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


def _read_session(store: sqlite3.Connection, session: str, after: int, last: int, found: Found) -> None:
    """Adds the calls in a session's rows after `after`. The earlier rows are gone through only to count the prompts."""
    state, models = TaskState("copilot", session), set[str]()
    with skipping(found, 0):
        known = store.execute("select * from sessions where id = ?", (session,)).fetchone()
        facts = msgspec.convert(dict(known or {}), _Session)
        state.folder, state.branch = facts.cwd or "", facts.branch or ""
        state.started_at = epoch_ms_or_zero(facts.created_at)
    rows = f"select rowid as number, * from {_CALLS} where session_id = ? and rowid <= ? order by 1"
    for values in store.execute(rows, (session, last)):
        is_new = values["number"] > after
        with skipping(found if is_new else Found(found.root, found.version), values["number"]):
            row = msgspec.convert(dict(zip(values.keys(), values, strict=True)), _Row, strict=False)
            is_compaction, model = row.initiator == "compaction", row.model or ""
            if not (row.agent_id or is_compaction):
                # The index stands still after a resume in some versions; the initiator is lost after a retry.
                state.prompt = max(state.prompt + (row.initiator == "user"), (row.turn_index or 0) + 1)
            if is_new:
                _add(state, row, found)
                if model not in models and not is_compaction:
                    found.reject(key_of(f"copilot:{stand_in_name(session, model)}"))
            if not row.agent_id:
                state.compacted = is_compaction
            if not is_compaction:
                models.add(model)


def _add(state: TaskState, row: _Row, found: Found) -> None:
    at, agent = epoch_ms(row.created_at), row.agent_id or ""
    counts = (row.input_tokens, row.output_tokens, row.cache_read_tokens, row.cache_write_tokens, row.reasoning_tokens)
    tokens = Tokens.of(*counts)
    # A row's number starts again in a new store, so it is no part of the key.
    name = f"{state.session}:{agent}:{at}:{tokens.input_tokens}:{tokens.output_tokens}"
    is_compaction = row.initiator == "compaction"
    call = state.call(compaction_name(tokens) if is_compaction else name, at, row.model or "", row.duration_ms)
    tokens.fill(call)
    call.charge, call.compaction = row.total_nano_aiu or 0, is_compaction
    call.truncated = row.finish_reason in ("length", "max_tokens")
    if has_usage(call):
        state.add(found, call, agent=agent)
