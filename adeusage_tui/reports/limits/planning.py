"""All that the limits page shows."""

import re
from typing import NamedTuple

from adeusage_tui.core.clock import DAY_MS, WEEK_MS, quarter_end
from adeusage_tui.core.safe_text import Masker
from adeusage_tui.probes.tightest import short_name
from adeusage_tui.query.filters import Filters
from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.limits.accounts import AccountLimits, account_limits
from adeusage_tui.reports.limits.answers import Answer, account_answer, budgets_answer
from adeusage_tui.reports.limits.budgets import PlanValue, plan_value, running_total
from adeusage_tui.reports.limits.consumers import Consumers, consumers_of
from adeusage_tui.reports.limits.forecast import Point
from adeusage_tui.reports.limits.gauges import Gauge, account_gauges, budget_gauges, cells_behind
from adeusage_tui.reports.limits.headroom import Room, room_in, roomiest
from adeusage_tui.reports.limits.percent_worth import Evidence, evidence_of
from adeusage_tui.reports.limits.verdict import Verdict, verdict_of
from adeusage_tui.text.money import Locale


class RatedGauge(NamedTuple):
    gauge: Gauge
    verdict: Verdict


class Card(NamedTuple):
    """One account's gauges, or all budgets, with the answer to "can I start now?"."""

    limits: AccountLimits | None  # None for the budgets
    rows: list[RatedGauge]
    answer: Answer
    value: PlanValue | None = None
    has_most_room: bool = False  # of several accounts on which a task can start

    @property
    def title(self) -> str:
        return self.limits.title if self.limits else "Budgets"

    @property
    def plan(self) -> str:
        """The subscription's name in capitalised words, or "" where there is none."""
        plan = (self.limits and self.limits.plan) or ""
        words = re.sub(r"(?<=pro)(?=lite|max)|_", " ", plan).split()
        return " ".join(word[0].upper() + word[1:] for word in words)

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
    evidence: Evidence = Evidence()
    room: Room | None = None
    cli: str = ""  # whose tasks `room` is measured in; empty for all
    is_stopped: bool = False  # one of the account's limits stops all work


class LimitsAnswer(NamedTuple):
    locale: Locale
    cards: list[Card]
    close_up: CloseUp


def cards_of(view: LedgerView, accounts: tuple[str, ...] | None, mask: Masker | None = None) -> list[Card]:
    """Accounts with gauges, the budgets, and then the accounts without any. A CLI that the user never had has none."""

    budgets = budget_gauges(view, mask, accounts)
    cards = []
    for limits in account_limits(view):
        if (accounts is None or limits.account.id in accounts) and not limits.never_had:
            gauges = account_gauges(view, limits)
            cards.append(Card(limits, _rated(view, gauges), account_answer(view, limits, gauges, budgets)))
    rooms = [card.answer.room for card in cards if card.answer.room]
    if rooms and sum(bool(card.rows) for card in cards) > 1:
        best = roomiest([card.answer.room for card in cards if card.answer.room and card.answer.is_yes] or rooms)
        cards = [card._replace(has_most_room=card.answer.room is best) for card in cards]
    if budgets:
        cards.append(Card(None, _rated(view, budgets), budgets_answer(view, budgets)))
    return sorted(cards, key=lambda card: not card.rows)


def _rated(view: LedgerView, gauges: list[Gauge]) -> list[RatedGauge]:
    """Each gauge with its verdict. While one limit stops the account, the others' verdicts say that instead."""
    rows = [RatedGauge(gauge, verdict_of(view.locale, gauge)) for gauge in gauges]
    if not (stopping := _stopping(gauges)):
        return rows
    held = Verdict("unknown", "account blocked" if stopping.is_block else "other limit full")
    return [row if row.gauge.is_full or row.gauge.expired else row._replace(verdict=held) for row in rows]


def _stopping(gauges: list[Gauge]) -> Gauge | None:
    return next((gauge for gauge in gauges if gauge.account and gauge.is_full and gauge.window.stops == "all"), None)


def cards_to_answer(cards: list[Card]) -> list[Card]:
    """The cards whose answers head the page. The card of an account without a gauge says why, and that is enough."""
    gauged = [card for card in cards if card.rows]
    has_plan = any(card.limits for card in gauged)
    return [card for card in gauged if card.limits or not has_plan or not card.answer.is_yes] or cards


def most_telling_first(cards: list[Card]) -> list[Card]:
    """The cards in the order in which their answers matter, for a pane too low for all.

    A spent budget is first, then the account with most room, then the answers that are known.
    """

    def rank(card: Card) -> tuple[bool, ...]:
        is_spent_budget = card.limits is None and card.answer.is_no
        return not is_spent_budget, not card.has_most_room, card.answer.tone == "unknown", card.limits is None

    return sorted(cards, key=rank)


def limits_answer(
    view: LedgerView, accounts: tuple[str, ...] | None = None, chosen: str | None = None, mask: Masker | None = None
) -> LimitsAnswer:
    """The cards and one gauge in full: that with the key `chosen`, or else that of the most telling answer."""
    cards = [
        card._replace(value=plan_value(view, card.limits.account.id)) if card.limits else card
        for card in cards_of(view, accounts, mask)
    ]
    rows = {row.gauge.key: (card, row) for card in cards for row in card.rows}
    keys = (chosen, *(card.answer.gauge for card in most_telling_first(cards)), *rows)
    if found := next((rows[key] for key in keys if key in rows), None):
        close_up = _close_up(view, *found)
    else:
        span = _recent(view, WEEK_MS)
        close_up = CloseUp(span, consumers_of(view, view.cells(*span, Filters(accounts).own())))
    return LimitsAnswer(view.locale, cards, close_up)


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
        running_total(cells, span[0], view.now, gauge.budget_amount) if gauge.budget else gauge.points,
        evidence_of(view, gauge),
        room_in(view, gauge, card.limits.account.provider if card.limits else None),
        card.title.partition(" · ")[0] if card.limits else "",
        bool(_stopping([row.gauge for row in card.rows])),
    )


def _recent(view: LedgerView, span_ms: int) -> tuple[int, int]:
    end = quarter_end(view.now)
    return end - span_ms, end
