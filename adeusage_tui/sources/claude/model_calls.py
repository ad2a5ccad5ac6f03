"""Reads `calls.jsonl.record`, which holds the calls that are in no transcript, such as compactions."""

from pathlib import Path

from msgspec import Struct, field
from msgspec.json import Decoder, encode

from adeusage_tui.core.rows import Call, key_of
from adeusage_tui.sources.claude.counts import raise_counts, side_calls
from adeusage_tui.sources.claude.lines import Line, Usage
from adeusage_tui.sources.claude.threads import Thread, branch_of, session_of
from adeusage_tui.sources.kit.records import decode_line
from adeusage_tui.sources.kit.source import Found
from adeusage_tui.sources.kit.times import epoch_ms, epoch_ms_or_zero

_MOST_UNANSWERED = 16


class _Run(Struct, gc=False, rename="camel"):
    agent_id: str | None = None


class _Context(Struct, gc=False):
    runs: list[_Run] = field(default_factory=list)


class _Sent(Struct, gc=False, rename={"context": "from"}):
    model: str | None = None
    context: _Context | None = None

    @property
    def agent(self) -> str:
        """The sub-agent whose conversation was sent, if it was not the main thread's."""
        agents = [run.agent_id for run in self.context.runs if run.agent_id != "model-calls"] if self.context else []
        return (agents and agents[-1]) or ""


class _Came(Struct, gc=False, rename={"request_id": "requestId"}):
    request_id: str | None = None
    stop_reason: str | None = None
    usage: Usage | None = None


class _Attachment(Struct, gc=False):
    source: object = None
    sent: _Sent | None = None
    came: _Came | None = None


class _RecordLine(Line, gc=False, rename="camel"):
    prompt_id: str | None = None
    attachment: _Attachment | None = None


class _Request(Struct, gc=False):
    model: str = ""
    agent: str = ""
    at: int = 0
    prompt_key: int = 0


_LINE = Decoder(_RecordLine, strict=False)
_STATE = Decoder(dict[str, _Request])


class ModelCallsReader:
    def __init__(self, path: Path, state: bytes | None, found: Found) -> None:
        self._file = Thread.of_file(path)
        self._unanswered = _STATE.decode(state) if state else {}  # by the uuid of each one's latest line
        self._found = found

    def feed(self, raw: bytes) -> None:
        line = decode_line(_LINE, raw)
        attachment = line.attachment or _Attachment()
        if sent := attachment.sent:
            request: _Request | None = _Request(sent.model or "", sent.agent, epoch_ms_or_zero(line.timestamp))
        else:
            request = self._unanswered.pop(line.parent_uuid or "", None)
        if attachment.came:
            if request is None:
                request = self._unanswered.popitem()[1] if self._unanswered else _Request()
            self._add_call(line, request, attachment.came, compaction="compact" in str(attachment.source))
        elif request:
            if line.prompt_id:
                request.prompt_key = key_of(line.prompt_id)
            self._unanswered[line.uuid or ""] = request
            if len(self._unanswered) > _MOST_UNANSWERED:
                del self._unanswered[next(iter(self._unanswered))]

    def checkpoint(self) -> bytes:
        return encode(self._unanswered)

    def _add_call(self, line: Line, request: _Request, came: _Came, compaction: bool) -> None:
        if came.usage is None:
            return
        thread = Thread(session_of(line, self._file), request.agent)
        key = key_of(f"claude:{came.request_id or line.uuid or line.timestamp}")
        call = Call(key, epoch_ms(line.timestamp), thread.id, request.model, line.cwd or "", branch_of(line))
        call.prompt_key, call.compaction = request.prompt_key, compaction
        if 0 < request.at <= call.at:
            call.requested_at, call.duration_ms = request.at, call.at - request.at
        raise_counts(call, came.usage, came.stop_reason)
        for each in (call, *side_calls(call, came.usage.iterations or [])):
            self._found.add_call(each)
        self._found.add_task(thread.task())
