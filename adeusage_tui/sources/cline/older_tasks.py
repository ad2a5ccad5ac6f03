"""Reads a task of the older layout: that of Cline 2, its editor extension, Roo Code and early Kilo Code."""

from pathlib import Path

from msgspec import Raw, Struct

from adeusage_tui.core.rows import Call
from adeusage_tui.core.shortfalls import PARTLY_RECORDED, UNRECORDED_CALL
from adeusage_tui.pricing.local import with_route
from adeusage_tui.sources.cline import THROUGH_CLIS
from adeusage_tui.sources.cline.editors import KILO_CODE, ROO_CODE
from adeusage_tui.sources.cline.side_files import SideFiles
from adeusage_tui.sources.kit.errors import BadRecordError, failure
from adeusage_tui.sources.kit.found import Found
from adeusage_tui.sources.kit.records import decode, decode_file, skipping
from adeusage_tui.sources.kit.state import TaskState
from adeusage_tui.sources.kit.times import Timestamp, epoch_ms, epoch_ms_or_zero
from adeusage_tui.sources.kit.tokens import Counting, Reported, has_usage

_ROO_ADDS_CACHE_SINCE_MS = 1_761_868_800_000  # 31 October 2025. Before, its Anthropic routes left the cache out.


class _Model(Struct, rename="camel"):
    model_id: str | None = None
    provider_id: str | None = None


class _Entry(Struct, rename="camel"):
    ts: Timestamp = None
    say: object = None
    ask: object = None
    text: str | None = None
    partial: bool | None = None
    model_info: _Model | None = None


class _Request(Struct, rename="camel"):
    """The JSON in an entry's text. It has no counts until the answer has come."""

    tokens_in: Reported | None = None
    tokens_out: Reported | None = None
    cache_reads: Reported | None = None
    cache_writes: Reported | None = None
    api_protocol: str | None = None  # only Roo Code and its descendants write it
    cancel_reason: str | None = None
    streaming_failed_message: object = None


class _Task:
    def __init__(self, path: Path, found: Found) -> None:
        self._found = found
        self._beside = SideFiles(path)
        self._state = TaskState(found.provider, path.parent.name, folder=self._beside.folder)
        self._is_roo = not {ROO_CODE, KILO_CODE}.isdisjoint(path.parts)
        self._request: _Entry | None = None
        self._last: Call | None = None

    def take(self, entry: _Entry) -> None:
        state = self._state
        if not state.started_at or entry.say == "user_feedback":  # the first entry is the task's own prompt
            state.started_at = state.started_at or epoch_ms_or_zero(entry.ts)
            state.prompt += not self._beside.parent
        if entry.say == "api_req_started":
            self._request = entry
            self._answer(entry)
        elif (entry.ask == "api_req_failed" or entry.say == "error_retry") and self._request:
            self._fail(self._request, entry.text)
        elif entry.say == "subagent_usage":
            self._sub_agents(entry)
        elif entry.say == "condense_context" and not entry.partial and self._last:
            state.compacted, self._last.shortfall = True, UNRECORDED_CALL
        elif entry.say == "deleted_api_reqs" and self._last:  # a sum of calls that may have been read already
            self._last.shortfall = PARTLY_RECORDED

    def finish(self) -> None:
        if self._beside.parent and self._request:
            self._found.add_task(self._state.beneath(self._beside.parent))

    def _answer(self, entry: _Entry) -> None:
        request = decode((entry.text or "{}").encode(), _Request)
        call = self._counted(entry, request)
        has_failed = request.cancel_reason in ("streaming_failed", "retries_exhausted") or (
            request.streaming_failed_message and not request.cancel_reason
        )
        if has_usage(call):
            call.error = failure(message=request.streaming_failed_message) if has_failed else ""
            self._state.add(self._found, call)
            self._last = call
        elif has_failed:
            self._fail(entry, request.streaming_failed_message)

    def _fail(self, entry: _Entry, message: object) -> None:
        """Adds a failed call. It has a name of its own, since a retry that works fills in the same entry."""
        call, _ = self._call(entry, ":failed")
        call.calls, call.error = 0, failure(message=message)
        self._state.add(self._found, call)

    def _sub_agents(self, entry: _Entry) -> None:
        call = self._counted(entry, decode((entry.text or "{}").encode(), _Request))
        call.calls = 0  # their number is not kept
        if has_usage(call):
            self._state.add(self._found, call, agent=f"sub-agents-{call.at}")

    def _call(self, entry: _Entry, suffix: str = "") -> tuple[Call, str]:
        """A call without counts, and its route."""
        at, named = epoch_ms(entry.ts), entry.model_info or _Model()
        model, route = (named.model_id, named.provider_id or "") if named.model_id else self._beside.model_at(at)
        call = self._state.call(f"{self._state.session}:{at}{suffix}", at, with_route(route, model))
        call.requested_at = at
        return call, route

    def _counted(self, entry: _Entry, request: _Request) -> Call:
        call, route = self._call(entry)
        if route in THROUGH_CLIS and (entry.model_info or self._beside.notes_route_by(call.at)):
            self._last, self._state.compacted = None, False
            return call
        sent, output, read, written = request.tokens_in, request.tokens_out, request.cache_reads, request.cache_writes
        if sent is None or output is None:
            if sent or output:
                raise BadRecordError("a request with only some of its token counts")
            return call
        if self._is_roo or request.api_protocol:
            adds_cache = call.at >= _ROO_ADDS_CACHE_SINCE_MS or request.api_protocol == "openai"
        else:
            adds_cache = route == "openai"
        # An input below the cache cannot include it, as when an old release was still in use.
        cache_in_input = adds_cache and sent >= (read or 0) + (written or 0)
        counting = Counting(cache_in_input=cache_in_input, reasoning_in_output=True)
        counting.fill(call, sent, output, cache_read=read, cache_write=written)
        return call


def read_task(path: Path, _saved: bytes | None, found: Found) -> None:
    entries, task = decode_file(path, list[Raw]), _Task(path, found)
    for number, raw in enumerate(entries, 1):
        with skipping(found, number):
            task.take(decode(raw, _Entry))
    task.finish()
