"""A plan's windows: what they are called, and which of them hold now."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from adeusage_tui.core.clock import DAY_MS, HOUR_MS, MINUTE_MS, WEEK_MS
from adeusage_tui.core.pace import Standing, pace_percent, standing_of, used_percent
from adeusage_tui.core.readings import BLOCKED, EXTRA_CAP, SPEND_CAP, Reading
from adeusage_tui.core.rivals import CLOCK_SLACK_MS, standing_readings
from adeusage_tui.core.safe_text import printable

WindowKind = Literal["session", "weekly", "monthly", "other"]
Level = Literal["ok", "amber", "red"]
Stops = Literal["all", "model", "nothing"]

STALE_MS = 30 * MINUTE_MS
LEVEL_SIGNS: dict[Level, str] = {"ok": "", "amber": "!", "red": "!!"}
_NAMES = {SPEND_CAP: "Spend cap", EXTRA_CAP: "Extra usage", BLOCKED: "Blocked", "opus": "Opus", "sonnet": "Sonnet"}


class Window(NamedTuple):
    """One limit of a plan, as its latest reading shows it."""

    id: str  # "5h", "7d", "month"; with a scope, "sonnet:7d"; a second limit under one id, "5h#2"
    kind: WindowKind
    label: str  # "5 hours", "Week · Sonnet"
    short: str  # "5h", "Sonnet wk"
    scope: str
    used: float
    resets_at: int | None
    duration_ms: int | None
    checked_at: int
    source: str
    pace: int | None  # percent
    stale: bool
    stops: Stops = "all"  # the work that cannot go on once it is full

    @property
    def percent(self) -> int:
        return used_percent(self.used)

    @property
    def standing(self) -> Standing | None:
        return None if self.pace is None else standing_of(self.used, self.pace)

    @property
    def level(self) -> Level:
        return level_of(self.used)

    @property
    def ends_at(self) -> int:
        """When the reading stops holding. Without a reset time, that is a window's length after it was taken."""
        return self.resets_at or self.checked_at + (self.duration_ms or WEEK_MS)


def level_of(used: float) -> Level:
    percent = used_percent(used)
    return "red" if percent >= 90 else "amber" if percent >= 70 else "ok"


def percent_text(percent: int, stale: bool) -> str:
    """A gauge's percentage with its signs: `62%`, `93%!!`, or `~40%` when the reading is stale."""
    return f"{'~' * stale}{percent}%{LEVEL_SIGNS[level_of(percent / 100)]}"


def window_id(scope: str, duration_ms: int | None) -> str:
    length = _length_of(duration_ms).id
    return f"{scope}:{length}" if scope else length


def merged_windows(readings: Iterable[Reading], now: int) -> tuple[list[Window], list[Window]]:
    """The windows that hold now and those that have ended, the plan's own before scoped ones, short before long."""
    by_id: dict[str, list[Reading]] = {}
    for reading in filter(_is_limit, readings):
        by_id.setdefault(window_id(reading.scope, reading.duration_ms), []).append(reading)
    probed_at = max((r.at for own in by_id.values() for r in own if r.source == "probe" and r.at <= now), default=0)
    windows = [
        _window_of(key, reading, now, rank)
        for key, own in by_id.items()
        for rank, reading in enumerate(standing_readings(own, now, probed_at), 1)
    ]
    windows.sort(key=window_order)
    # Claude Code never says that a window has left the plan, so one is dropped after a week without a reading.
    heard_at = max((window.checked_at for window in windows), default=0)
    current = [window for window in windows if window.ends_at > now]
    ended = [w for w in windows if heard_at - WEEK_MS <= w.ends_at <= now and w.scope != BLOCKED]
    return current, ended


def window_order(window: Window) -> tuple[object, ...]:
    return window.stops != "all", window.scope, window.duration_ms or 366 * DAY_MS, window.id


def tightest(windows: Iterable[Window]) -> Window | None:
    """The fullest window that can stop work; of equally full ones, the one that lasts longest."""
    return max(windows, key=lambda window: (window.stops != "nothing", window.percent, window.ends_at), default=None)


def _is_limit(reading: Reading) -> bool:
    """Whether a reading is of a real limit. A scope with neither a length nor a name stands for one-time credit."""
    return bool(not reading.scope or reading.duration_ms or reading.name or reading.scope in _NAMES)


def _window_of(key: str, reading: Reading, now: int, rank: int) -> Window:
    length, scope = _length_of(reading.duration_ms), reading.scope
    label, short = length.label, length.short
    if scope:
        name = printable(reading.name or _NAMES.get(scope) or scope.replace("_", " ").capitalize())
        label, short = (f"{label} · {name}", f"{name} {short}") if reading.duration_ms else (name, name)
    if rank > 1:
        key, label, short = f"{key}#{rank}", f"{label} ({rank})", f"{short} ({rank})"
    return Window(
        id=key,
        kind=length.kind,
        label=label,
        short=short,
        scope=scope,
        used=reading.used,
        resets_at=reading.resets_at,
        duration_ms=reading.duration_ms,
        checked_at=reading.at,
        source=reading.source,
        pace=pace_percent(now, reading.resets_at, reading.duration_ms),
        stale=not -CLOCK_SLACK_MS <= now - reading.at <= STALE_MS,
        stops=_stops(reading),
    )


def _stops(reading: Reading) -> Stops:
    """The work that stops when a window is full.

    A limit that has no name and an unknown key is shown, but stops none.
    """
    if reading.scope in ("", SPEND_CAP, BLOCKED):
        return "all"
    return "model" if reading.scope != EXTRA_CAP and (reading.name or reading.scope in _NAMES) else "nothing"


class _Length(NamedTuple):
    id: str
    kind: WindowKind
    label: str
    short: str


def _length_of(duration_ms: int | None) -> _Length:
    if not duration_ms:
        return _Length("limit", "other", "Limit", "limit")
    minutes = max(round(duration_ms / MINUTE_MS), 1)
    hours = round(minutes / 60)
    if not hours or abs(minutes - 60 * hours) > 1:  # servers have reported 299 and 10,079 minutes
        kind: WindowKind = "session" if duration_ms < DAY_MS else "other"
        return _Length(f"{minutes}m", kind, f"{minutes} min", f"{minutes}m")
    if 28 * DAY_MS - HOUR_MS <= duration_ms <= 31 * DAY_MS + HOUR_MS:
        return _Length("month", "monthly", "Month", "mo")
    days, rest = divmod(hours, 24)
    if rest:
        label = "Hour" if hours == 1 else f"{hours} hours"
        return _Length(f"{hours}h", "other" if days else "session", label, f"{hours}h")
    if days == 7:
        return _Length("7d", "weekly", "Week", "wk")
    return _Length(f"{days}d", "other", "Day" if days == 1 else f"{days} days", f"{days}d")
