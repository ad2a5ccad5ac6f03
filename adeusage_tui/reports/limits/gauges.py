"""Plan windows and budgets in one shape, each with its forecast."""

from typing import NamedTuple

from adeusage_tui.core.pace import pace_percent
from adeusage_tui.core.rivals import SAME_RESET_MS
from adeusage_tui.core.windows import Window
from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.limits.accounts import AccountLimits
from adeusage_tui.reports.limits.budgets import budget_periods, in_units, spending_in
from adeusage_tui.reports.limits.forecast import Forecast, Point, forecast, project
from adeusage_tui.reports.limits.window_history import Cycle, window_history
from adeusage_tui.reports.limits.working_hours import working_pace

_BUDGET_NAMES = {"daily": ("Day", "day"), "weekly": ("Week", "wk"), "monthly": ("Month", "mo")}


class Gauge(NamedTuple):
    account: str  # empty for a budget, which counts every account
    window: Window
    expired: bool = False  # its reset has passed, so `window.used` no longer holds
    points: tuple[Point, ...] = ()  # the readings of this window
    forecast: Forecast | None = None
    working_pace: int | None = None
    budget: int = 0  # in units
    partial: bool = False  # a budget that lacks calls of unknown price

    @property
    def key(self) -> str:
        return f"{self.account}/{self.window.id}"

    @property
    def is_full(self) -> bool:
        """Whether nothing is left. A stale reading tells this too, as nothing but a reset empties a window."""
        return not self.expired and self.window.percent >= 100

    @property
    def is_sure(self) -> bool:
        """Whether what it leaves can be counted on as room."""
        return not (self.expired or self.window.stale or self.partial)

    @property
    def span(self) -> tuple[int, int] | None:
        """Its start and its reset, where both are known and it has not ended."""
        resets_at, duration_ms = self.window.resets_at, self.window.duration_ms
        return (resets_at - duration_ms, resets_at) if resets_at and duration_ms and not self.expired else None


def account_gauges(view: LedgerView, limits: AccountLimits) -> list[Gauge]:
    """An account's gauges, shortest first. A window keeps its place among the others when it expires."""
    gauges = [window_gauge(view, limits.account.id, window) for window in limits.windows]
    gauges += [Gauge(limits.account.id, window, expired=True) for window in limits.expired]
    return sorted(gauges, key=lambda gauge: (gauge.window.scope, gauge.window.duration_ms or 2**62))


def window_gauge(view: LedgerView, account: str, window: Window) -> Gauge:
    gauge = Gauge(account, window)
    if not gauge.span:
        return gauge
    start, end = gauge.span
    cycle = window_history(view, account, window.id, start - SAME_RESET_MS).present
    same_cycle = cycle and abs(cycle.resets_at - end) <= SAME_RESET_MS
    points = points_of(cycle) if cycle and same_cycle else ((min(window.checked_at, view.now), window.used),)
    return gauge._replace(
        points=points,
        forecast=None if window.stale or gauge.is_full else forecast(points, end, end - start),
        working_pace=working_pace(view.now, start, end, view.config.limits, view.zone),
    )


def points_of(cycle: Cycle) -> tuple[Point, ...]:
    """A cycle's readings, never falling: an older, lower value must not make the next reading a rise."""
    points: list[Point] = []
    highest, last = 0.0, cycle.readings[-1].used
    for reading in cycle.readings:
        highest = max(highest, reading.used)
        points.append((reading.at, min(highest, last)))
    return tuple(points)


def budget_gauges(view: LedgerView) -> list[Gauge]:
    gauges = []
    for name, period in budget_periods(view).items():
        if (dollars := getattr(view.config.budgets, name)) is None:
            continue
        budget, spending, start, end = in_units(dollars), spending_in(view, period), period.start, period.end
        used, pace = spending.tally.cost / budget, pace_percent(view.now, end, end - start)
        window = Window(name, "other", *_BUDGET_NAMES[name], "", used, end, end - start, view.now, "", pace, False)
        gauge = Gauge("", window, budget=budget, partial=bool(spending.tally.unpriced))
        ahead = None if gauge.is_full else project((view.now, used), spending.rate / budget, end)
        at_work = working_pace(view.now, start, end, view.config.limits, view.zone)
        gauges.append(gauge._replace(forecast=ahead, working_pace=at_work))
    return gauges
