"""Reads a pi session, which has usage on its answers and on a few other lines."""

from pathlib import Path, PureWindowsPath

from msgspec import Struct, field

from adeusage_tui.core.money import UNITS_PER_USD
from adeusage_tui.core.rows import Call
from adeusage_tui.sources.kit.errors import BadRecordError, failure
from adeusage_tui.sources.kit.found import Found
from adeusage_tui.sources.kit.records import Milliseconds, Typed, decode, refuse_unknown_usage
from adeusage_tui.sources.kit.state import StatefulReader, TaskState
from adeusage_tui.sources.kit.times import Stamp, epoch_ms, epoch_ms_or_zero
from adeusage_tui.sources.kit.tokens import Count, Counting, has_usage

_COUNTING = Counting(cache_in_input=False, reasoning_in_output=True, trims_reasoning=True)
_MAX_CHARGE_USD = 10**6


class _Cost(Struct, rename="camel"):
    total: float | None = None
    total_from_provider: bool | None = None


class _TokenCounts(Struct, rename="camel"):
    input: Count
    output: Count
    cache_read: Count | None = None
    cache_write: Count | None = None
    cache_write_1h: Count | None = field(default=None, name="cacheWrite1h")
    reasoning: Count | None = None
    cost: _Cost | None = None


class _Message(Struct, rename="camel"):
    role: str = ""
    model: str | None = None
    response_model: str | None = None
    response_id: str | None = None
    usage: _TokenCounts | None = None
    stop_reason: str | None = None
    error_message: object = None
    timestamp: Stamp = None
    duration_ms: Milliseconds | None = None


class _Line(Struct, rename="camel"):
    timestamp: Stamp = None
    id: str = ""
    cwd: str | None = None
    parent_session: str | None = None
    name: str | None = None
    model: str | None = None
    model_id: str | None = None
    from_hook: bool | None = None
    message: _Message | None = None
    usage: _TokenCounts | None = None


class _State(TaskState):
    model: str = ""


class Reader(StatefulReader[_State]):
    def __init__(self, path: Path, saved: bytes | None, found: Found) -> None:
        super().__init__(saved, _State(found.provider, _session_of(path.name)), found)

    def feed(self, line: bytes) -> None:
        state = self._state
        match kind := decode(line, Typed).type:
            case "session":
                header = decode(line, _Line)
                state.session, state.folder = header.id or state.session, header.cwd or ""
                state.started_at = epoch_ms_or_zero(header.timestamp)
                state.forked_from = _session_of(PureWindowsPath(header.parent_session or "").name)
            case "session_info":
                entry = decode(line, _Line)
                self._found.add_task(state.titled(entry.name or "", epoch_ms_or_zero(entry.timestamp)))
            case "model_change":
                state.model = decode(line, _Line).model_id or ""
            case "message":
                entry = decode(line, _Line)
                self._message(entry, entry.message or _Message())
            case "usage" | "compaction" | "branch_summary":
                entry = decode(line, _Line)
                # pi writes its summaries with the session's model; an extension may use any.
                model = entry.model or ("" if entry.from_hook or kind == "usage" else state.model)
                state.compacted = state.compacted or kind == "compaction"
                self._aside(entry, entry.usage, model, compaction=kind == "compaction")
            case "custom" | "custom_message":  # an extension's own data
                pass
            case _:
                refuse_unknown_usage(line, b"cacheRead")

    def _message(self, entry: _Line, message: _Message) -> None:
        if message.role == "user":
            self._state.prompt += 1
        elif message.role == "assistant":
            self._answer(entry, message)
        else:
            self._aside(entry, message.usage, message.model or "")

    def _answer(self, entry: _Line, message: _Message) -> None:
        failed = message.stop_reason == "error"
        if message.usage is None and not failed:
            raise BadRecordError("an answer without token counts")
        self._state.model = message.response_model or message.model or ""
        usage = message.usage or _TokenCounts(0, 0)
        at, sent = epoch_ms(entry.timestamp), epoch_ms_or_zero(message.timestamp)
        duration = at - sent if message.duration_ms is None and 0 < sent <= at else message.duration_ms
        call = self._call(entry, usage, self._state.model, duration)
        call.truncated = message.stop_reason == "length"
        call.error = failure(message=message.error_message) if failed else ""
        if call.calls or failed:
            self._add(call)

    def _aside(self, entry: _Line, usage: _TokenCounts | None, model: str, *, compaction: bool = False) -> None:
        if usage and (call := self._call(entry, usage, model)).calls:
            call.compaction = compaction
            self._add(call, aside=True)

    def _call(self, entry: _Line, usage: _TokenCounts, model: str, duration_ms: float | None = None) -> Call:
        at = epoch_ms(entry.timestamp)
        # A line's id is short, and is given only when pi upgrades an old file, so it just tells failures apart.
        response = entry.message.response_id if entry.message else None
        name = f"{response or ''}:{usage.input}:{usage.output}" if usage.input or usage.output else entry.id
        call = self._state.call(f"{at}:{name}", at, model, duration_ms)
        _COUNTING.fill(
            call,
            usage.input,
            usage.output,
            cache_read=usage.cache_read,
            cache_write=usage.cache_write,
            cache_write_1h=usage.cache_write_1h,
            reasoning=usage.reasoning,
        )
        call.calls = int(has_usage(call))
        if (cost := usage.cost) and cost.total_from_provider and cost.total and 0 < cost.total < _MAX_CHARGE_USD:
            call.charge = round(cost.total * UNITS_PER_USD)
        return call

    def _add(self, call: Call, *, aside: bool = False) -> None:
        state = self._state
        state.add(self._found, call, copied_from=state.forked_from if call.at < state.started_at else "", aside=aside)


def _session_of(file_name: str) -> str:
    """A session's file is `<time>_<id>.jsonl`."""
    return file_name.removesuffix(".jsonl").split("_", 1)[-1]
