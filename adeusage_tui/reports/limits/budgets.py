"""Spending in the current day, week and month, against the user's budgets and plan prices."""

from calendar import monthrange
from collections.abc import Iterator
from datetime import date, timedelta
from typing import Literal, NamedTuple

from adeusage_tui.config.settings import BudgetsConfig, ScopedBudget
from adeusage_tui.core.clock import QUARTER_MS
from adeusage_tui.core.errors import InputError
from adeusage_tui.core.money import UNITS_PER_USD
from adeusage_tui.query.cells import Cell
from adeusage_tui.query.filters import FIELDS, NO_FILTERS, Filters, TypedName
from adeusage_tui.query.periods import Period, day_of
from adeusage_tui.query.tally import Tally, grouped, total_of
from adeusage_tui.query.typed_names import resolve_typed_names, shown_names
from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.limits.forecast import Point, lookback_ms, rate_of

BudgetKind = Literal["daily", "weekly", "monthly"]

COUNTS_NOTHING = "a budget in the config counts nothing"  # begins a warning whose rest names projects or clients
_SCOPES = ("accounts", "projects", "clients")  # keys of the config, and fields of `Filters`


class Budget(NamedTuple):
    id: str  # `monthly`, or `project:shop:monthly`
    name: str  # of its account, project or client; empty for an overall budget
    kind: BudgetKind
    period: Period  # the present day, week or billing month
    amount: int
    filters: Filters  # the calls that count toward it
    account: str = ""  # the id, where it is one account's
    scope: str = ""  # `account`, `project` or `client`


class Spending(NamedTuple):
    tally: Tally
    rate: float  # recent, in units per millisecond
    projected: float  # at the period's end
    partial: bool  # whether the projection lacks calls of unknown price


class PlanValue(NamedTuple):
    since: date
    tally: Tally
    price: int


def in_units(dollars: float) -> int:
    return max(round(dollars * UNITS_PER_USD), 1)


def billing_month(today: date, billing_day: int) -> tuple[date, date]:
    """The billing month's first and last day. A month too short for the billing day starts on its own last day."""

    def start_in(months_on: int) -> date:
        year, month = divmod(today.year * 12 + today.month - 1 + months_on, 12)
        return date(year, month + 1, min(billing_day, monthrange(year, month + 1)[1]))

    back = start_in(0) > today
    return start_in(-back), start_in(1 - back) - timedelta(days=1)


def budget_periods(view: LedgerView, billing_day: int | None = None) -> dict[BudgetKind, Period]:
    """The present day, week and billing month, by their keys in the config."""
    today = day_of(view.now, view.zone)
    monday = today - timedelta(days=today.weekday())
    return {
        "daily": Period(today, today, view.zone),
        "weekly": Period(monday, monday + timedelta(days=6), view.zone),
        "monthly": Period(*billing_month(today, billing_day or view.config.budgets.billing_day), view.zone),
    }


def budgets_of(view: LedgerView) -> list[Budget]:
    """The config's budgets, the overall ones first. One whose name matches nothing is a warning instead."""

    def each_kind(amounts: BudgetsConfig | ScopedBudget) -> list[tuple[BudgetKind, Period, int]]:
        periods = budget_periods(view, amounts.billing_day).items()
        return [(kind, period, in_units(dollars)) for kind, period in periods if (dollars := getattr(amounts, kind))]

    budgets = [Budget(one[0], "", *one, NO_FILTERS.own()) for one in each_kind(view.config.budgets)]
    for field, name, amounts, typed in _scoped(view):
        filters, scope = resolve_typed_names(view, typed, strict=False), FIELDS[field].name
        if values := getattr(filters, field):
            account = values[0] if field == "accounts" and len(values) == 1 else ""
            shown = ", ".join(shown_names(view, typed)[field])
            budgets += [
                Budget(f"{scope}:{name}:{one[0]}", shown, *one, filters.own(), account, scope)
                for one in each_kind(amounts)
            ]
    return budgets


def budget_warnings(view: LedgerView) -> list[str]:
    """A line for each budget whose name matches nothing, which would otherwise seem never to be touched."""
    warnings = []
    for *_, typed in _scoped(view) if view.call_span() else ():
        try:
            resolve_typed_names(view, typed, strict=True)
        except InputError as error:
            warnings.append(f"{COUNTS_NOTHING}: {error}")
    return warnings


def _scoped(view: LedgerView) -> Iterator[tuple[str, str, ScopedBudget, Filters]]:
    for field in _SCOPES:
        for name, amounts in getattr(view.config.budgets, field).items():
            yield field, name, amounts, Filters(**{field: (TypedName(name),)})


def spending_in(view: LedgerView, period: Period, filters: Filters = NO_FILTERS) -> Spending:
    """A period's cost and projection. The rate looks back beyond its start, so that one day is not all to go by."""
    start, end = period.start, period.end
    first_call, _ = view.call_span() or (view.now, view.now)
    since = max(view.now - lookback_ms(end - start), first_call)
    tally, recent = total_of(view.cells(start, end, filters)), total_of(view.cells(since, end, filters))
    rate = rate_of(recent.cost, view.now - since, end - start)
    return Spending(tally, rate, tally.cost + rate * (end - view.now), bool(tally.unpriced or recent.unpriced))


def running_total(cells: list[Cell], start: int, now: int, budget: int) -> tuple[Point, ...]:
    """The share of a budget spent by the start and the end of each quarter of an hour with calls."""
    points, spent = [(start, 0.0)], 0
    for quarter, own in sorted(grouped(cells, lambda cell: cell.start).items()):
        points.append((min(quarter, now), spent / budget))
        spent += sum(cell.tally.cost for cell in own)
        points.append((min(quarter + QUARTER_MS, now), spent / budget))
    return (*points, (now, spent / budget))


def plan_value(view: LedgerView, account: str) -> PlanValue | None:
    """What the account's calls of this billing month would have cost at API prices."""
    price = next((named.monthly_price for named in view.config.accounts if named.id == account), None)
    if price is None:
        return None
    month = budget_periods(view)["monthly"]
    cells = view.cells(month.start, month.end, Filters((account,)).own())
    return PlanValue(month.first, total_of(cells), in_units(price))
