"""A plan's windows: what they are called, and which reading speaks for each."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from adeusage_tui.core.clock import DAY_MS, HOUR_MS, MINUTE_MS, WEEK_MS
from adeusage_tui.core.pace import Standing, pace_percent, standing_of, used_percent
from adeusage_tui.core.readings import Reading
from adeusage_tui.core.safe_text import printable

Kind = Literal["session", "weekly", "monthly", "other"]
Level = Literal["ok", "amber", "red"]

SAME_RESET_MS = 5 * MINUTE_MS
STALE_MS = 30 * MINUTE_MS
CLOCK_SLACK_MS = MINUTE_MS  # a reading dated later than this from now was taken before the clock was set back
SIGNS: dict[Level, str] = {"ok": "", "amber": "!", "red": "!!"}


class Window(NamedTuple):
    id: str  # "5h", "7d", "month"; with a scope, "sonnet:7d"
    kind: Kind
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


def figure_of(percent: int, stale: bool) -> str:
    """`62%`, `93%!!`, or `~40%` when stale."""
    return f"{'~' * stale}{percent}%{SIGNS[level_of(percent / 100)]}"


def window_id(scope: str, duration_ms: int | None) -> str:
    length = _length_of(duration_ms).id
    return f"{scope}:{length}" if scope else length


def merged_windows(readings: Iterable[Reading], now: int) -> tuple[list[Window], list[Window]]:
    """The windows that hold now and those that have ended, the plan's own before scoped ones, short before long."""
    by_id: dict[str, list[Reading]] = {}
    for reading in readings:
        by_id.setdefault(window_id(reading.scope, reading.duration_ms), []).append(reading)
    windows = [_window_of(key, _newest(rivals, now), now) for key, rivals in by_id.items()]
    windows.sort(key=lambda window: (window.scope, window.duration_ms or 366 * DAY_MS))
    # A window that later readings pass over is no longer part of the plan. Only a probe is sure to list them all.
    listed_at = max((w.checked_at - (0 if w.source == "probe" else WEEK_MS) for w in windows), default=0)
    current = [window for window in windows if window.ends_at > now]
    return current, [w for w in windows if w.ends_at <= now and max(w.ends_at, w.checked_at) >= listed_at]


def tightest(windows: Iterable[Window]) -> Window | None:
    """The fullest window; of equally full ones, the one that lasts longest."""
    return max(windows, key=lambda window: (window.percent, window.ends_at), default=None)


def _newest(readings: list[Reading], now: int) -> Reading:
    by_time = sorted(readings, key=lambda reading: (reading.at, reading.used))
    last = by_time[-1]
    past = [reading for reading in by_time if reading.at <= now + CLOCK_SLACK_MS]
    if not past or past[-1] is last:
        return last
    # The clock was set back, so dates do not tell. Resets are the server's, and within a window use only rises.
    later_by = (past[-1].resets_at or 0) - (last.resets_at or 0)
    if abs(later_by) > SAME_RESET_MS:
        return past[-1] if later_by > 0 else last
    return past[-1] if past[-1].used >= last.used else last


def _window_of(key: str, reading: Reading, now: int) -> Window:
    length = _length_of(reading.duration_ms)
    label, short = length.label, length.short
    if reading.scope:
        name = printable(reading.name or reading.scope.replace("_", " ").capitalize())
        label, short = (f"{label} · {name}", f"{name} {short}") if reading.duration_ms else (name, name)
    return Window(
        id=key,
        kind=length.kind,
        label=label,
        short=short,
        scope=reading.scope,
        used=reading.used,
        resets_at=reading.resets_at,
        duration_ms=reading.duration_ms,
        checked_at=reading.at,
        source=reading.source,
        pace=pace_percent(now, reading.resets_at, reading.duration_ms),
        stale=not -CLOCK_SLACK_MS <= now - reading.at <= STALE_MS,
    )


class _Length(NamedTuple):
    id: str
    kind: Kind
    label: str
    short: str


def _length_of(duration_ms: int | None) -> _Length:
    if not duration_ms:
        return _Length("limit", "other", "Limit", "limit")
    minutes = max(round(duration_ms / MINUTE_MS), 1)
    hours = round(minutes / 60)
    if not hours or abs(minutes - 60 * hours) > 1:  # servers have reported 299 and 10,079 minutes
        kind: Kind = "session" if duration_ms < DAY_MS else "other"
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
