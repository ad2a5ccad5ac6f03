"""The files beside a transcript: a sub-agent's description, a session's name, and the calls that it leaves out."""

from codecs import BOM_UTF8
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from msgspec import DecodeError, Struct, field
from msgspec.json import Decoder, encode

from adeusage_tui.core.rows import Call, key_of
from adeusage_tui.sources.claude import TITLE_FILE
from adeusage_tui.sources.claude.calls import raise_counts, side_calls
from adeusage_tui.sources.claude.records import Line, TokenCounts
from adeusage_tui.sources.claude.tasks import Owner, branch_of, session_of
from adeusage_tui.sources.kit.found import Found
from adeusage_tui.sources.kit.records import decode_line
from adeusage_tui.sources.kit.state import restored
from adeusage_tui.sources.kit.times import Timestamp, epoch_ms, epoch_ms_or_zero

T = TypeVar("T")

_MAYBE_TYPED = ("user", "carried")
_MOST_BYTES = 1 << 20


class _Meta(Struct, rename="camel"):
    agent_type: str | None = None
    description: str | None = None
    parent_agent_id: str | None = None


class _Title(Struct, rename="camel"):
    custom_title: str = ""
    by: str | None = None
    at: Timestamp = None


_META = Decoder(_Meta)
_TITLE = Decoder(_Title)


def read_meta(path: Path, _state: bytes | None, found: Found) -> None:
    """Reads a sub-agent's role, title and parent."""
    meta, owner = _load(_META, path), Owner.of_file(path)
    if not owner.session:
        return
    task = owner.task()
    task.role, task.title = meta.agent_type or "", meta.description or ""
    if meta.parent_agent_id:
        task.parent = Owner(owner.session, meta.parent_agent_id).id
    found.add_task(task)


def read_title(path: Path, _state: bytes | None, found: Found) -> None:
    """Reads a session's name, if the user chose it: `/branch` cuts one from a prompt, and `/clear` carries any on.

    A transcript's `custom-title` lines do not say who chose the title, and count only in Claude Desktop.
    """
    title = _load(_TITLE, path)
    if title.by not in _MAYBE_TYPED:
        return
    namesakes = _namesakes(title.custom_title, path.parent.parent)
    if any(other.by == "user" for other in namesakes.values()):
        for session_folder, other in namesakes.items():
            task = Owner.of_file(session_folder).task()
            task.title, task.title_order = other.custom_title, epoch_ms_or_zero(other.at)
            found.add_task(task)


def _namesakes(name: str, project: Path) -> dict[Path, _Title]:
    """The project's sessions that were given this name or had it carried to them, whichever file is read first."""
    titles = {}
    for path in project.glob(f"*/{TITLE_FILE}"):
        with suppress(OSError, DecodeError):
            if path.is_file() and (title := _load(_TITLE, path)).by in _MAYBE_TYPED and title.custom_title == name:
                titles[path.parent] = title
    return titles


def _load(decoder: Decoder[T], path: Path) -> T:
    with path.open("rb") as file:
        return decode_line(decoder, file.read(_MOST_BYTES).removeprefix(BOM_UTF8) or b"{}")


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
    usage: TokenCounts | None = None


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


class ModelCallsReader:
    """Reads `calls.jsonl.record`, which holds the calls that are in no transcript, such as compactions."""

    def __init__(self, path: Path, state: bytes | None, found: Found) -> None:
        self._file = Owner.of_file(path)
        self._unanswered = restored(state, {}, dict[str, _Request])  # by the uuid of each one's latest line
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
        owner = Owner(session_of(line, self._file), request.agent)
        key = key_of(f"claude:{came.request_id or line.uuid or line.timestamp}")
        call = Call(key, epoch_ms(line.timestamp), owner.id, request.model, line.cwd or "", branch_of(line))
        call.prompt_key, call.compaction = request.prompt_key, compaction
        if 0 < request.at <= call.at:
            call.requested_at, call.duration_ms = request.at, call.at - request.at
        raise_counts(call, came.usage, came.stop_reason)
        for each in (call, *side_calls(call, came.usage.iterations or [])):
            self._found.add_call(each)
        self._found.add_task(owner.task())
