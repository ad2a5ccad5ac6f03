"""Where a gauge is heading. docs/planning.md gives the error of this method on real people's readings."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from adeusage_tui.core.clock import DAY_MS, HOUR_MS, MINUTE_MS, WEEK_MS

Point = tuple[int, float]  # a time, and the share used by then

MIN_OBSERVED_MS = 10 * MINUTE_MS
PAUSE_MS = 10 * MINUTE_MS  # a short window that stands still for so long is no longer being worked on
_UNDER_WAY = 0.1  # a short window that is first seen this full has been in use since its start
_HABIT_MS = 2 * DAY_MS  # use that is spread over less may be one sitting
_SITTING_MS = 6 * HOUR_MS
_LONGEST_RUN = 0.3  # of a window: real work seldom keeps its rate for longer


class Forecast(NamedTuple):
    rate: float  # share per millisecond
    at_reset: float  # above 1 if it runs out
    full_at: int | None  # None if it lasts


def is_long(duration_ms: int) -> bool:
    """Whether a window is long enough to hold nights, in which nothing is spent."""
    return duration_ms >= 2 * DAY_MS


def lookback_ms(duration_ms: int) -> int:
    """How far back the recent rate is measured: a fifth of a short window, a day for a week, a week for a month."""
    if not is_long(duration_ms):
        return duration_ms // 5
    return WEEK_MS if duration_ms > 2 * WEEK_MS else DAY_MS


def rate_of(rise: float, span_ms: int, duration_ms: int) -> float:
    """The rise per millisecond. A long window's first morning counts as a whole day, since nights are idle."""
    return max(rise, 0) / max(span_ms, DAY_MS if is_long(duration_ms) else MIN_OBSERVED_MS)


def used_at(points: Sequence[Point], at: int) -> float:
    """The share used at a moment, on the straight line between the readings either side."""
    after = bisect_left(points, (at,))
    if after in (0, len(points)):
        return points[min(after, len(points) - 1)][1]
    (start, low), (end, high) = points[after - 1], points[after]
    return low + (high - low) * (at - start) / (end - start)


def project(latest: Point, rate: float, until: int) -> Forecast:
    """The forecast if the gauge rises at this rate until then, and no further."""
    at, used = latest
    at_reset = used + rate * max(until - at, 0)
    return Forecast(rate, at_reset, at + round((1 - used) / rate) if used < 1 < at_reset else None)


def forecast(points: Sequence[Point], resets_at: int, duration_ms: int, now: int) -> Forecast | None:
    """The forecast from one window's readings, oldest first. None while they are too few to show a rate.

    The recent rate is taken to last for as long again as the window has been in use, up to a limit.
    """
    if not points or (observed_ms := points[-1][0] - points[0][0]) < MIN_OBSERVED_MS:
        return None
    at, used = points[-1]
    if not is_long(duration_ms) and used_at(points, now - PAUSE_MS) >= used:
        return Forecast(0, used, None)
    start = resets_at - duration_ms
    known = [(start, 0.0), *points] if start < points[0][0] else points
    since = max(at - lookback_ms(duration_ms), known[0][0])
    rate = rate_of(used - used_at(known, since), at - since, duration_ms)
    if not is_long(duration_ms) and points[0][1] >= _UNDER_WAY:
        observed_ms = at - known[0][0]
    longest_ms = min(round(_LONGEST_RUN * duration_ms), duration_ms if observed_ms >= _HABIT_MS else _SITTING_MS)
    return project((at, used), rate, min(at + min(observed_ms, longest_ms), resets_at))
