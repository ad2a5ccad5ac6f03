"""Copilot's OpenTelemetry export. It repeats other records, so it counts only for sessions that left none."""

from functools import cache
from pathlib import Path

from msgspec import Raw, Struct, field

from adeusage_tui.sources.copilot.counts import Tokens
from adeusage_tui.sources.copilot.store import STORE, first_row_time
from adeusage_tui.sources.kit.records import NOTHING, Typed, decode
from adeusage_tui.sources.kit.source import Count, Found
from adeusage_tui.sources.kit.thread import Thread, has_usage
from adeusage_tui.sources.kit.times import Stamp, epoch_ms

_SpanTime = tuple[int, int] | Stamp  # seconds and nanoseconds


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
    input: Count = field(default=0, name="gen_ai.usage.input_tokens")
    output: Count = field(default=0, name="gen_ai.usage.output_tokens")
    cache_read: Count = field(default=0, name="gen_ai.usage.cache_read.input_tokens")
    cache_write: Count = field(default=0, name="gen_ai.usage.cache_creation.input_tokens")
    reasoning: Count = field(default=0, name="gen_ai.usage.reasoning.output_tokens")
    # As they were named before 1.0.64.
    old_cache_read: Count = field(default=0, name="gen_ai.usage.cache_read_input_tokens")
    old_cache_write: Count = field(default=0, name="gen_ai.usage.cache_creation_input_tokens")
    old_reasoning: Count = field(default=0, name="gen_ai.usage.reasoning_output_tokens")

    def tokens(self) -> Tokens:
        cached = self.cache_read or self.old_cache_read, self.cache_write or self.old_cache_write
        return Tokens(self.input, self.output, *cached, self.reasoning or self.old_reasoning)


class SpansReader:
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
        thread, at = Thread("copilot", chat.session), _epoch_ms(span.end_time)
        model, duration = chat.answered or chat.asked or "", max(at - _epoch_ms(span.start_time), 0)
        call = thread.call(f"{span.trace_id}:{span.span_id}", at, model, duration)
        chat.tokens().fill(call)
        call.truncated = "length" in (chat.finish or ())
        if has_usage(call):
            thread.add(self._found, call)

    def checkpoint(self) -> bytes:
        return b""

    def _look_for(self, session: str) -> bool:
        events = self._folder / "session-state" / Path(session).name / "events.jsonl"
        return events.is_file() or first_row_time(self._folder / STORE, session) is not None


def _epoch_ms(time: _SpanTime) -> int:
    return time[0] * 1000 + time[1] // 10**6 if isinstance(time, tuple) else epoch_ms(time)
