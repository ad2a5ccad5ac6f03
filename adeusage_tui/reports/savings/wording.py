"""Savings in words, for the command and the page."""

from adeusage_tui.core.money import Currency
from adeusage_tui.core.safe_text import Masker, unmasked
from adeusage_tui.query.tally import Tally
from adeusage_tui.reports.context.labels import label_text
from adeusage_tui.reports.savings.changes import Amount, Detail
from adeusage_tui.reports.savings.savings import SMALLEST_PERCENT
from adeusage_tui.text.figures import roughly, share_text

OVERLAP = "Savings overlap, so do not add them up."


def amount_text(amount: Amount, money: Currency) -> str:
    """`$28`, `$140–160` or `≤ $70`. Cents would claim more than a replay knows, so larger sums have none."""
    decimals = 0 if abs(money.amount(amount.high)) >= 10 else 2
    low, high = (money.show(end, decimals=decimals) for end in amount)
    return _range_text(amount.low <= 0 < amount.high, low, high, money.sign)


def shares_text(low: float, high: float) -> str:
    """`12%`, `28–32%` or `≤ 14%`."""
    first, last = share_text(max(low, 0)), share_text(high)
    return _range_text(low <= 0, first if first == last else first.removesuffix("%"), last)


def _range_text(is_bound: bool, low: str, high: str, sign: str = "") -> str:
    if is_bound:
        return high if high.startswith("<") else f"≤ {high}"
    return high if low == high else f"{low}–{high.removeprefix(sign)}"


def share_of_cost(amount: Amount, spent: Tally) -> str:
    return shares_text(amount.low / spent.cost, amount.high / spent.cost)


def roughly_shares(low: float, high: float) -> str:
    text = shares_text(low, high)
    return text if low <= 0 else roughly(text)


def weekly_text(weekly: tuple[float, float]) -> str:
    return f"{roughly_shares(*weekly)} of a week's limit"


def detail_text(detail: Detail, mask: Masker = unmasked) -> str:
    return detail.what if isinstance(detail.what, str) else label_text(detail.what, mask)


def nothing_to_save(spent: Tally) -> str:
    if not spent.calls:
        return "No calls in this period"
    if not spent.cost:
        return "No saving can be worked out without a price"
    return f"Nothing would have saved {SMALLEST_PERCENT}% or more"
