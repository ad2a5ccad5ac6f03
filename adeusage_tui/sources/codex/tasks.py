"""Threads as tasks: their parents, what they were forked from, and their names."""

import re
from pathlib import Path

from msgspec import Struct
from msgspec.json import Decoder, encode

from adeusage_tui.core.rows import Task, task_id
from adeusage_tui.sources.codex.records import SessionMeta
from adeusage_tui.sources.kit.found import Found
from adeusage_tui.sources.kit.records import decode_line, version_numbers
from adeusage_tui.sources.kit.state import restored
from adeusage_tui.sources.kit.times import Timestamp, epoch_ms_or_zero

_FIRST_WITH_RECORDS = (0, 153)
_FIRST_NAMING_FORKS = (0, 120)  # the oldest that is known to
_is_uuid7 = re.compile(r"[0-9a-f]{8}-[0-9a-f]{4}-7[0-9a-f]{3}-").match


def thread_task_id(thread: str) -> str:
    return task_id("codex", thread)


def bare_task(thread: str, session: str | None = None) -> Task:
    """A thread's task, with no more than its ids."""
    session = session or thread
    return Task(thread_task_id(thread), session, "" if session == thread else thread)


def describe(meta: SessionMeta) -> Task:
    """A thread's task, with its parent, its role and what it was forked from."""
    subagent = meta.source.get("subagent") if isinstance(meta.source, dict) else None
    spawn = subagent.get("thread_spawn") if isinstance(subagent, dict) else None
    parent = meta.parent_thread_id or _text(spawn, "parent_thread_id")
    session = meta.session_id if meta.session_id != meta.id else None
    task = bare_task(meta.id, session or parent)
    if task.agent:
        task.parent = thread_task_id(parent or task.session)
    if meta.forked_from_id and meta.forked_from_id != meta.id:
        task.forked_from = thread_task_id(meta.forked_from_id)
    if spawn:
        task.role = _text(spawn, "agent_role") or "default"
        task.title = _text(spawn, "agent_path").rpartition("/")[2] or _text(spawn, "agent_nickname")
    else:
        task.role = subagent if isinstance(subagent, str) else _text(subagent, "other")
    return task


def writes_records(meta: SessionMeta) -> bool:
    return version_numbers(meta.cli_version) >= _FIRST_WITH_RECORDS


def may_have_lost_its_link(meta: SessionMeta) -> bool:
    """Whether `migrate-rollouts` may have removed a second `session_meta`, which alone names an old fork's original."""
    return (
        meta.history_mode == "paginated"
        and not meta.forked_from_id
        and version_numbers(meta.cli_version) < _FIRST_NAMING_FORKS
    )


def is_inherited(turn: str, thread: str) -> bool | None:
    """Whether a turn was made before the thread that holds it, where both have ids that sort by creation."""
    return turn[:13] < thread[:13] if _is_uuid7(turn) and _is_uuid7(thread) else None


def _text(fields: object, name: str) -> str:
    value = fields.get(name) if isinstance(fields, dict) else None
    return value if isinstance(value, str) else ""


class _IndexLine(Struct, gc=False):
    id: str | None = None
    thread_name: str | None = None
    updated_at: Timestamp = None


_INDEX_LINE = Decoder(_IndexLine)


class IndexReader:
    """Reads `session_index.jsonl`, where the last line for a thread names it."""

    def __init__(self, _path: Path, state: bytes | None, found: Found) -> None:
        self._order = restored(state, 0)
        self._found = found

    def feed(self, raw: bytes) -> None:
        line = decode_line(_INDEX_LINE, raw)
        if line.id and line.thread_name:
            # By time where it can be, so that a rename still wins after the file was shortened.
            self._order = max(self._order + 1, epoch_ms_or_zero(line.updated_at))
            self._found.add_task(Task(thread_task_id(line.id), title=line.thread_name, title_order=self._order))

    def checkpoint(self) -> bytes:
        return encode(self._order)
