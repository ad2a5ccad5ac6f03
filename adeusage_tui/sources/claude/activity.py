"""What each Claude Code is doing: its `sessions/PID.json`, checked against the process table, and its transcript."""

import re
from collections.abc import Collection
from pathlib import Path

from msgspec import Struct

from adeusage_tui.core.activity import Activity, Fill, Reason
from adeusage_tui.core.processes import Process
from adeusage_tui.sources.kit.endings import find_transcript
from adeusage_tui.sources.kit.looking import Look
from adeusage_tui.sources.kit.records import Milliseconds, decode, decode_neighbour, version_numbers
from adeusage_tui.sources.kit.times import Timestamp, epoch_ms_or_zero

_FIRST_TO_REGISTER = (2, 1, 139)
_KNOWN_TO_NAME_REQUESTS = (2, 1, 358)
_CLOCK_SLACK_MS = 2000
_ASKS: dict[str | None, Reason] = {"permission prompt": "permission", "input needed": "question"}
_LOCAL_COMMAND = re.compile(rb'"content": ?"<(?:command-name|local-command-|bash-input|bash-stdout)')
_MODEL = re.compile(r"claude-(?:opus|sonnet|haiku|fable)-(\d)(?:-(\d))?(?!\d)")
_USUAL_WINDOW, _LARGE_WINDOW = 200_000, 1_000_000


class _Registration(Struct, rename="camel"):
    """A running Claude Code's `sessions/PID.json`. Its `name` is a digest of the prompt, and is not read."""

    pid: int
    session_id: str
    cwd: str | None = None
    started_at: Timestamp = None
    proc_start: str | int | None = None
    pid_domain: str | None = None
    entrypoint: str | None = None
    status: str | None = None
    status_updated_at: Timestamp = None
    waiting_for: str | None = None


_last_read: dict[Path, _Registration] = {}


class _Usage(Struct):
    type: str | None = None
    input_tokens: int | None = None
    cache_read_input_tokens: int | None = None
    cache_creation_input_tokens: int | None = None
    iterations: "list[_Usage] | None" = None

    @property
    def prompt_tokens(self) -> int:
        """The size of the last prompt. A call with several iterations has their sum as its own counts."""
        last = next((one for one in reversed(self.iterations or ()) if one.type == "message"), self)
        return (last.input_tokens or 0) + (last.cache_read_input_tokens or 0) + (last.cache_creation_input_tokens or 0)


class _Message(Struct):
    model: str | None = None
    usage: _Usage | None = None


class _Quota(Struct, rename="camel"):
    resets_at: Timestamp = None


class _Line(Struct, rename="camel"):
    type: str | None = None
    subtype: str | None = None
    timestamp: Timestamp = None
    version: str | None = None
    is_sidechain: bool | None = None
    is_meta: bool | None = None
    is_compact_summary: bool | None = None
    message: _Message | None = None
    requested_model: str | None = None
    is_api_error_message: bool | None = None
    api_error: str | None = None
    quota_limits: _Quota | None = None
    pending_background_agent_count: int | None = None
    start_time: Timestamp = None
    total_duration: Milliseconds | None = None


class _Ending:
    def __init__(self) -> None:
        self.last: _Line | None = None  # of the conversation: a prompt, an answer or a tool's result
        self.written_at = 0
        self.version = ""
        self.fill = Fill()
        self.has_sub_agents_out = False

    @property
    def release(self) -> tuple[int, ...]:
        return version_numbers(self.version)

    @property
    def is_enough(self) -> bool:
        return self.last is not None and self.fill.tokens is not None

    def feed(self, raw: bytes) -> None:
        line = decode(raw, _Line)
        if line.is_sidechain:
            return
        self.written_at = max(self.written_at, epoch_ms_or_zero(line.timestamp))
        self.version = line.version or self.version
        if line.type == "cost-state" and (started_at := epoch_ms_or_zero(line.start_time)):  # written on leaving
            self.written_at = max(self.written_at, started_at + round(line.total_duration or 0))
        elif line.subtype == "turn_duration":
            self.has_sub_agents_out = bool(line.pending_background_agent_count)
        elif line.subtype == "compact_boundary":
            self.fill = self.fill._replace(tokens=0)
        elif line.type == "assistant" or (
            line.type == "user" and not (line.is_meta or line.is_compact_summary or _LOCAL_COMMAND.search(raw, 0, 600))
        ):
            self.last, self.has_sub_agents_out = line, False
            if line.message and line.message.usage and (tokens := line.message.usage.prompt_tokens):
                model = line.message.model or ""
                requested = line.requested_model or (model if self.release >= _KNOWN_TO_NAME_REQUESTS else None)
                self.fill = Fill(tokens, context_window(model, requested, tokens))


def context_window(model: str, requested: str | None, tokens: int) -> int:
    """The window that Claude Code gives a model, which no file records. 0 where we do not know it."""
    if (requested or "").lower().endswith("[1m]"):
        return _LARGE_WINDOW
    if not (named := _MODEL.search(model)):
        return 0
    generation = int(named[1]), int(named[2] or 0)
    if generation[0] == 5 or tokens > _USUAL_WINDOW or (requested and generation in ((4, 7), (4, 8))):
        return _LARGE_WINDOW
    # Without the requested name, only Haiku is sure not to have been given the large window.
    return _USUAL_WINDOW if generation <= (4, 6) and (requested or "haiku" in model) else 0


def read(folder: Path, sessions: Collection[str], look: Look) -> dict[str, Activity]:
    found: dict[str, Activity] = {}
    paths = look.files(folder / "sessions", ".json")
    for gone in [path for path in list(_last_read) if path.parent.parent == folder and path not in paths]:
        _last_read.pop(gone, None)
    knows_all = not look.is_closed(folder / "sessions")
    for path in paths:
        look.stamp(path)
        if not (own := _registration(path)):
            # While its process lives, the file may be any session's.
            knows_all &= not (path.stem.isdecimal() and look.process(int(path.stem)))
        elif activity := _registered(folder, own, sessions, look):
            # After a kill and a resume, or in two windows, two files name one session.
            rival = found.get(own.session_id, activity)
            found[own.session_id] = min(activity, rival, key=lambda one: (one.urgency, -one.since))
    for session in set(sessions) - set(found):
        ending = _ending(folder, session, look)
        if knows_all and ending.release >= _FIRST_TO_REGISTER:
            found[session] = Activity("ended", "exited", ending.written_at, ending.fill)
        elif ending.last:
            found[session] = Activity("unknown", None, ending.written_at, ending.fill)
    return found


def _registration(path: Path) -> _Registration | None:
    """A registration, or what it last said if it is caught while it is written."""
    if own := decode_neighbour(path, _Registration):
        _last_read[path] = own
    return _last_read.get(path)


def _ending(folder: Path, session: str, look: Look) -> _Ending:
    return look.ending(find_transcript(folder, session, [f"projects/*/{session}.jsonl"]), _Ending)


def _registered(folder: Path, own: _Registration, sessions: Collection[str], look: Look) -> Activity | None:
    """The activity of a registered session. None for one that is not worth listing."""
    is_here = _is_here(own.pid_domain or "", look.processes.domain())
    process = look.process(own.pid) if is_here else None
    if process and not _is_the_same(own, process):
        process = None
    if not process and own.session_id not in sessions:
        return None
    ending = _ending(folder, own.session_id, look)
    changed_at = epoch_ms_or_zero(own.status_updated_at)
    last_sign = max(ending.written_at, changed_at)
    if not process:
        gone = Activity("ended", "killed") if is_here else Activity("unknown", "elsewhere")
        return gone._replace(since=last_sign, fill=ending.fill)
    if (own.entrypoint or "").startswith("sdk") and not ending.last:
        return None  # a program that has asked no model, as our own limits probe
    activity = Activity("stopped", "suspended", last_sign) if process.suspended else _doing(own, ending)
    since = activity.since or changed_at or last_sign
    return activity._replace(since=since, fill=ending.fill, folder=own.cwd or "", is_alive=True, window_pid=own.pid)


def _doing(own: _Registration, ending: _Ending) -> Activity:
    """The activity of a session whose process is running."""
    if own.status == "busy":
        return Activity("working", "subagent" if ending.has_sub_agents_out else None)
    if own.status == "waiting" and own.waiting_for != "dialog open":  # that is only a menu
        return Activity("waiting", _ASKS.get(own.waiting_for))
    if own.status not in ("idle", "shell", "waiting"):
        return Activity("unknown")
    if not (last := ending.last):
        return Activity("waiting", "no-prompt-yet", ending.written_at)  # `/clear` leaves the status as it was
    if (at := epoch_ms_or_zero(last.timestamp)) < epoch_ms_or_zero(own.started_at) and not last.is_api_error_message:
        return Activity("waiting", "resumed")
    if not last.is_api_error_message:
        return Activity("waiting", "interrupted" if last.type == "user" else "turn-ended")
    if last.api_error != "usage_limit_reached":
        return Activity("stopped", "error", at)
    return Activity("stopped", "limit", at, resets_at=epoch_ms_or_zero((last.quota_limits or _Quota()).resets_at))


def _is_here(written: str, domain: tuple[str, str, str]) -> bool:
    """Whether a pid is one of this machine and namespace. A machine id of zeros stands for none."""
    parts = zip(written.split(":", 2), domain, strict=False)
    return all(theirs == ours for theirs, ours in parts if ours and theirs.strip("0"))


def _is_the_same(own: _Registration, process: Process) -> bool:
    """Whether a process is the one that registered. The system may since have given its pid to another."""
    if process.start_ticks and str(own.proc_start).isdecimal():
        return process.start_ticks == str(own.proc_start)
    return process.started_at <= epoch_ms_or_zero(own.started_at) + _CLOCK_SLACK_MS
