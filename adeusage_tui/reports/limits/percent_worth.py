"""What the calls behind a gauge cost, and so what a percent of it is worth."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate, pairwise
from statistics import median
from typing import NamedTuple

from adeusage_tui.core.clock import DAY_MS, MINUTE_MS
from adeusage_tui.core.pace import used_percent
from adeusage_tui.core.windows import Window
from adeusage_tui.query.cells import Cell
from adeusage_tui.query.filters import Filters
from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.limits.accounts import account_limits
from adeusage_tui.reports.limits.forecast import Point
from adeusage_tui.reports.limits.gauges import Gauge, points_of, window_gauge
from adeusage_tui.reports.limits.window_history import window_history

MIN_PERCENT = 5  # gauges come in whole percent, which is too coarse below this
PAST_WINDOWS = 12
COMPARED_WINDOWS = 3
# A call is dated by its first word and counted after its last, and a CLI may repeat a reading minutes old.
_LAG_MS = 5 * MINUTE_MS


class Worth(NamedTuple):
    per_percent: float  # in units
    partial: bool  # some of the calls have no price


class PastWindows(NamedTuple):
    peaks: tuple[Point, ...] = ()  # each earlier window's reset and highest reading, oldest first
    worth: Worth | None = None  # the median of the last few


def counts_toward(window: Window, model: str) -> bool:
    """Whether a model's calls fill a window. A scoped one counts the models that bear its name."""
    name = window.label.rpartition(" · ")[2].lower().replace(" ", "-")
    return not window.scope or window.scope in model.lower() or name in model.lower()


def cells_behind(view: LedgerView, gauge: Gauge, start: int, end: int) -> list[Cell]:
    cells = view.cells(start, end, Filters((gauge.account,) if gauge.account else None))
    return [cell for cell in cells if counts_toward(gauge.window, cell.model)] if gauge.window.scope else cells


def rise_without_calls(points: Sequence[Point], start: int, cells: list[Cell]) -> float:
    """How much of the gauge came between two readings with no call between them."""
    spans = sorted((cell.first_at, cell.last_at) for cell in cells if cell.tally.calls)
    firsts, busy_until = [first for first, _ in spans], [0, *accumulate((last for _, last in spans), max)]
    return sum(
        high - low
        for (since, low), (until, high) in pairwise([(start, 0.0), *points])
        if high > low and busy_until[bisect_right(firsts, until + MINUTE_MS)] < since - _LAG_MS
    )


def worth_of(view: LedgerView, gauge: Gauge, points: Sequence[Point], start: int) -> Worth | None:
    """The cost of the calls up to a window's last reading, over the rise that they can explain."""
    # Calls made once it is full are paid for some other way.
    at, used = next((point for point in points if point[1] >= 1), points[-1])
    if used_percent(used) < MIN_PERCENT:
        return None
    cells = cells_behind(view, gauge, start, at + 1)
    explained, cost = used - rise_without_calls(points, start, cells), sum(cell.tally.cost for cell in cells)
    if used_percent(explained) < MIN_PERCENT or not cost:
        return None
    return Worth(cost / (100 * explained), any(cell.tally.unpriced for cell in cells))


def present_worth(view: LedgerView, gauge: Gauge) -> Worth | None:
    return worth_of(view, gauge, gauge.points, gauge.span[0]) if gauge.span and gauge.account else None


def worth_for_planning(view: LedgerView, gauge: Gauge) -> Worth | None:
    """A percent's worth, from earlier windows while this one is too young to tell. A budget's is exact."""
    if gauge.budget:
        return Worth(gauge.budget / 100, False)
    return present_worth(view, gauge) or past_of(view, gauge).worth


def past_of(view: LedgerView, gauge: Gauge) -> PastWindows:
    if not (gauge.account and (duration_ms := gauge.window.duration_ms)):
        return PastWindows()

    def look_back() -> PastWindows:
        since = view.now - max(PAST_WINDOWS * duration_ms, 14 * DAY_MS)
        cycles = window_history(view, gauge.account, gauge.window.id, since).past[-PAST_WINDOWS:]
        found = [worth_of(view, gauge, points_of(cycle), cycle.starts_at) for cycle in cycles[-COMPARED_WINDOWS:]]
        worths = [worth for worth in found if worth]
        worth = Worth(median(w.per_percent for w in worths), any(w.partial for w in worths)) if worths else None
        return PastWindows(tuple((cycle.resets_at, cycle.peak) for cycle in cycles), worth)

    return view.memo.of_past(f"past of {gauge.key}", gauge.span[0] if gauge.span else gauge.window.ends_at, look_back)


def weekly_percent_worth(view: LedgerView, account: str) -> float | None:
    """What a percent of the account's main weekly window is worth, in units. None while that is not known."""
    own = (limits for limits in account_limits(view) if limits.account.id == account)
    week = next((window for limits in own for window in (*limits.windows, *limits.expired) if window.id == "7d"), None)
    worth = week and worth_for_planning(view, window_gauge(view, account, week))
    return worth.per_percent if worth else None
