"""What there is to tell the user now, whether or not they have been told."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from adeusage_tui.core.clock import HOUR_MS
from adeusage_tui.core.money import UNITS_PER_USD
from adeusage_tui.core.pace import used_percent
from adeusage_tui.core.rivals import SAME_RESET_MS
from adeusage_tui.core.rows import key_of
from adeusage_tui.core.safe_text import printable
from adeusage_tui.core.windows import Window
from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.limits.accounts import AccountLimits, account_limits
from adeusage_tui.reports.limits.budgets import in_units
from adeusage_tui.reports.limits.gauges import Gauge, budget_gauges, window_gauge
from adeusage_tui.reports.limits.verdict import gauge_amount, verdict_of
from adeusage_tui.reports.limits.window_history import cycles_of
from adeusage_tui.reports.tasks.nodes import task_name
from adeusage_tui.reports.tasks.running import running_tasks
from adeusage_tui.text.dates import when
from adeusage_tui.text.money import shown_cost

Severity = Literal["information", "warning", "error"]

RESET_IS_NEWS_MS = HOUR_MS
# A window's first minutes often run at a rate that nobody keeps up.
FORECAST_FROM_PERCENT = 30


class AlertKey(NamedTuple):
    """What tells an alert from those already given.

    Two are the same if `event` is, and `at` is within the tolerance.
    """

    event: str
    at: int
    tolerance_ms: int = SAME_RESET_MS


class Alert(NamedTuple):
    title: str
    message: str
    severity: Severity
    discreet: str = ""  # the message without project and task names, if it has any


class Due(NamedTuple):
    """An alert that applies now."""

    alert: Alert
    key: AlertKey
    values: dict[str, str]  # for the user's command
    implies: tuple[AlertKey, ...] = ()  # the lesser alerts, which need not be given after this one


def due_alerts(view: LedgerView) -> Iterator[Due]:
    for limits in account_limits(view):
        for window in limits.windows:
            if not window.stale and window.percent >= min((FORECAST_FROM_PERCENT, *view.config.alerts.thresholds)):
                gauge = window_gauge(view, limits.account.id, window)
                yield from _of_gauge(view, gauge, f"{limits.title} · {window.label}")
        if view.config.alerts.reset:
            yield from _of_resets(view, limits)
    for gauge in budget_gauges(view):
        yield from _of_budget(view, gauge)
    yield from _of_tasks(view)


def _of_budget(view: LedgerView, gauge: Gauge) -> Iterator[Due]:
    """A budget's alerts. A project's or client's name is kept out of the title, so that the mask can hide it."""
    assert gauge.budget
    budget = gauge.budget
    for due in _of_gauge(view, gauge, " ".join(filter(None, (budget.kind.capitalize(), budget.scope, "budget")))):
        named = due.alert._replace(
            message=f"{printable(budget.name)} · {due.alert.message}", discreet=due.alert.message
        )
        yield due._replace(alert=named) if budget.name else due


def _of_gauge(view: LedgerView, gauge: Gauge, name: str) -> Iterator[Due]:
    window, config = gauge.window, view.config.alerts
    crossed = sorted(threshold for threshold in set(config.thresholds) if window.percent >= threshold)
    full_at = gauge.forecast.full_at if gauge.forecast else None
    runs_out = config.forecast and full_at is not None and window.percent >= FORECAST_FROM_PERCENT
    if not (crossed or runs_out):
        return

    def key_for(event: object) -> AlertKey:
        # A gauge without a reset time is in the same window until one window's length has gone by.
        tolerance_ms = SAME_RESET_MS if window.resets_at else window.ends_at - window.checked_at
        return AlertKey(f"{gauge.key}/{gauge.budget_amount}/{event}", window.ends_at, tolerance_ms)

    values, verdict = _values_of(gauge.account, window), verdict_of(view.locale, gauge)
    parts = [verdict.text] if verdict.tone != "unknown" else []
    if gauge.budget:
        values |= {"COST_USD": _dollars(window.used * gauge.budget_amount), "BUDGET_USD": _dollars(gauge.budget_amount)}
        spent = view.currency.show(window.used * gauge.budget_amount, partial=gauge.partial)
        parts.insert(0, f"{spent} of {gauge_amount(view.locale, gauge, 1)}")
    if window.resets_at and (gauge.budget or not gauge.is_full):
        parts.append(f"resets {when(window.resets_at, view.now, view.zone)}")
    if full_at is not None:
        values["FULL_AT"] = str(full_at)
    message = " · ".join(parts) or verdict.text
    if crossed:
        state = "blocked" if gauge.is_block else f"at {'≥' if gauge.partial else ''}{window.percent}%"
        title = f"{name} is {state}"
        lesser = (*map(key_for, crossed[:-1]), *([key_for("forecast")] if runs_out else []))
        alert = Alert(title, message, "error" if window.level == "red" else "warning")
        yield Due(alert, key_for(crossed[-1]), values | {"KIND": "threshold", "THRESHOLD": str(crossed[-1])}, lesser)
    if runs_out:
        alert = Alert(f"{name} is running out", message, "warning")
        yield Due(alert, key_for("forecast"), values | {"KIND": "forecast"})


def _of_resets(view: LedgerView, limits: AccountLimits) -> Iterator[Due]:
    """The alerts for full windows that have reset. It reads the history: the next reading may be in already."""
    account, since = limits.account.id, view.now - RESET_IS_NEWS_MS
    for window in (*limits.windows, *limits.expired):
        if not (window.resets_at and window.duration_ms):
            continue
        if window.resets_at <= view.now:
            ended = [window.resets_at] if window.percent >= 100 else []
        elif window.percent < 100 and window.resets_at - window.duration_ms >= since - SAME_RESET_MS:
            cycles = cycles_of(view, account, window.id, since - window.duration_ms)
            full = [cycle.resets_at for cycle in cycles if used_percent(cycle.peak) >= 100]
            # One that was reset early ended when the present window began.
            ended = [end if end <= view.now else window.resets_at - window.duration_ms for end in full]
        else:
            continue
        if ended and since <= ended[-1] <= view.now:
            others = [other.label for other in limits.windows if other.percent >= 100 and other.stops != "nothing"]
            message = f"still full: {', '.join(others)}" if others else "it was full, and can be used again"
            alert = Alert(f"{limits.title} · {window.label} has reset", message, "information")
            values = {"KIND": "reset", "ACCOUNT": account, "WINDOW": window.id}
            yield Due(alert, AlertKey(f"{account}/{window.id}/reset", ended[-1]), values)


def _of_tasks(view: LedgerView) -> Iterator[Due]:
    if (dollars := view.config.alerts.task_cost) is None:
        return
    for task in (running.task for running in running_tasks(view)):
        if task.all.cost >= (limit := in_units(dollars)):
            cost = f"{shown_cost(task.all, view.currency)} so far"
            message = printable(f"{task.project.name} · {task_name(task, view.zone)} · {cost}")
            alert = Alert(f"A task has passed {view.currency.show(limit)}", message, "warning", cost)
            values = {"KIND": "task", "ACCOUNT": task.account, "TASK": task.id, "PROJECT": task.project.name}
            # Hashed, so that a forgotten task leaves no name behind.
            key = AlertKey(f"task/{key_of(task.id)}/{limit}", 0)
            yield Due(alert, key, values | {"COST_USD": _dollars(task.all.cost)})


def _values_of(account: str, window: Window) -> dict[str, str]:
    resets_at = str(window.resets_at or "")
    return {"ACCOUNT": account, "WINDOW": window.id, "PERCENT": str(window.percent), "RESETS_AT": resets_at}


def _dollars(units: float) -> str:
    return f"{units / UNITS_PER_USD:.2f}"
