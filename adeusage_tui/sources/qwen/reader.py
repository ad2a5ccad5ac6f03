"""Qwen Code: its chat files hold one telemetry event per call, its sub-agents' included."""

from pathlib import Path

from msgspec import Raw, Struct, field

from adeusage_tui.core.rows import Call
from adeusage_tui.sources.kit.errors import failure
from adeusage_tui.sources.kit.found import Found
from adeusage_tui.sources.kit.records import (
    NOTHING,
    Milliseconds,
    Typed,
    decode,
    decode_file,
    refuse_unknown_usage,
    skipping,
)
from adeusage_tui.sources.kit.state import StatefulReader, TaskState
from adeusage_tui.sources.kit.times import Timestamp, epoch_ms, epoch_ms_or_zero
from adeusage_tui.sources.kit.tokens import Counting, Reported, has_usage


class _ForkedFrom(Struct, rename="camel"):
    session_id: str = ""


class _Line(Struct, rename="camel"):
    uuid: str = ""
    session_id: str = ""
    timestamp: Timestamp = None
    subtype: str | None = None
    cwd: str | None = None
    git_branch: str | None = None
    forked_from: _ForkedFrom | None = None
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
    input_token_count: Reported
    output_token_count: Reported
    cached_content_token_count: Reported | None = None
    thoughts_token_count: Reported | None = None
    total_token_count: Reported | None = None


class _Agent(Struct, rename="camel"):
    agent_id: str
    parent_session_id: str | None = None
    parent_agent_id: str | None = None
    agent_type: str | None = None
    description: str | None = None
    created_at: Timestamp = None


class Reader(StatefulReader[TaskState]):
    def __init__(self, path: Path, saved: bytes | None, found: Found) -> None:
        super().__init__(saved, TaskState("qwen", path.stem), found)

    def feed(self, line: bytes) -> None:
        kind = decode(line, Typed).type
        if kind not in ("user", "system"):
            refuse_unknown_usage(line, b"input_token_count")
            return
        state, entry = self._state, decode(line, _Line)
        state.session = entry.session_id or state.session
        if entry.forked_from:
            state.forked_from = entry.forked_from.session_id
        elif not state.started_at:
            state.started_at = epoch_ms_or_zero(entry.timestamp)
            state.folder, state.branch = entry.cwd or "", entry.git_branch or ""
        if kind == "user":
            state.prompt += entry.subtype is None
        elif entry.subtype == "ui_telemetry":
            self._event(entry)
        elif entry.subtype == "chat_compression":
            state.compacted = True
        elif entry.subtype == "custom_title" and not entry.forked_from:
            title = decode(entry.system_payload, _Title)
            # An "auto" title may be the start of the first prompt.
            if title.title_source == "manual":
                self._found.add_task(state.titled(title.custom_title, epoch_ms_or_zero(entry.timestamp)))
        else:
            refuse_unknown_usage(line, b"input_token_count")

    def _event(self, entry: _Line) -> None:
        raw = decode(entry.system_payload, _Telemetry).ui_event
        name = decode(raw, _EventName).name
        if name not in ("qwen-code.api_response", "qwen-code.api_error"):
            refuse_unknown_usage(entry.system_payload, b"input_token_count")
            return
        state, event, at = self._state, decode(raw, _Event), epoch_ms(entry.timestamp)
        # The line's id, which a fork keeps: the response's comes from any gateway and need not be unique.
        call = state.call(entry.uuid or f"{at}:{event.subagent_id}", at, event.model or "", event.duration_ms)
        call.folder, call.branch = entry.cwd or "", entry.git_branch or ""
        if name == "qwen-code.api_error":
            call.calls, call.error = 0, failure(event.status_code, event.error_type, event.error_message)
        elif not _count(call, decode(raw, _Counts)):
            return
        agent, copied_from = event.subagent_id or "", entry.forked_from.session_id if entry.forked_from else ""
        state.add(self._found, call, agent=agent, copied_from=copied_from)
        if agent and not copied_from:
            role, title = event.subagent_name or "", event.subagent_task_name or ""
            self._found.add_task(state.child(agent, role=role, title=title, started_at=call.requested_at or at))


def _count(call: Call, counts: _Counts) -> bool:
    """Gives a call its counts, and returns whether it has any."""
    prompt, output, thoughts = counts.input_token_count, counts.output_token_count, counts.thoughts_token_count or 0
    # OpenAI-style APIs count thoughts inside the output and Gemini's beside it; only the total tells which.
    total = counts.total_token_count
    apart = total >= prompt + output + thoughts if total and total > 0 else thoughts > output
    counting = Counting(cache_in_input=True, reasoning_in_output=not apart, trims_reasoning=True)
    counting.fill(call, prompt, output, cache_read=counts.cached_content_token_count, reasoning=thoughts)
    return has_usage(call)


def read_agent(path: Path, _saved: bytes | None, found: Found) -> None:
    """Reads a sub-agent's own small file, which alone says what agent started it."""
    with skipping(found, 1):
        agent = decode_file(path, _Agent)
        state = TaskState("qwen", agent.parent_session_id or path.parent.name)
        task = state.child(agent.agent_id, parent=agent.parent_agent_id or "", role=agent.agent_type or "")
        task.title, task.started_at = agent.description or "", epoch_ms_or_zero(agent.created_at)
        found.add_task(task)
