"""Where a gauge is heading, if it keeps rising as it lately has."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from adeusage_tui.core.clock import DAY_MS, MINUTE_MS, WEEK_MS

Point = tuple[int, float]  # a time, and the share used by then

MIN_OBSERVED_MS = 10 * MINUTE_MS


class Forecast(NamedTuple):
    rate: float  # share per millisecond
    at_reset: float  # above 1 if it runs out
    full_at: int | None  # None if it lasts


def is_long(duration_ms: int) -> bool:
    """Whether a window is long enough to hold nights, in which nothing is spent."""
    return duration_ms >= 2 * DAY_MS


def lookback_ms(duration_ms: int) -> int:
    """What counts as recent. A week looks back over a whole day, and a month over a whole week."""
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


def project(latest: Point, rate: float, resets_at: int) -> Forecast:
    at, used = latest
    at_reset = used + rate * max(resets_at - at, 0)
    return Forecast(rate, at_reset, at + round((1 - used) / rate) if used < 1 < at_reset else None)


def forecast(points: Sequence[Point], resets_at: int, duration_ms: int) -> Forecast | None:
    """The forecast from one window's readings, oldest first. None while they are too few to show a rate."""
    if not points or points[-1][0] - points[0][0] < MIN_OBSERVED_MS:
        return None
    at, used = points[-1]
    start = resets_at - duration_ms
    known = [(start, 0.0), *points] if start < points[0][0] else points
    since = max(at - lookback_ms(duration_ms), known[0][0])
    return project((at, used), rate_of(used - used_at(known, since), at - since, duration_ms), resets_at)
