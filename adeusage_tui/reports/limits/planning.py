"""All that the limits page shows."""

from typing import NamedTuple

from adeusage_tui.core.clock import DAY_MS, QUARTER_MS, WEEK_MS
from adeusage_tui.core.safe_text import printable
from adeusage_tui.probes.tightest import short_name
from adeusage_tui.query.filters import Filters
from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.limits.accounts import AccountLimits, account_limits
from adeusage_tui.reports.limits.budgets import PlanValue, plan_value, running_total
from adeusage_tui.reports.limits.consumers import Consumers, consumers_of
from adeusage_tui.reports.limits.forecast import Point
from adeusage_tui.reports.limits.gauges import Gauge, account_gauges, budget_gauges
from adeusage_tui.reports.limits.headroom import Advice, TaskSizes, advise, room_of, task_sizes
from adeusage_tui.reports.limits.percent_worth import (
    PastWindows,
    Worth,
    cells_behind,
    past_of,
    present_worth,
    rise_without_calls,
)
from adeusage_tui.reports.limits.verdict import Verdict, verdict_of
from adeusage_tui.text.money import Locale


class RatedGauge(NamedTuple):
    gauge: Gauge
    verdict: Verdict


class Card(NamedTuple):
    limits: AccountLimits | None  # None for the budgets
    rows: list[RatedGauge]
    value: PlanValue | None = None

    @property
    def title(self) -> str:
        return self.limits.title if self.limits else "Budgets"

    @property
    def name(self) -> str:
        return short_name(self.limits.account) if self.limits else "budget"


class CloseUp(NamedTuple):
    """One gauge in full. Without any gauge, it is the last week's use."""

    span: tuple[int, int]  # of the calls in `consumers`
    consumers: Consumers
    title: str = ""
    row: RatedGauge | None = None
    points: tuple[Point, ...] = ()
    past: PastWindows = PastWindows()
    worth: Worth | None = None
    task_sizes: TaskSizes | None = None
    rise_elsewhere: float = 0


class LimitsAnswer(NamedTuple):
    locale: Locale
    advice: Advice
    cards: list[Card]
    close_up: CloseUp


def cards_of(view: LedgerView, accounts: tuple[str, ...] | None) -> list[Card]:
    """Accounts with gauges, the budgets, and then the accounts without any."""

    def rated(gauges: list[Gauge]) -> list[RatedGauge]:
        return [RatedGauge(gauge, verdict_of(view, gauge)) for gauge in gauges]

    chosen = [limits for limits in account_limits(view) if accounts is None or limits.account.id in accounts]
    cards = [Card(limits, rated(account_gauges(view, limits))) for limits in chosen]
    if budgets := budget_gauges(view):
        cards.append(Card(None, rated(budgets)))
    return sorted(cards, key=lambda card: not card.rows)


def limits_answer(view: LedgerView, accounts: tuple[str, ...] | None = None, chosen: str | None = None) -> LimitsAnswer:
    """The advice, the cards and one gauge in full: that with the key `chosen`, or else the advice's."""
    cards = [
        c._replace(value=plan_value(view, c.limits.account.id)) if c.limits else c for c in cards_of(view, accounts)
    ]
    gauged = [card for card in cards if card.rows]
    deciding = [card for card in gauged if card.limits] or gauged  # budgets, only for those without a plan
    rooms = [room_of(view, _place(card), _provider(card), [row.gauge for row in card.rows]) for card in deciding]
    advice = advise(view, rooms)
    if spent := [row.gauge for card in gauged if card not in deciding for row in card.rows if row.gauge.is_full]:
        reasons = (*(f"the {gauge.window.id} budget is spent" for gauge in spent), *advice.reasons)
        advice = advice._replace(tone="warn" if advice.tone == "good" else advice.tone, reasons=reasons)
    rows = {row.gauge.key: (card, row) for card in cards for row in card.rows}
    if found := rows.get(chosen or "") or rows.get(advice.gauge or ""):
        close_up = _close_up(view, *found)
    else:
        span = _recent(view, WEEK_MS)
        close_up = CloseUp(span, consumers_of(view, view.cells(*span, Filters(accounts))))
    return LimitsAnswer(view.locale, advice, cards, close_up)


def _close_up(view: LedgerView, card: Card, row: RatedGauge) -> CloseUp:
    gauge, window = row.gauge, row.gauge.window
    span = gauge.span or _recent(view, min(window.duration_ms or WEEK_MS, 31 * DAY_MS))
    if gauge.expired:
        span = (max(span[0], window.ends_at), span[1])
    cells = cells_behind(view, gauge, *span)
    return CloseUp(
        span,
        consumers_of(view, cells),
        f"{card.title} · {window.label}",
        row,
        running_total(cells, span[0], view.now, gauge.budget) if gauge.budget else gauge.points,
        past_of(view, gauge),
        present_worth(view, gauge),
        task_sizes(view, _provider(card), window),
        # A limit that is not named after a model may well count calls that we cannot match to it.
        rise_without_calls(gauge.points, span[0], view.cells(*span, Filters((gauge.account,)))),
    )


def _recent(view: LedgerView, span_ms: int) -> tuple[int, int]:
    end = (view.now // QUARTER_MS + 1) * QUARTER_MS
    return end - span_ms, end


def _provider(card: Card) -> str | None:
    return card.limits.account.provider if card.limits else None


def _place(card: Card) -> str:
    return printable(card.limits.account.label) if card.limits else card.name
