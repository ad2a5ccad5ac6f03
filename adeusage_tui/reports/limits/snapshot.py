"""The document that `adeusage limits --json` prints."""

from typing import cast

from adeusage_tui.core.money import UNITS_PER_USD
from adeusage_tui.core.readings import EXTRA_CAP
from adeusage_tui.documents import limits as documents
from adeusage_tui.query.filters import NO_FILTERS, Filters
from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.limits.accounts import AccountLimits, account_limits, chosen_accounts
from adeusage_tui.reports.limits.gauges import Gauge, budget_gauges, window_gauge
from adeusage_tui.reports.limits.percent_worth import evidence_of


def limits_snapshot(view: LedgerView, filters: Filters = NO_FILTERS) -> documents.LimitsSnapshot:
    """Of the filters, only accounts and providers apply."""
    chosen = chosen_accounts(view, filters)
    providers = [_provider(view, own) for own in account_limits(view) if chosen is None or own.account.id in chosen]
    return documents.LimitsSnapshot(providers, [_budget(gauge) for gauge in budget_gauges(view, accounts=chosen)])


def _provider(view: LedgerView, limits: AccountLimits) -> documents.ProviderLimits:
    account, extra, unavailable = limits.account, limits.extra_usage, limits.unavailable
    # Scripts take the fullest window for the limit, which the cap on extra usage is only once the plan is used up.
    is_full = any(window.stops == "all" and window.percent >= 100 for window in limits.windows)
    windows = [window for window in limits.windows if window.scope != EXTRA_CAP or is_full]
    return documents.ProviderLimits(
        kind=account.provider,
        account=documents.LimitsAccount(account.id, account.label, account.color or None),
        plan=limits.plan,
        checked_at=limits.checked_at,
        source=cast("documents.ReadingSource", limits.source or "probe"),
        windows=[_window(view, window_gauge(view, account.id, window)) for window in windows],
        cost=None if limits.session_usd is None else documents.SessionCost(limits.session_usd),
        unavailable=documents.LimitsUnavailable(unavailable.reason, unavailable.message) if unavailable else None,
        credits=limits.credits,
        extra_usage=documents.ExtraUsage(extra.spent, extra.cap, extra.currency) if extra else None,
    )


def _window(view: LedgerView, gauge: Gauge) -> documents.LimitWindow:
    window, worth = gauge.window, evidence_of(view, gauge).worth
    return documents.LimitWindow(
        id=window.id,
        kind=window.kind,
        label=window.label,
        used=window.used,
        resets_at=window.resets_at,
        duration_ms=window.duration_ms,
        pace=_pace(gauge),
        checked_at=window.checked_at,
        source=cast("documents.ReadingSource", window.source),
        stale=window.stale,
        forecast=_forecast(gauge, most=1),
        percent_worth_usd=round(worth.per_percent / UNITS_PER_USD, 6) if worth else None,
    )


def _budget(gauge: Gauge) -> documents.BudgetUse:
    budget, window = gauge.budget, gauge.window
    assert budget
    return documents.BudgetUse(
        id=budget.id,
        kind=budget.kind,
        scope=cast("documents.BudgetScope", budget.scope or "all"),
        name=budget.name or None,
        limit_usd=budget.amount / UNITS_PER_USD,
        spent_usd=round(window.used * budget.amount) / UNITS_PER_USD,
        used=window.used,
        partial=gauge.partial,
        starts_at=budget.period.start,
        resets_at=budget.period.end,
        pace=_pace(gauge),
        forecast=_forecast(gauge, most=float("inf")),
    )


def _pace(gauge: Gauge) -> documents.Pace | None:
    pace, standing = gauge.window.pace, gauge.window.standing
    return None if pace is None or standing is None else documents.Pace(pace, standing)


def _forecast(gauge: Gauge, most: float) -> documents.Forecast | None:
    ahead = gauge.forecast
    return documents.Forecast(ahead.full_at, round(min(ahead.at_reset, most), 4)) if ahead else None
