"""OpenCode: one SQLite store, whose tables differ between 1.x and 2.x. After an upgrade it has both sets."""

import re
import sqlite3
from bisect import bisect_right
from itertools import chain, pairwise
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import Struct, field

from adeusage_tui.core.places import Places
from adeusage_tui.core.rows import Call, task_id
from adeusage_tui.sources.kit.failures import failure
from adeusage_tui.sources.kit.records import decode, skipping
from adeusage_tui.sources.kit.source import BadRecordError, Count, Found, Source, WholeFormat, named_by
from adeusage_tui.sources.kit.stores import Bookmark, open_store, tables_in, write_ahead_log
from adeusage_tui.sources.kit.thread import Thread, has_usage, restored
from adeusage_tui.sources.kit.times import Stamp, epoch_ms, epoch_ms_or_zero

_DEFAULT_FOLDER = ".local/share/opencode"
_moved_folder = named_by("XDG_DATA_HOME", "opencode")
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
    bookmarks: dict[str, Bookmark] = {}


class _Session:
    """What the store says around the calls of one session."""

    def __init__(self, store: sqlite3.Connection, layout: _Layout, session: str, found: Found) -> None:
        row = store.execute(f"select * from {layout.sessions} where id = ?", (session,)).fetchone()
        facts = msgspec.convert(dict(row or {}), _SessionRow)
        self._found = found
        self._thread = thread = Thread("opencode", session, folder=facts.directory or "")
        thread.started_at = epoch_ms_or_zero(facts.time_created)
        outline = f"select time_created, {layout.kind} from {layout.messages} where session_id = ? order by 1"
        kinds = [(epoch_ms_or_zero(at), kind) for at, kind in store.execute(outline, (session,))]
        copies = [at for at, _ in kinds if at < thread.started_at]
        thread.origin = facts.fork_session_id or (_origin(store, layout, copies[-1]) if copies else "")
        self._prompts = [] if facts.parent_id else [at for at, kind in kinds if kind == "user"]
        answers = [entry for entry in kinds if entry[1] in ("assistant", "compaction")]
        self._after_compaction = {at for (_, kind), (at, _) in pairwise(answers) if kind == "compaction"}
        task = thread.task()
        if facts.parent_id:
            # Only a sub-agent's title is kept: a main session's is what a model made of the first prompt.
            named = _ROLE_SUFFIX.search(facts.title or "")
            task.agent, task.parent = session, task_id("opencode", facts.parent_id)
            task.role = facts.agent or (named[1] if named else "")
            task.title, task.title_order = _ROLE_SUFFIX.sub("", facts.title or ""), epoch_ms_or_zero(facts.time_updated)
        found.add_task(task)

    def add(self, message: _Message, created_at: int, *, compaction: bool) -> None:
        thread, tokens = self._thread, message.tokens or _Tokens(0, 0)
        model = message.model_id or (message.model and message.model.id) or ""
        cache = tokens.cache or _Cache()
        # A fork's copy has a new id, so a call goes by its time and counts; without counts, by its start and end.
        name = f"{tokens.input}:{tokens.output}:{cache.read or 0}"
        if name == "0:0:0":
            name = str(epoch_ms_or_zero(message.time.completed))
        thread.prompt, thread.compacted = bisect_right(self._prompts, created_at), created_at in self._after_compaction
        at = epoch_ms_or_zero(message.time.created) or created_at
        call = thread.call(f"{at}:{model}:{name}", at, model)
        call.folder = (message.path and message.path.cwd) or thread.folder
        call.input, call.cache_read, call.cache_write = tokens.input, cache.read or 0, cache.write or 0
        call.reasoning = tokens.reasoning or 0
        call.output = tokens.output + call.reasoning
        call.calls, call.compaction = int(has_usage(call)), compaction
        _describe(call, message)
        if call.calls or (call.error and _is_finished(message)):
            copied = created_at < thread.started_at
            thread.add(self._found, call, copied_from=(thread.origin or thread.session) if copied else "")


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


def _origin(store: sqlite3.Connection, layout: _Layout, copied_at: int) -> str:
    """1.x keeps no link to a fork's origin: it is the session that has the last copied message as its own."""
    row = store.execute(
        f"""select id from {layout.sessions} as s where time_created <= :at and exists
            (select 1 from {layout.messages} where session_id = s.id and time_created = :at) order by id limit 1""",
        {"at": copied_at},
    ).fetchone()
    return str(row[0]) if row else ""


def _read_messages(store: sqlite3.Connection, layout: _Layout, bookmark: Bookmark, found: Found) -> None:
    """New rows, and those that were still being answered: no index finds the rows that changed."""
    select = f"select rowid, session_id, time_created, {layout.kind}, cast(data as blob) from {layout.messages} where"
    again = [store.execute(f"{select} rowid = ?", (row,)) for row in bookmark.unfinished]
    bookmark.unfinished = []
    sessions: dict[str, _Session] = {}
    for row, session, created, kind, data in chain(*again, store.execute(f"{select} rowid > ?", (bookmark.row,))):
        if kind not in ("assistant", "compaction"):
            continue
        with skipping(found, row):
            message = decode(data or b"", _Message)
            if not _is_finished(message):
                bookmark.unfinished.append(row)
            elif message.finish and not (message.tokens or message.error):
                raise BadRecordError("an answer without token counts")
            if session not in sessions:
                sessions[session] = _Session(store, layout, str(session), found)
            sessions[session].add(message, epoch_ms(created), compaction=kind == "compaction")


def _read(path: Path, saved: bytes | None, found: Found) -> bytes:
    state = restored(saved, _State())
    with open_store(path, [table for layout in _LAYOUTS for table in (layout.sessions, layout.messages)]) as store:
        tables = tables_in(store)
        layouts = [layout for layout in _LAYOUTS if {layout.sessions, layout.messages} <= tables]
        for layout in layouts:
            bookmark = state.bookmarks.setdefault(layout.messages, Bookmark())
            with bookmark.reading(store, layout.messages, "id", found):
                _read_messages(store, layout, bookmark, found)
        if tables and not layouts and path.name.startswith("opencode"):
            found.skipped.append((1, "the store has no known table of messages"))
    return msgspec.json.encode(state)


def _transcript_folders(folder: Path, places: Places) -> list[Path]:
    named = places.env.get("OPENCODE_DB")
    if named and folder.resolve() == (_moved_folder(places) or places.home / _DEFAULT_FOLDER).resolve():
        return [folder, folder / named]
    return [folder]


_STORE = WholeFormat(_read, write_ahead_log)

SOURCE = Source(
    provider="opencode",
    label="OpenCode",
    version=1,
    default_folder=_DEFAULT_FOLDER,
    moved_folder=_moved_folder,
    transcript_folders=_transcript_folders,
    format_of=lambda path: _STORE if path.endswith((".db", ".sqlite", ".sqlite3")) else None,
    max_depth=0,
    resume_command=("opencode", "--session"),
)
