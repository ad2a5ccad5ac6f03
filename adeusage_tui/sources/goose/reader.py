"""Goose: a row for each call in `usage_ledger`, and for what came before that table a sum for each session.

Messages repeat the counts, also in forks, so they only give durations, prompts and the times of sums.
"""

import sqlite3
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import msgspec

from adeusage_tui.core.money import UNITS_PER_USD
from adeusage_tui.core.rows import Call
from adeusage_tui.pricing.local import with_route
from adeusage_tui.sources.goose.records import Metadata, ModelConfig, Session, UsageRow
from adeusage_tui.sources.kit.errors import UNREADABLE, BadRecordError
from adeusage_tui.sources.kit.formats import Checkpoint
from adeusage_tui.sources.kit.found import Found
from adeusage_tui.sources.kit.records import decode, skipping
from adeusage_tui.sources.kit.state import TaskState, restored
from adeusage_tui.sources.kit.stores import has_sessions, open_store, read_changed, rows_of, tables_in
from adeusage_tui.sources.kit.times import epoch_ms, epoch_ms_or_zero
from adeusage_tui.sources.kit.tokens import Counting, has_usage

_COUNTING = Counting(cache_in_input=True, reasoning_in_output=True)
# Routes that run another CLI, whose own transcripts have the calls.
_THROUGH_CLIS = {"claude-code", "claude-acp", "codex", "codex-acp", "gemini-cli"}

_OUTLINE = """
    select role, created_timestamp, cast(metadata_json as blob), instr(content_json, '"toolResponse"'),
           instr(content_json, '"name":"delegate"')
    from messages where session_id = ? order by created_timestamp, id
"""
# A fork names no parent: it is the first session that has the last of the copied messages.
_ORIGINAL = """
    select theirs.session_id from messages as own
    join messages as theirs on theirs.message_id = own.message_id
    join sessions on sessions.id = theirs.session_id
    where own.session_id = :id and own.created_timestamp <= :start
      and sessions.rowid < (select rowid from sessions where id = :id)
    order by own.id desc, sessions.rowid limit 1
"""


class _Message(NamedTuple):
    role: str
    at: int
    metadata: Metadata
    is_tool_result: bool
    delegates: bool

    @property
    def route(self) -> str | None:
        return self.metadata.inference.provider if self.metadata.inference else None


class _SessionReader:
    def __init__(self, store: sqlite3.Connection, session_id: str, found: Found) -> None:
        self._store, self._found = store, found
        self._session = session = _session(store, session_id)
        self._state = state = TaskState(found.provider, session.name, folder=session.working_dir)
        state.started_at = session.started_at
        self._messages = list(_messages(store, session_id))
        self._prompts: list[int] = []
        if session.parent_session_id and session.session_type == "sub_agent":
            self._task = state.beneath(_session(store, session.parent_session_id).name)
            return
        original = store.execute(_ORIGINAL, {"id": session_id, "start": state.started_at // 1000}).fetchone()
        state.forked_from = _session(store, original[0]).name if original else ""
        self._task = state.task()
        self._prompts = [one.at for one in self._messages if _is_prompt(one)]

    def read(self, has_ledger: bool) -> None:
        rows, unread = [], len(self._found.skipped)
        clause = ("where session_id = ? order by id", self._session.id)
        for values in rows_of(self._store, "usage_ledger", UsageRow, *clause) if has_ledger else ():
            with skipping(self._found, values.get("id", 0)):
                rows.append(msgspec.convert(values, UsageRow, strict=False))
        # The row that carries an old sum forward has the time of the upgrade, and says no more than the session's.
        calls = [row for row in rows if row.cost_source != "carried_forward"]
        self._add_calls(self._own(calls))
        if len(self._found.skipped) == unread:
            self._add_sum(calls)
        if rows or any(self._session.counts):
            self._found.add_task(self._task)

    def _own(self, rows: list[UsageRow]) -> list[UsageRow]:
        """Without those that went through another CLI. A row that no answer places may have had any route in use."""
        routes = {
            (usage.input_tokens, usage.output_tokens): {one.route}
            for one in self._messages
            if one.route and (usage := one.metadata.usage)
        }
        named = {one.route for one in self._messages if one.route}
        in_use = (named or {""}) | {self._session.provider_name}
        return [row for row in rows if not routes.get((row.input_tokens, row.output_tokens), in_use) <= _THROUGH_CLIS]

    def _add_calls(self, rows: list[UsageRow]) -> None:
        state, answers, prompt, last_route = self._state, {}, 0, self._session.provider_name
        for message in self._messages:
            prompt += bool(self._prompts) and _is_prompt(message)
            if usage := message.metadata.usage:
                # The clock of an answer that starts sub-agents runs on while they work.
                elapsed = None if message.delegates else usage.elapsed_ms
                answers[usage.input_tokens, usage.output_tokens] = prompt, elapsed, message.route or last_route
        repeats: Counter[str] = Counter()
        for row in rows:
            with skipping(self._found, row.id):
                if row.total_tokens and not any(row.counts):
                    raise BadRecordError("a call without token counts")
                at = epoch_ms(row.created_timestamp)
                name = f"{state.session}:{at}:{row.input_tokens}:{row.output_tokens}"
                repeats[name] += 1
                unmatched = bisect_right(self._prompts, at), None, last_route
                state.prompt, elapsed, route = answers.get((row.input_tokens, row.output_tokens), unmatched)
                call = state.call(f"{name}:{repeats[name]}", at, with_route(route, row.model), elapsed)
                _fill(call, row.counts)
                call.compaction = row.is_compaction
                call.charge = round(row.cost * UNITS_PER_USD) if row.cost_source == "provider_reported" else 0
                if has_usage(call):
                    state.add(self._found, call)
                state.compacted |= row.is_compaction

    def _add_sum(self, rows: list[UsageRow]) -> None:
        """What the session holds beyond its rows."""
        session, state = self._session, self._state
        rest = [max(count - sum(row.counts[index] for row in rows), 0) for index, count in enumerate(session.counts)]
        until = epoch_ms(rows[0].created_timestamp) if rows else None
        answers = [one.at for one in self._messages if _is_old_answer(one) and (until is None or one.at <= until)]
        times = [at for at in answers if at >= state.started_at + bool(state.forked_from)]
        if not any(rest) or (answers and not times):  # an import brings the sum of work that was done elsewhere
            return
        config = decode(session.model_config_json.encode(), ModelConfig)
        model = with_route(session.provider_name, config.model_name or "")
        total = state.call(f"{state.session}:sum", max([epoch_ms(session.updated_at), *times]), model)
        _fill(total, tuple(rest))
        total.calls, total.approximate_cost = len(times) or 1, True
        if times and not rows and self._messages[-1].role == "user" and self._messages[-1].at > times[-1]:
            times[-1] = self._messages[-1].at  # the sum grows before the answer is stored
        state.add_sum(self._found, total, times)


def _fill(call: Call, counts: tuple[int, ...]) -> None:
    input, output, cache_read, cache_write = counts
    _COUNTING.fill(call, input, output, cache_read=cache_read, cache_write=cache_write)


def _is_prompt(message: _Message) -> bool:
    return message.role == "user" and message.metadata.user_visible and not message.is_tool_result


def _is_old_answer(message: _Message) -> bool:
    return message.role == "assistant" and message.metadata.user_visible and not message.metadata.usage


def _session(store: sqlite3.Connection, session_id: str) -> Session:
    values = next(rows_of(store, "sessions", Session, "where id = ?", session_id), {"id": session_id})
    return msgspec.convert(values, Session, strict=False)


def _messages(store: sqlite3.Connection, session_id: str) -> Iterator[_Message]:
    for role, created, metadata, is_tool_result, delegates in store.execute(_OUTLINE, (session_id,)):
        with suppress(*UNREADABLE):  # no count is lost with it
            yield _Message(
                role, epoch_ms_or_zero(created), decode(metadata or b"{}", Metadata), is_tool_result, delegates
            )


def read_store(path: Path, saved: bytes | None, found: Found) -> Iterator[Checkpoint]:
    seen: dict[str, int] = restored(saved, {}, dict[str, int])
    with open_store(path, ("sessions", "messages", "usage_ledger")) as store:
        tables = tables_in(store)
        if not has_sessions(tables):
            return
        marks = {str(row.get("id")): [*row.values()] for row in rows_of(store, "sessions", Session)}
        for table in sorted(tables & {"messages", "usage_ledger"}):
            for session_id, last_row in store.execute(f"select session_id, max(id) from {table} group by 1"):
                marks.setdefault(str(session_id), []).append(last_row)

        def read(session_id: str) -> None:
            _SessionReader(store, session_id, found).read("usage_ledger" in tables)

        for share_done in read_changed(store, marks, seen, found, read):
            yield Checkpoint(msgspec.json.encode(seen), share_done)
