"""Finds a thread's rollout, and reads from its first and last lines how its turn stands."""

import re
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from pathlib import Path

from msgspec import Struct, field

from adeusage_tui.core.activity import Activity, Fill
from adeusage_tui.sources.kit.endings import find_transcript
from adeusage_tui.sources.kit.errors import UNREADABLE
from adeusage_tui.sources.kit.looking import Look
from adeusage_tui.sources.kit.records import decode
from adeusage_tui.sources.kit.times import Timestamp, epoch_ms_or_zero

_RESERVED_TOKENS = 12_000
_LONGEST_HEAD = 2**20
_ALL_FOLDERS = ("sessions/**", "archived_sessions")


class _Tokens(Struct):
    total_tokens: int | None = None


class _Info(Struct):
    last_token_usage: _Tokens | None = None
    model_context_window: int | None = None


class _Window(Struct):
    used_percent: float | None = None
    resets_at: Timestamp = None


class _Limits(Struct):
    primary: _Window | None = None
    secondary: _Window | None = None


class _Payload(Struct):
    type: str | None = None
    name: str | None = None
    call_id: str | None = None
    error: object = None
    info: _Info | None = None
    rate_limits: _Limits | None = None
    model_context_window: int | None = None
    approval_policy: object = None


class _Line(Struct):
    type: str | None = None
    timestamp: Timestamp = None
    payload: _Payload = field(default_factory=_Payload)


class RolloutStart(Struct):
    session_id: str | None = None
    parent_thread_id: str | None = None
    cwd: str | None = None
    originator: str | None = None
    cli_version: str | None = None


class _Head(Struct):
    payload: RolloutStart


class RolloutEnd:
    """The `Ending` of a rollout: its turn, the tool calls that have no output yet, and how full its context is."""

    def __init__(self) -> None:
        self.turn: Activity | None = None  # by the last start or end of a turn
        self.open_calls: dict[str | None, tuple[str | None, int]] = {}  # each one's tool, and when it was called
        self.may_ask = True
        self.written_at = self.resets_at = 0
        self.fill = Fill(reserved=_RESERVED_TOKENS)

    @property
    def is_enough(self) -> bool:
        return self.turn is not None and self.fill.tokens is not None

    def feed(self, raw: bytes) -> None:
        line = decode(raw, _Line)
        payload, kind, at = line.payload, line.payload.type or "", epoch_ms_or_zero(line.timestamp)
        self.written_at = max(self.written_at, at)
        if line.type == "turn_context":
            self.may_ask = payload.approval_policy != "never"
        elif kind in ("function_call", "custom_tool_call"):
            self.open_calls = {**self.open_calls, payload.call_id: (payload.name, at)}
        elif kind.endswith("_call_output"):
            self.open_calls = {key: call for key, call in self.open_calls.items() if key != payload.call_id}
        elif kind == "token_count":
            self._count(payload.info or _Info(), payload.rate_limits)
        elif kind in ("task_started", "task_complete", "turn_aborted"):
            self.turn, self.open_calls = self._turn(kind, payload.error)._replace(since=at), {}
            self.fill = self.fill._replace(window=payload.model_context_window or self.fill.window)

    def _count(self, info: _Info, limits: _Limits | None) -> None:
        if info.last_token_usage:
            window = info.model_context_window or self.fill.window
            self.fill = Fill(info.last_token_usage.total_tokens, window, _RESERVED_TOKENS)
        if limits:
            full = [one for one in (limits.primary, limits.secondary) if one and (one.used_percent or 0) >= 100]
            self.resets_at = max((epoch_ms_or_zero(one.resets_at) for one in full), default=0)

    def _turn(self, event: str, error: object) -> Activity:
        if event == "task_started":
            return Activity("working")
        if event == "turn_aborted" or not error:
            return Activity("waiting", "interrupted" if event == "turn_aborted" else "turn-ended")
        if isinstance(error, dict) and error.get("codex_error_info") == "usage_limit_exceeded":
            return Activity("stopped", "limit", resets_at=self.resets_at)
        return Activity("stopped", "error")


def rollout_of(folder: Path, thread: str, *, exists: bool) -> Path | None:
    """A thread's file. All days are searched only for one that is known to exist: a new thread has none yet."""
    days = _days_of(thread)
    folders = [*(f"sessions/{day}" for day in days), *(_ALL_FOLDERS if exists or not days else ())]
    return find_transcript(folder, thread, (f"{name}/rollout-*{thread}*.jsonl" for name in folders))


def _days_of(thread: str) -> list[str]:
    """The local days on which a thread may have begun, if its id has the time in it."""
    if not re.match(r"0[0-9a-f]{7}-[0-9a-f]{4}-7", thread):
        return []
    made = datetime.fromtimestamp(int(thread[:13].replace("-", ""), 16) / 1000, UTC)
    return [f"{made + timedelta(days=days):%Y/%m/%d}" for days in (0, -1, 1)]


def meta_of(path: Path | None, look: Look) -> RolloutStart:
    try:
        return _first_line(path, stamp.inode) if path and (stamp := look.stamp(path)) else RolloutStart()
    except (OSError, *UNREADABLE):
        return RolloutStart()


@lru_cache(256)
def _first_line(path: Path, _inode: int) -> RolloutStart:
    with path.open("rb") as file:
        return decode(file.readline(_LONGEST_HEAD), _Head).payload
