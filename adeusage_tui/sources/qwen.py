"""Qwen Code: its chat files hold one telemetry event per call, its sub-agents' included."""

import re
from pathlib import Path

import msgspec
from msgspec import Raw, Struct, field

from adeusage_tui.core.places import Places
from adeusage_tui.core.rows import Call
from adeusage_tui.sources.kit.failures import failure
from adeusage_tui.sources.kit.records import (
    NOTHING,
    Milliseconds,
    Typed,
    decode,
    decode_file,
    refuse_unknown_usage,
    skipping,
)
from adeusage_tui.sources.kit.source import Count, Found, LineFormat, Source, WholeFormat, named_by
from adeusage_tui.sources.kit.thread import Thread, has_usage, restored
from adeusage_tui.sources.kit.times import Stamp, epoch_ms, epoch_ms_or_zero

_CHAT_PATH = re.compile(r"[\\/]chats[\\/](?:archive[\\/])?[^\\/]+\.jsonl$")
_AGENT_PATH = re.compile(r"[\\/]subagents[\\/][^\\/]+[\\/][^\\/]+\.meta\.json$")


class _Origin(Struct, rename="camel"):
    session_id: str = ""


class _Line(Struct, rename="camel"):
    uuid: str = ""
    session_id: str = ""
    timestamp: Stamp = None
    subtype: str | None = None
    cwd: str | None = None
    git_branch: str | None = None
    forked_from: _Origin | None = None
    system_payload: Raw = NOTHING


class _Title(Struct, rename="camel"):
    custom_title: str = ""
    title_source: str = "manual"


class _Telemetry(Struct, rename="camel"):
    ui_event: Raw = NOTHING


class _EventName(Struct):
    name: object = field(default=None, name="event.name")


class _Event(Struct):
    model: str | None = None
    duration_ms: Milliseconds | None = None
    subagent_id: str | None = None
    subagent_name: str | None = None
    subagent_task_name: str | None = None
    status_code: object = None
    error_type: object = None
    error_message: object = None


class _Counts(Struct):
    input_token_count: Count
    output_token_count: Count
    cached_content_token_count: Count | None = None
    thoughts_token_count: Count | None = None
    total_token_count: Count | None = None


class _Agent(Struct, rename="camel"):
    agent_id: str
    parent_session_id: str | None = None
    parent_agent_id: str | None = None
    agent_type: str | None = None
    description: str | None = None
    created_at: Stamp = None


class _Reader:
    def __init__(self, path: Path, saved: bytes | None, found: Found) -> None:
        self._thread = restored(saved, Thread("qwen", path.stem))
        self._found = found

    def feed(self, line: bytes) -> None:
        kind = decode(line, Typed).type
        if kind not in ("user", "system"):
            return
        thread, entry = self._thread, decode(line, _Line)
        thread.session = entry.session_id or thread.session
        if entry.forked_from:
            thread.origin = entry.forked_from.session_id
        elif not thread.started_at:
            thread.started_at = epoch_ms_or_zero(entry.timestamp)
            thread.folder, thread.branch = entry.cwd or "", entry.git_branch or ""
        if kind == "user":
            thread.prompt += entry.subtype is None
        elif entry.subtype == "ui_telemetry":
            self._event(entry, decode(entry.system_payload, _Telemetry).ui_event)
        elif entry.subtype == "chat_compression":
            thread.compacted = True
        elif entry.subtype == "custom_title" and not entry.forked_from:
            title = decode(entry.system_payload, _Title)
            # An "auto" title may be the start of the first prompt.
            if title.title_source == "manual":
                self._found.add_task(thread.titled(title.custom_title, epoch_ms_or_zero(entry.timestamp)))

    def checkpoint(self) -> bytes:
        return msgspec.json.encode(self._thread)

    def _event(self, entry: _Line, raw: Raw) -> None:
        name = decode(raw, _EventName).name
        if name not in ("qwen-code.api_response", "qwen-code.api_error"):
            refuse_unknown_usage(raw, b"input_token_count")
            return
        thread, event, at = self._thread, decode(raw, _Event), epoch_ms(entry.timestamp)
        # The line's id, which a fork keeps: the response's comes from any gateway and need not be unique.
        call = thread.call(entry.uuid or f"{at}:{event.subagent_id}", at, event.model or "", event.duration_ms)
        call.folder, call.branch = entry.cwd or "", entry.git_branch or ""
        if name == "qwen-code.api_error":
            call.calls, call.error = 0, failure(event.status_code, event.error_type, event.error_message)
        elif not _count(call, decode(raw, _Counts)):
            return
        agent, origin = event.subagent_id or "", entry.forked_from.session_id if entry.forked_from else ""
        thread.add(self._found, call, agent=agent, copied_from=origin)
        if agent and not origin:
            role, title = event.subagent_name or "", event.subagent_task_name or ""
            self._found.add_task(thread.child(agent, role=role, title=title, started_at=call.requested_at or at))


def _count(call: Call, counts: _Counts) -> bool:
    prompt, output, thoughts = counts.input_token_count, counts.output_token_count, counts.thoughts_token_count or 0
    # OpenAI-style APIs count thoughts inside the output and Gemini's beside it; only the total tells which.
    total = counts.total_token_count
    apart = total >= prompt + output + thoughts if total else thoughts > output
    call.cache_read = counts.cached_content_token_count or 0
    call.input = prompt - call.cache_read
    call.output = output + thoughts if apart else output
    call.reasoning = min(thoughts, call.output)
    return has_usage(call)


def _read_agent(path: Path, _saved: bytes | None, found: Found) -> None:
    """The only place that says which agent started which."""
    with skipping(found, 1):
        agent = decode_file(path, _Agent)
        thread = Thread("qwen", agent.parent_session_id or path.parent.name)
        task = thread.child(agent.agent_id, parent=agent.parent_agent_id or "", role=agent.agent_type or "")
        task.title, task.started_at = agent.description or "", epoch_ms_or_zero(agent.created_at)
        found.add_task(task)


def _moved_folder(places: Places) -> Path | None:
    return named_by("QWEN_RUNTIME_DIR")(places) or named_by("QWEN_HOME")(places)


_CHAT = LineFormat(_Reader)
_AGENT = WholeFormat(_read_agent)

SOURCE = Source(
    provider="qwen",
    label="Qwen Code",
    version=1,
    default_folder=".qwen",
    moved_folder=_moved_folder,
    transcript_folders=lambda folder, _places: [folder / "projects"],
    format_of=lambda path: _CHAT if _CHAT_PATH.search(path) else _AGENT if _AGENT_PATH.search(path) else None,
    max_depth=3,
    resume_command=("qwen", "--resume"),
    folder_variable="QWEN_HOME",
)
