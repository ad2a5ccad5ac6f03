"""Reads a call log, whose lines docs/call-log.md describes."""

import re
from pathlib import Path

from msgspec import Struct, field

from adeusage_tui.core.rows import Call, key_of
from adeusage_tui.sources.kit.errors import BadRecordError, failure
from adeusage_tui.sources.kit.found import Found
from adeusage_tui.sources.kit.records import Milliseconds, decode
from adeusage_tui.sources.kit.state import StatefulReader, TaskState
from adeusage_tui.sources.kit.times import Timestamp, epoch_ms
from adeusage_tui.sources.kit.tokens import Count, Counting, has_usage

_STATUS_AND_KIND = re.compile(r"(\d{3})?[ :]*(\S*)")
_NO_SESSION = "log"
_REMEMBERED_LINES = 64
_COUNTING = Counting(cache_in_input=False, reasoning_in_output=True, mends=False)  # its writer can be put right

_Name = str | int | None


class _Line(Struct, rename="camel"):
    at: Timestamp = None
    model: str | None = None
    session: _Name = None
    cwd: str | None = None
    input: Count | None = None
    cache_read: Count | None = None
    cache_write: Count | None = None
    cache_write_1h: Count | None = field(default=None, name="cacheWrite1h")
    output: Count | None = None
    reasoning: Count | None = None
    id: _Name = None
    task: _Name = None
    parent_task: _Name = None
    duration_ms: Milliseconds | None = None
    truncated: bool | None = None
    error: str | int | bool | None = None


class _State(Struct):
    recent: dict[int, int] = {}


class Reader(StatefulReader[_State]):
    def __init__(self, _path: Path, saved: bytes | None, found: Found) -> None:
        super().__init__(saved, _State(), found)

    def feed(self, line: bytes) -> None:
        entry = decode(line, _Line)
        counts = (entry.input, entry.cache_read, entry.cache_write, entry.output)
        if counts == (None,) * 4 and not entry.error:
            raise BadRecordError("no token counts and no error")
        at, session = epoch_ms(entry.at), _text(entry.session) or _NO_SESSION
        agent, parent = (_text(name) if _text(name) != session else "" for name in (entry.task, entry.parent_task))
        state = TaskState(self._found.provider, session, folder=entry.cwd or "")
        model = entry.model or ""
        name = _text(entry.id) or self._nth(repr((session, agent, at, model, [count or 0 for count in counts])))
        call = state.call(repr((session, agent, name)), at, model, entry.duration_ms)
        _describe(call, entry)
        if not (call.calls or call.error):
            return
        state.started_at = call.requested_at or at
        state.add(self._found, call, agent=agent)
        if agent:
            parent = "" if parent == agent else parent
            self._found.add_task(state.child(agent, parent=parent, started_at=state.started_at))
            if parent:  # one that only delegates has no line of its own
                self._found.add_task(state.child(parent, started_at=state.started_at))

    def _nth(self, content: str) -> str:
        """A name for a line without an id.

        Equal lines are separate calls, and stay the same calls in a copy of the file.
        """
        recent, key = self._state.recent, key_of(content)
        recent[key] = recent.pop(key, 0) + 1
        if len(recent) > _REMEMBERED_LINES:
            del recent[next(iter(recent))]
        return f"{key}:{recent[key]}"


def _text(name: _Name) -> str:
    return "" if name is None else str(name)


def _describe(call: Call, entry: _Line) -> None:
    _COUNTING.fill(
        call,
        entry.input or 0,
        entry.output or 0,
        cache_read=entry.cache_read,
        cache_write=entry.cache_write,
        cache_write_1h=entry.cache_write_1h,
        reasoning=entry.reasoning,
    )
    call.calls, call.truncated = int(has_usage(call)), bool(entry.truncated)
    if entry.error:
        text = "" if entry.error is True else str(entry.error).strip()
        short = _STATUS_AND_KIND.fullmatch(text)
        call.error = failure(int(short[1] or 0), short[2]) if short else failure(message=text)
