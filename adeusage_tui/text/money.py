"""Costs in words, and what it takes to word an answer."""

from typing import NamedTuple, Protocol
from zoneinfo import ZoneInfo

from adeusage_tui.core.money import Currency, decimal_text
from adeusage_tui.text.figures import short_count


class Locale(NamedTuple):
    """The time, zone and currency in which an answer is put into words."""

    now: int
    zone: ZoneInfo
    currency: Currency


class Costed(Protocol):
    """What this module needs of a tally."""

    @property
    def calls(self) -> int: ...
    @property
    def cost(self) -> int: ...
    @property
    def unpriced(self) -> int: ...
    @property
    def is_partial(self) -> bool: ...


def known_cost(tally: Costed) -> int | None:
    """The cost of the priced calls, or None when no call with usage has a price."""
    return None if tally.unpriced and not tally.cost and tally.unpriced >= tally.calls else tally.cost


def exact_cost_text(tally: Costed) -> str | None:
    """The known cost in exact dollars, for JSON and CSV."""
    cost = known_cost(tally)
    return None if cost is None else decimal_text(cost)


def shown_cost(tally: Costed, money: Currency, decimals: int | None = None) -> str:
    """The cost for people, marked as a lower bound where some calls have no price or too few tokens."""
    return money.show(tally.cost, partial=tally.is_partial, decimals=decimals)


def money_axis_label(amount: float, currency: Currency) -> str:
    """A round amount, already in that currency, as a chart's axis shows it."""
    if amount >= 1000 or amount == round(amount):
        return currency.sign + short_count(amount)
    return currency.sign + (f"{amount:.2f}" if round(amount, 2) == round(amount, 8) else f"{amount:.8f}".rstrip("0"))
