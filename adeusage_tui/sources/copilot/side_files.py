"""A Copilot session's name, and its OpenTelemetry export."""

import re
from functools import cache
from pathlib import Path

from msgspec import Raw, Struct, field

from adeusage_tui.sources.copilot import STORE
from adeusage_tui.sources.copilot.calls import Tokens
from adeusage_tui.sources.copilot.stand_ins import span_name
from adeusage_tui.sources.copilot.store import first_row_time
from adeusage_tui.sources.kit.found import Found
from adeusage_tui.sources.kit.records import NOTHING, Typed, decode, skipping
from adeusage_tui.sources.kit.state import TaskState
from adeusage_tui.sources.kit.times import Timestamp, epoch_ms, epoch_ms_or_zero
from adeusage_tui.sources.kit.tokens import has_usage

_SpanTime = tuple[int, int] | Timestamp  # seconds and nanoseconds


class _Span(Struct, rename="camel"):
    trace_id: str = ""
    span_id: str = ""
    start_time: _SpanTime = None
    end_time: _SpanTime = None
    attributes: Raw = NOTHING


class _Operation(Struct):
    name: object = field(default=None, name="gen_ai.operation.name")


class _Chat(Struct):
    session: str | None = field(default=None, name="gen_ai.conversation.id")
    asked: str | None = field(default=None, name="gen_ai.request.model")
    answered: str | None = field(default=None, name="gen_ai.response.model")
    finish: list[str] | None = field(default=None, name="gen_ai.response.finish_reasons")
    input: float = field(default=0, name="gen_ai.usage.input_tokens")
    output: float = field(default=0, name="gen_ai.usage.output_tokens")
    cache_read: float = field(default=0, name="gen_ai.usage.cache_read.input_tokens")
    cache_write: float = field(default=0, name="gen_ai.usage.cache_creation.input_tokens")
    reasoning: float = field(default=0, name="gen_ai.usage.reasoning.output_tokens")
    # As they were named before 1.0.64.
    old_cache_read: float = field(default=0, name="gen_ai.usage.cache_read_input_tokens")
    old_cache_write: float = field(default=0, name="gen_ai.usage.cache_creation_input_tokens")
    old_reasoning: float = field(default=0, name="gen_ai.usage.reasoning_output_tokens")

    def tokens(self) -> Tokens:
        cached = self.cache_read or self.old_cache_read, self.cache_write or self.old_cache_write
        return Tokens.of(self.input, self.output, *cached, self.reasoning or self.old_reasoning)


class SpansReader:
    """Reads OpenTelemetry spans. They repeat other records, so they count only for sessions that left none."""

    def __init__(self, path: Path, _saved: bytes | None, found: Found) -> None:
        self._folder = path.parents[1]
        self._found = found
        self._is_recorded = cache(self._look_for)

    def feed(self, line: bytes) -> None:
        if decode(line, Typed).type != "span":
            return
        span = decode(line, _Span)
        # An agent's span sums the chats beneath it.
        if decode(span.attributes, _Operation).name != "chat":
            return
        chat = decode(span.attributes, _Chat)
        if not chat.session or self._is_recorded(chat.session):
            return
        state, at = TaskState("copilot", chat.session), _epoch_ms(span.end_time)
        model, duration = chat.answered or chat.asked or "", max(at - _epoch_ms(span.start_time), 0)
        call = state.call(span_name(span.trace_id, span.span_id), at, model, duration)
        chat.tokens().fill(call)
        call.truncated = "length" in (chat.finish or ())
        if has_usage(call):
            state.add(self._found, call)

    def checkpoint(self) -> bytes:
        return b""

    def _look_for(self, session: str) -> bool:
        events = self._folder / "session-state" / Path(session).name / "events.jsonl"
        return events.is_file() or first_row_time(self._folder / STORE, session) is not None


def _epoch_ms(time: _SpanTime) -> int:
    return time[0] * 1000 + time[1] // 10**6 if isinstance(time, tuple) else epoch_ms(time)


_FIELD = re.compile(r"^(\w+): +(.*?)\s*$", re.MULTILINE)


def read_name(path: Path, _saved: bytes | None, found: Found) -> None:
    """Reads a session's name if the user gave it. Any other is its first prompt."""
    fields = dict(_FIELD.findall(path.read_text(encoding="utf-8-sig", errors="replace")))
    name = fields.get("name", "")
    if fields.get("user_named") != "true" or name.startswith(("|", ">")):
        return
    with skipping(found, 1):
        if name.startswith('"'):
            name = decode(name.encode(), str)
        elif name.startswith("'"):
            name = name[1:-1].replace("''", "'")
        found.add_task(TaskState("copilot", path.parent.name).titled(name, epoch_ms_or_zero(fields.get("updated_at"))))
