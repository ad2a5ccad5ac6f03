"""OpenCode: one SQLite store, whose tables differ between 1.x and 2.x. After an upgrade it has both sets."""

import re
import sqlite3
from bisect import bisect_right
from collections.abc import Iterator
from functools import partial
from itertools import chain, pairwise
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import Struct, field

from adeusage_tui.core.rows import Call, task_id
from adeusage_tui.sources.kit.errors import BadRecordError, failure
from adeusage_tui.sources.kit.formats import Checkpoint
from adeusage_tui.sources.kit.found import Found
from adeusage_tui.sources.kit.records import decode, skipping
from adeusage_tui.sources.kit.state import TaskState, restored
from adeusage_tui.sources.kit.stores import TablePosition, open_store, tables_in
from adeusage_tui.sources.kit.times import Stamp, epoch_ms, epoch_ms_or_zero
from adeusage_tui.sources.kit.tokens import Count, Counting, has_usage

_COUNTING = Counting(cache_in_input=False, reasoning_in_output=False)
_ROLE_SUFFIX = re.compile(r" \(@(\S+) subagent\)$")
_CANCELLED = ("MessageAbortedError", "aborted")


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


class _Cache(Struct):
    read: Count | None = None
    write: Count | None = None


class _Tokens(Struct):
    input: Count
    output: Count
    reasoning: Count | None = None
    cache: _Cache | None = None


class _Times(Struct):
    created: Stamp = None
    streamed: Stamp = None
    completed: Stamp = None


class _ErrorData(Struct, rename="camel"):
    status_code: object = None


class _Error(Struct):
    name: str | None = None
    type: str | None = None
    status: object = None
    data: _ErrorData | None = None


class _Model(Struct):
    id: str | None = None


class _Folders(Struct):
    cwd: str | None = None


class _Message(Struct):
    time: _Times = field(default_factory=_Times)
    model_id: str | None = field(default=None, name="modelID")
    model: _Model | None = None
    path: _Folders | None = None
    tokens: _Tokens | None = None
    finish: str | None = None
    status: str | None = None  # of a compaction in 2.x
    error: _Error | None = None


class _SessionRow(Struct):
    parent_id: str | None = None
    fork_session_id: str | None = None
    directory: str | None = None
    title: str | None = None
    agent: str | None = None
    time_created: Stamp = None
    time_updated: Stamp = None


class _State(Struct):
    positions: dict[str, TablePosition] = field(default_factory=dict, name="bookmarks")


class _Session:
    """What the store says around the calls of one session."""

    def __init__(self, store: sqlite3.Connection, layout: _Layout, session: str, found: Found) -> None:
        row = store.execute(f"select * from {layout.sessions} where id = ?", (session,)).fetchone()
        facts = msgspec.convert(dict(row or {}), _SessionRow)
        self._found = found
        self._state = state = TaskState(found.provider, session, folder=facts.directory or "")
        state.started_at = epoch_ms_or_zero(facts.time_created)
        outline = f"select time_created, {layout.kind} from {layout.messages} where session_id = ? order by 1"
        kinds = [(epoch_ms_or_zero(at), kind) for at, kind in store.execute(outline, (session,))]
        copies = [at for at, _ in kinds if at < state.started_at]
        state.forked_from = facts.fork_session_id or (_forked_from(store, layout, copies[-1]) if copies else "")
        self._prompts = [] if facts.parent_id else [at for at, kind in kinds if kind == "user"]
        answers = [entry for entry in kinds if entry[1] in ("assistant", "compaction")]
        self._after_compaction = {at for (_, kind), (at, _) in pairwise(answers) if kind == "compaction"}
        task = state.task()
        if facts.parent_id:
            # Only a sub-agent's title is kept: a main session's is what a model made of the first prompt.
            named = _ROLE_SUFFIX.search(facts.title or "")
            task.agent, task.parent = session, task_id(found.provider, facts.parent_id)
            task.role = facts.agent or (named[1] if named else "")
            task.title, task.title_order = _ROLE_SUFFIX.sub("", facts.title or ""), epoch_ms_or_zero(facts.time_updated)
        found.add_task(task)

    def add(self, message: _Message, created_at: int, *, compaction: bool) -> None:
        state, tokens = self._state, message.tokens or _Tokens(0, 0)
        model = message.model_id or (message.model and message.model.id) or ""
        cache = tokens.cache or _Cache()
        # A fork's copy has a new id, so a call goes by its time and counts; without counts, by its start and end.
        name = f"{tokens.input}:{tokens.output}:{cache.read or 0}"
        if name == "0:0:0":
            name = str(epoch_ms_or_zero(message.time.completed))
        state.prompt, state.compacted = bisect_right(self._prompts, created_at), created_at in self._after_compaction
        at = epoch_ms_or_zero(message.time.created) or created_at
        call = state.call(f"{at}:{model}:{name}", at, model)
        call.folder = (message.path and message.path.cwd) or state.folder
        _COUNTING.fill(
            call,
            tokens.input,
            tokens.output,
            cache_read=cache.read,
            cache_write=cache.write,
            reasoning=tokens.reasoning,
        )
        call.calls, call.compaction = int(has_usage(call)), compaction
        _describe(call, message)
        if call.calls or (call.error and _is_finished(message)):
            copied = created_at < state.started_at
            state.add(self._found, call, copied_from=(state.forked_from or state.session) if copied else "")


def _describe(call: Call, message: _Message) -> None:
    # `completed` comes after the tools have run, so it times only an answer that called none.
    end = message.time.streamed or (message.time.completed if message.finish != "tool-calls" else None)
    call.requested_at = call.at
    if (ended_at := epoch_ms_or_zero(end)) >= call.at:
        call.duration_ms = ended_at - call.at
    error = message.error or _Error()
    kind = error.name or error.type
    call.truncated = message.finish == "length" or kind == "MessageOutputLengthError"
    if message.error and not call.truncated and kind not in _CANCELLED:
        call.error = failure(error.data.status_code if error.data else error.status, kind)


def _is_finished(message: _Message) -> bool:
    return bool(message.time.completed) or message.status in ("completed", "failed")


def _forked_from(store: sqlite3.Connection, layout: _Layout, copied_at: int) -> str:
    """1.x keeps no link to a fork's parent: it is the session that has the last copied message as its own."""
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
    sessions: dict[str, _Session] = {}
    new = store.execute(f"{select} rowid > ? and rowid <= ?", (after, last))
    for row, session, created, kind, data in chain(*again, new):
        if kind not in ("assistant", "compaction"):
            continue
        with skipping(found, row):
            message = decode(data or b"", _Message)
            if not _is_finished(message):
                position.unfinished.append(row)
            elif message.finish and not (message.tokens or message.error):
                raise BadRecordError("an answer without token counts")
            if session not in sessions:
                sessions[session] = _Session(store, layout, str(session), found)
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
