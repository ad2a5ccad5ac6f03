"""What a percent of a gauge is worth: the rises between its readings, set against the calls between them."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from statistics import median
from typing import NamedTuple

from adeusage_tui.core.clock import DAY_MS, HOUR_MS, MINUTE_MS
from adeusage_tui.core.rivals import same_reset
from adeusage_tui.query.tally import total_of
from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.limits.accounts import account_limits
from adeusage_tui.reports.limits.forecast import Point
from adeusage_tui.reports.limits.gauges import Gauge, cells_behind, window_gauge
from adeusage_tui.reports.limits.window_history import Cycle, cycles_of

MIN_RISES = 3
MIN_POINTS = 5  # gauges come in whole percent, which is too coarse below this
MOST_RISES = 100  # the latest, since vendors change their plans' sizes
PAST_WINDOWS = 12
# A call is dated by its first word and counted after its last, and a CLI may repeat a reading minutes old.
_LAG_MS = 5 * MINUTE_MS
_WATCHED_MS = 30 * MINUTE_MS  # readings further apart than this leave time for work on another device
_NIGHT_MS = 4 * HOUR_MS  # a rise over longer may be nearly all from another device, so it sets no usual cost
_NEAR = 2  # how many rises on either side are judged together with one
_CHEAPEST = 1 / 3  # of the usual cost of a point: the calls behind a cheaper one cannot be all that raised it


class Rise(NamedTuple):
    """One step up of a gauge, from the first reading of one value to the first of the next."""

    at: int
    points: float  # percentage points
    cost: int  # of the local calls in that time
    is_priced: bool  # whether that is all they cost
    is_local: bool  # whether there was a local call at all
    unread_ms: int  # between the last reading of the one value and the first of the next

    @property
    def is_watched(self) -> bool:
        """Whether its readings are so close that work on another device is unlikely to lie between them."""
        return self.unread_ms <= _WATCHED_MS


class Worth(NamedTuple):
    """What one percent of a gauge is worth at API prices."""

    per_percent: float  # in units
    rises: int = 0  # how many it rests on


class Evidence(NamedTuple):
    """What a gauge's readings say of its size."""

    worth: Worth | None = None
    present: Worth | None = None  # in this window alone, which shows a change in the plan's size first
    elsewhere: float = 0  # the share of this window that the local calls cannot explain
    peaks: tuple[Point, ...] = ()  # each earlier window's reset and highest reading, oldest first


def evidence_of(view: LedgerView, gauge: Gauge) -> Evidence:
    """What is known of a gauge's size.

    A budget's is exact, and a window's rests on its rises and on earlier windows'.
    """
    window = gauge.window
    if gauge.budget:
        return Evidence(Worth(gauge.budget_amount / 100))
    if not (duration_ms := window.duration_ms):
        return Evidence()

    def weigh() -> Evidence:
        cycles = cycles_of(view, gauge.account, window.id, view.now - max(PAST_WINDOWS * duration_ms, 14 * DAY_MS))
        own = [cycle for cycle in cycles if not gauge.expired and same_reset(cycle.resets_at, window.resets_at)]
        past = [cycle for cycle in cycles if cycle not in own and cycle.peak]  # an unused window has not begun
        present = rises_in(view, gauge, without_rivals(own, cycles))
        before = rises_in(view, gauge, without_rivals(past, cycles))
        kept = explained_by_local_calls([*before, *present])
        foreign = [rise for rise in present if rise not in kept and (rise.is_priced if kept else not rise.is_local)]
        return Evidence(
            worth_of(kept),
            worth_of([rise for rise in present if rise in kept]),
            sum(rise.points for rise in foreign) / 100,
            tuple((cycle.resets_at, cycle.peak) for cycle in past if cycle.resets_at <= view.now)[-PAST_WINDOWS:],
        )

    risen_at = next((at for at, used in gauge.points if used >= window.used), window.checked_at)
    return view.memo.of_past(f"evidence of {gauge.key}/{gauge.expired}", risen_at, weigh)


def weekly_percent_worth(view: LedgerView, account: str) -> float | None:
    """What a percent of the account's main weekly window is worth, in units. None while that is not known."""
    own = (limits for limits in account_limits(view) if limits.account.id == account)
    week = next((window for limits in own for window in (*limits.windows, *limits.expired) if window.id == "7d"), None)
    worth = week and evidence_of(view, window_gauge(view, account, week)).worth
    return worth.per_percent if worth else None


def without_rivals(cycles: Sequence[Cycle], among: Sequence[Cycle]) -> list[Cycle]:
    """The cycles that overlap none of `among`.

    Where two limits were reported in turns, nothing says which of them a call counted toward.
    """
    return [cycle for cycle in cycles if not any(other is not cycle and cycle.overlaps(other) for other in among)]


def rises_in(view: LedgerView, gauge: Gauge, cycles: Sequence[Cycle], most: int = MOST_RISES) -> list[Rise]:
    """The latest rises in these cycles. What a gauge held at its first reading is no rise."""

    def rise(since: Point, held_until: int, to: Point) -> Rise:
        tally = total_of(cells_behind(view, gauge, since[0] + 1, to[0] + 1))
        is_local = bool(tally.calls or cells_behind(view, gauge, held_until - _LAG_MS, to[0] + 1))
        points = round(100 * (to[1] - since[1]), 6)
        return Rise(to[0], points, tally.cost, not tally.unpriced, is_local, to[0] - held_until)

    steps = [step for cycle in cycles for step in _steps(cycle.points)]
    return [rise(*step) for step in steps[-most:]]


def _steps(points: Sequence[Point]) -> Iterator[tuple[Point, int, Point]]:
    """For each rise: the first reading of the lower value, the time of its last, and the first of the higher value."""
    levels = [list(level) for _, level in groupby(points, lambda point: point[1])]
    return ((lower[0], lower[-1][0], higher[0]) for lower, higher in pairwise(levels))


def explained_by_local_calls(rises: Sequence[Rise]) -> list[Rise]:
    """The priced rises that the local calls can explain, going by what a point usually costs."""
    local = [rise for rise in rises if rise.is_local and rise.is_priced]
    watched = [rise for rise in local if rise.is_watched and rise.cost]
    same_day = [rise for rise in local if rise.unread_ms <= _NIGHT_MS and rise.cost]
    if not (usual := watched if len(watched) >= MIN_RISES else same_day):
        return []
    per_point = median(rise.cost / rise.points for rise in usual)

    def is_explained(number: int, rise: Rise) -> bool:
        if not rise.is_watched:
            return rise.cost >= 2 * _CHEAPEST * per_point * rise.points
        # A single point proves little, as its calls may lie just before or after it.
        around = [near for near in local[max(number - _NEAR, 0) : number + _NEAR + 1] if near.is_watched]
        around = [near for near in around if near is rise or near.points <= 2 * rise.points]
        least = _CHEAPEST * per_point
        is_enough = sum(near.cost for near in around) >= least * sum(near.points for near in around)
        return is_enough and rise.cost >= least * (rise.points - 1)

    return [rise for number, rise in enumerate(local) if is_explained(number, rise)]


def worth_of(explained_rises: Sequence[Rise]) -> Worth | None:
    """The worth of a percent, from the latest of these rises. None until there are enough."""
    rises = explained_rises[-MOST_RISES:]
    points, cost = sum(rise.points for rise in rises), sum(rise.cost for rise in rises)
    if len(rises) < MIN_RISES or points < MIN_POINTS or not cost:
        return None
    return Worth(cost / points, len(rises))
