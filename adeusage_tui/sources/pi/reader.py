"""Reads a pi session, which has usage on its answers and on a few other lines. Its relatives' readers extend this."""

from pathlib import Path, PureWindowsPath

from msgspec import structs

from adeusage_tui.core.money import UNITS_PER_USD
from adeusage_tui.core.rows import Call, key_of
from adeusage_tui.core.shortfalls import UNRECORDED_CALL
from adeusage_tui.pricing.local import with_route
from adeusage_tui.sources.kit.errors import BadRecordError, failure
from adeusage_tui.sources.kit.found import Found
from adeusage_tui.sources.kit.records import Typed, decode, refuse_unknown_usage
from adeusage_tui.sources.kit.state import StatefulReader, TaskState
from adeusage_tui.sources.kit.times import elapsed_ms, epoch_ms, epoch_ms_or_zero
from adeusage_tui.sources.kit.tokens import Counting, Reported, has_usage
from adeusage_tui.sources.pi.children import parent_file, repeated_results
from adeusage_tui.sources.pi.records import Line, Message, TokenCounts, call_name

_COUNTING = Counting(cache_in_input=False, reasoning_in_output=True, trims_reasoning=True)
_MAX_CHARGE_USD = 10**6


class _State(TaskState):
    model: str = ""
    last: Call | None = None  # the answer that bears the mark if a compaction without counts follows
    copied_from: str = ""  # the session that started a sub-agent, whose file a fork of oh-my-pi copies unchanged


class Reader(StatefulReader[_State]):
    def __init__(self, path: Path, saved: bytes | None, found: Found) -> None:
        super().__init__(saved, _State(found.provider, session_of(path.name)), found)
        self._path = path
        self._has_withdrawn = False

    def feed(self, line: bytes) -> None:
        state = self._state
        match kind := decode(line, Typed).type:
            case "session":
                header = decode(line, Line)
                state.session, state.folder = header.id or state.session, header.cwd or ""
                state.started_at = epoch_ms_or_zero(header.timestamp)
                state.forked_from = session_of(PureWindowsPath(header.parent_session or "").name)
                self._begin(header)
            case "session_info":
                entry = decode(line, Line)
                self._found.add_task(state.titled(entry.name or "", epoch_ms_or_zero(entry.timestamp)))
            case "model_change":
                entry = decode(line, Line)
                state.model = with_route(entry.provider, entry.model_id or "")
            case "message":
                entry = decode(line, Line)
                self._message(entry, entry.message or Message())
            case "usage" | "model_usage" | "compaction" | "branch_summary":
                entry = decode(line, Line)
                # pi writes its summaries with the session's model; an extension may use any.
                usual = "" if entry.from_hook or kind == "usage" else state.model
                model = with_route(entry.provider, entry.model or usual)
                state.compacted = state.compacted or kind == "compaction"
                self._aside(entry, entry.usage, model, compaction=kind == "compaction")
                if kind == "compaction" and not (entry.usage or entry.from_hook) and state.last:
                    self._found.add_call(structs.replace(state.last, shortfall=UNRECORDED_CALL))
            case "custom" | "custom_message":  # an extension's own data
                pass
            case None if b'"recordType"' in line:  # an extension's copy of a sub-agent's session
                pass
            case _ if self._path.parent.name != "subagent-artifacts":  # which holds only copies, in any layout
                refuse_unknown_usage(line, b"cacheRead")

    def _begin(self, header: Line) -> None:
        if parent := parent_file(self._path, header.parent_session):
            self._withdraw_repeats(parent)

    def _message(self, entry: Line, message: Message) -> None:
        if message.role == "user":
            self._state.prompt += message.attribution != "agent"
        elif message.role == "assistant":
            self._answer(entry, message)
        else:
            self._aside(entry, message.usage, with_route(message.provider, message.model or ""))
            if message.usage and not self._has_withdrawn:
                self._has_withdrawn = True
                self._withdraw_repeats(self._path)

    def _withdraw_repeats(self, parent: Path) -> None:
        """Both a parent and its child ask, so that either may be read first."""
        for name in repeated_results(parent):
            self._found.reject(key_of(f"pi:{name}"))

    def _answer(self, entry: Line, message: Message) -> None:
        failed = message.stop_reason == "error"
        if message.usage is None and not failed:
            raise BadRecordError("an answer without token counts")
        self._state.model = with_route(message.provider, message.response_model or message.model or "")
        usage = message.usage or TokenCounts(Reported(0), Reported(0))
        at, sent = epoch_ms(entry.timestamp), epoch_ms_or_zero(message.timestamp)
        stated = message.duration if message.duration_ms is None else message.duration_ms
        duration = elapsed_ms(sent, at) if stated is None else stated
        call = self._call(entry, usage, self._state.model, duration)
        call.truncated = message.stop_reason == "length"
        call.error = failure(message.status, message=message.error_message) if failed else ""
        if call.calls or failed:
            self._add(call)
            self._state.last = call if call.calls else self._state.last

    def _aside(self, entry: Line, usage: TokenCounts | None, model: str, *, compaction: bool = False) -> None:
        if usage and (call := self._call(entry, usage, model)).calls:
            call.compaction = compaction
            self._add(call, aside=True)

    def _call(self, entry: Line, usage: TokenCounts, model: str, duration_ms: float | None = None) -> Call:
        call = self._state.call("", epoch_ms(entry.timestamp), model, duration_ms)
        call.key = self._key(entry, usage)
        _COUNTING.fill(
            call,
            usage.input,
            usage.output,
            cache_read=usage.cache_read,
            cache_write=usage.cache_write,
            cache_write_1h=usage.cttl.ephemeral1h if usage.cttl else usage.cache_write_1h,
            reasoning=usage.reasoning or usage.reasoning_tokens,
        )
        call.calls = int(has_usage(call))
        if (cost := usage.cost) and cost.total_from_provider and cost.total and 0 < cost.total < _MAX_CHARGE_USD:
            call.charge = round(cost.total * UNITS_PER_USD)
        return call

    def _key(self, entry: Line, usage: TokenCounts) -> int:
        """The same in pi and oh-my-pi, so that a file which passes from one reader to the other counts once."""
        return key_of(f"pi:{call_name(entry, usage)}")

    def _add(self, call: Call, *, aside: bool = False) -> None:
        state = self._state
        state.add(self._found, call, copied_from=state.forked_from if call.at < state.started_at else "", aside=aside)


def session_of(file_name: str) -> str:
    """A session's file is `<time>_<id>.jsonl`."""
    return file_name.removesuffix(".gz").removesuffix(".jsonl").split("_", 1)[-1]
