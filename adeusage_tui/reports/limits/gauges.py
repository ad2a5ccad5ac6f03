"""Plan windows and budgets in one shape, each with its forecast."""

from typing import NamedTuple

from adeusage_tui.core.pace import pace_percent
from adeusage_tui.core.readings import BLOCKED
from adeusage_tui.core.rivals import SAME_RESET_MS, same_reset
from adeusage_tui.core.safe_text import Masker, printable
from adeusage_tui.core.windows import Window, window_order
from adeusage_tui.query.cells import Cell
from adeusage_tui.query.filters import Filters
from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.health.history import has_unknown_days
from adeusage_tui.reports.limits.accounts import AccountLimits
from adeusage_tui.reports.limits.budgets import Budget, budgets_of, spending_in
from adeusage_tui.reports.limits.forecast import Forecast, Point, forecast, project
from adeusage_tui.reports.limits.window_history import cycles_of
from adeusage_tui.reports.limits.working_hours import working_pace

_BUDGET_NAMES = {"daily": ("Day", "day"), "weekly": ("Week", "wk"), "monthly": ("Month", "mo")}


class Gauge(NamedTuple):
    """A plan's window or a budget, with its readings and its forecast."""

    account: str  # empty for a budget
    window: Window
    expired: bool = False  # its reset has passed, so `window.used` no longer holds
    points: tuple[Point, ...] = ()  # the readings of this window
    forecast: Forecast | None = None
    working_pace: int | None = None
    budget: Budget | None = None  # None for a plan's window
    partial: bool = False  # a budget that lacks calls: those of unknown price, or of unknown days
    has_unknown_days: bool = False  # whose transcripts were probably deleted unread

    @property
    def key(self) -> str:
        return f"{self.account}/{self.window.id}"

    @property
    def budget_amount(self) -> int:
        """A budget's amount in units, or 0 for a window."""
        return self.budget.amount if self.budget else 0

    @property
    def left(self) -> float:
        """The share that is left, which with the percentage shown as used makes 100."""
        return max(1 - self.window.used if self.budget else (100 - self.window.percent) / 100, 0)

    @property
    def is_block(self) -> bool:
        return self.window.scope == BLOCKED

    @property
    def is_full(self) -> bool:
        """Whether nothing is left. A stale reading tells this too, as nothing but a reset empties a window."""
        return not self.expired and (self.window.used >= 1 if self.budget else self.window.percent >= 100)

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
    return sorted(gauges, key=lambda gauge: window_order(gauge.window))


def window_gauge(view: LedgerView, account: str, window: Window) -> Gauge:
    gauge = Gauge(account, window)
    if not gauge.span:
        return gauge
    start, end = gauge.span
    cycles = cycles_of(view, account, window.id, start - SAME_RESET_MS)
    latest = ((min(window.checked_at, view.now), window.used),)
    points = next((cycle.points for cycle in cycles if same_reset(cycle.resets_at, end)), latest)
    return gauge._replace(
        points=points,
        forecast=None if window.stale or gauge.is_full else forecast(points, end, end - start, view.now),
        working_pace=working_pace(view.now, start, end, view.config.limits, view.zone),
    )


def budget_gauges(view: LedgerView, mask: Masker | None = None, accounts: tuple[str, ...] | None = None) -> list[Gauge]:
    """A gauge for each budget. With `accounts`, the budgets of other accounts are left out."""
    gauges = []
    for budget in budgets_of(view):
        if budget.account and accounts is not None and budget.account not in accounts:
            continue
        spending, start, end = spending_in(view, budget.period, budget.filters), budget.period.start, budget.period.end
        if mask and budget.scope in ("project", "client"):
            budget = budget._replace(name=mask(budget.scope, budget.name))
        label, short = _BUDGET_NAMES[budget.kind]
        if name := printable(budget.name):
            label, short = f"{label} · {name}", f"{name} {short}"
        used, pace = spending.tally.cost / budget.amount, pace_percent(view.now, end, end - start)
        window = Window(budget.id, "other", label, short, "", used, end, end - start, view.now, "", pace, False)
        unknown = has_unknown_days(view, budget.period, budget.filters)
        gauge = Gauge(
            "", window, budget=budget, partial=unknown or bool(spending.tally.unpriced), has_unknown_days=unknown
        )
        ahead = None if gauge.is_full else project((view.now, used), spending.rate / budget.amount, end)
        at_work = working_pace(view.now, start, end, view.config.limits, view.zone)
        gauges.append(gauge._replace(forecast=ahead, working_pace=at_work))
    return gauges


def counts_toward(window: Window, model: str) -> bool:
    """Whether a model's calls fill a window. One that is for a model counts the models that bear its name."""
    name = window.label.rpartition(" · ")[2].lower().replace(" ", "-")
    return window.stops == "all" or window.scope in model.lower() or name in model.lower()


def cells_behind(view: LedgerView, gauge: Gauge, start: int, end: int) -> list[Cell]:
    """The user's own calls that count toward a gauge."""
    cells = view.cells(start, end, gauge.budget.filters if gauge.budget else Filters((gauge.account,)).own())
    return [cell for cell in cells if counts_toward(gauge.window, cell.model)]
