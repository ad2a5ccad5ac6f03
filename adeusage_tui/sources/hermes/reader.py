"""Hermes Agent: no record of a single call, but a sum for each session, model, route and side task."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct, field

from adeusage_tui.core.money import UNITS_PER_USD
from adeusage_tui.pricing.local import route_at, with_route
from adeusage_tui.sources.kit.formats import Checkpoint
from adeusage_tui.sources.kit.found import Found
from adeusage_tui.sources.kit.records import decode
from adeusage_tui.sources.kit.state import TaskState, restored
from adeusage_tui.sources.kit.stores import has_sessions, open_store, read_changed, rows_of, tables_in
from adeusage_tui.sources.kit.times import Timestamp, epoch_ms_or_zero
from adeusage_tui.sources.kit.tokens import Count, Counting

_COUNTING = Counting(cache_in_input=False, reasoning_in_output=True, trims_reasoning=True)
_USAGE = "session_model_usage"
_TOKENS = ("input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens")
_COUNTS = (*_TOKENS, "reasoning_tokens", "api_call_count")
_COPY_MS = 10  # a fork or a compaction writes its copies in one go, and no model answers so fast


class _Counts(Struct, kw_only=True):
    input_tokens: Count
    output_tokens: Count
    cache_read_tokens: Count = 0
    cache_write_tokens: Count = 0
    reasoning_tokens: Count = 0
    api_call_count: Count = 0
    model: str = "unknown"  # as Hermes writes it when it moves a session's sum to its own table
    billing_provider: str = ""
    billing_base_url: str = ""  # tells a local server, which Hermes mostly calls `custom`

    @property
    def routed_model(self) -> str:
        if self.model == "unknown":
            return self.model
        return with_route(route_at(self.billing_base_url), with_route(self.billing_provider, self.model))


class _Usage(_Counts, kw_only=True):
    session_id: str = ""
    task: str = ""  # empty for the conversation itself
    actual_cost_usd: Annotated[float, Meta(ge=0, le=1e6)] = 0
    cost_status: str = ""
    first_seen: Timestamp = None
    last_seen: Timestamp = None


class _Session(_Counts, kw_only=True):
    id: str
    source: str = ""
    parent_session_id: str = ""
    model_config: str = "{}"
    cwd: str = ""
    git_branch: str = ""
    started_at: Timestamp = None
    ended_at: Timestamp = None


class _Links(Struct):
    delegate_from: str | None = field(default=None, name="_delegate_from")


class _State(Struct):
    seen: dict[str, int] = {}
    # Of the sessions whose own row holds more than their usage rows: the model that this was counted under.
    rest_models: dict[str, str] = {}


class _SessionReader:
    def __init__(self, store: sqlite3.Connection, session_id: str, found: Found) -> None:
        self._store, self._found = store, found
        self._session = session = _session(store, session_id)
        self._state = TaskState(found.provider, session_id, folder=self._folder(), branch=session.git_branch)
        self._state.started_at = epoch_ms_or_zero(session.started_at)
        query = "select role, timestamp from messages where session_id = ? order by id"
        messages = [(role, epoch_ms_or_zero(at)) for role, at in store.execute(query, (session_id,))]
        # A sum grows between a request and its answer. Old versions stored a whole turn at once.
        pairs = [(asked, answered) for (_, asked), (role, answered) in pairwise(messages) if role == "assistant"]
        self._requests = [asked for asked, at in pairs if at - asked >= _COPY_MS] or [asked for asked, _ in pairs]

    def _folder(self) -> str:
        """The session's folder or, since a sub-agent has none, the nearest above it."""
        session, passed = self._session, set()
        while not session.cwd and session.parent_session_id and session.id not in passed:
            passed.add(session.id)
            session = _session(self._store, session.parent_session_id)
        return session.cwd

    def read(self, rows: list[_Usage], rest_models: dict[str, str]) -> None:
        session, state = self._session, self._state
        sums: dict[tuple[str, str], list[_Usage]] = defaultdict(list)
        if earlier_model := rest_models.pop(session.id, ""):
            sums[earlier_model, ""] = []  # reported again, so that tokens which moved to another model count once
        own = [row for row in rows if not row.task]
        rest = {name: max(getattr(session, name) - _total(own, name), 0) for name in _COUNTS}
        if any(rest[name] for name in _TOKENS):
            rest_models[session.id] = session.routed_model
            rows = [*rows, msgspec.convert({**rest, "model": session.routed_model}, _Usage)]
        for row in rows:
            if any(getattr(row, name) for name in _TOKENS):
                sums[row.routed_model, row.task].append(row)

        parent = session.parent_session_id
        if parent and (session.source == "subagent" or decode(session.model_config.encode(), _Links).delegate_from):
            task = state.beneath(parent)
        else:
            state.forked_from = parent  # by `/branch`, or to go on after a compaction
            task = state.task()
        for (model, side_task), parts in sums.items():
            self._add_sum(model, side_task, parts)
        if sums:
            self._found.add_task(task)

    def _add_sum(self, model: str, side_task: str, rows: list[_Usage]) -> None:
        state = self._state
        times = sorted({at for row in rows for at in self._times(row)})
        last_update = max([*times, *self._requests, state.started_at]) + (not rows)
        total = state.call(f"{state.session}:{model}:{side_task}", last_update, "" if model == "unknown" else model)
        input, output, cache_read, cache_write, reasoning, calls = (_total(rows, name) for name in _COUNTS)
        _COUNTING.fill(total, input, output, cache_read=cache_read, cache_write=cache_write, reasoning=reasoning)
        total.calls = calls or len(times) or int(bool(rows))
        if all(row.cost_status == "actual" for row in rows):
            total.charge = round(sum(row.actual_cost_usd for row in rows) * UNITS_PER_USD)
        total.compaction = side_task == "compression"
        state.add_sum(self._found, total, times)

    def _times(self, row: _Usage) -> list[int]:
        """The times of a row's first and last call, and of the requests between them."""
        # An upgrade fills in the session's start and end, which are not the times of calls.
        filled_in = (self._session.started_at, self._session.ended_at)
        first, last = (0 if at in filled_in else epoch_ms_or_zero(at) for at in (row.first_seen, row.last_seen))
        between = [] if row.task else [at for at in self._requests if first < at and (at < last or not last)]
        return [at for at in (first, *(between[:-1] if last else between), last) if at]


def _total(rows: list[_Usage], name: str) -> int:
    return sum(getattr(row, name) for row in rows)


def _session(store: sqlite3.Connection, session_id: str) -> _Session:
    gone = {"id": session_id, "input_tokens": 0, "output_tokens": 0}
    return msgspec.convert(next(rows_of(store, "sessions", _Session, "where id = ?", session_id), gone), _Session)


def read_store(path: Path, saved: bytes | None, found: Found) -> Iterator[Checkpoint]:
    state = restored(saved, _State())
    with open_store(path, ("sessions", "messages", _USAGE)) as store:
        tables = tables_in(store)
        if not has_sessions(tables):
            return
        usage = defaultdict(list)
        for row in rows_of(store, _USAGE, _Usage) if _USAGE in tables else ():
            usage[row.get("session_id")].append(row)
        marks = {str(row.get("id")): (row, usage[row.get("id")]) for row in rows_of(store, "sessions", _Session)}

        def read(session_id: str) -> None:
            rows = msgspec.convert(usage[session_id], list[_Usage])
            _SessionReader(store, session_id, found).read(rows, state.rest_models)

        for share_done in read_changed(store, marks, state.seen, found, read):
            yield Checkpoint(msgspec.json.encode(state), share_done)
