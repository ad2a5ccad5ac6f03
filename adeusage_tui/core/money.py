"""Money as whole units of 10⁻¹¹ dollars, in which every listed per-token rate is exact."""

from decimal import Decimal
from typing import NamedTuple

UNITS_PER_USD = 10**11

_SIGNS = {"USD": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "INR": "₹", "KRW": "₩"}
_DECIMALS = {  # ISO 4217, where they are not 2
    **dict.fromkeys(("CLP", "ISK", "JPY", "KRW", "PYG", "UGX", "VND", "XAF", "XOF"), 0),
    **dict.fromkeys(("BHD", "IQD", "JOD", "KWD", "LYD", "OMR", "TND"), 3),
}


def decimals_of(currency: str) -> int:
    return _DECIMALS.get(currency.upper(), 2)


def billed_text(amount: float, currency: str) -> str:
    """An amount that a vendor gave in the currency of its bill."""
    return f"{Currency(currency.upper()).sign}{amount:,.{decimals_of(currency)}f}"


def to_decimal(units: int) -> Decimal:
    return Decimal(units) / UNITS_PER_USD


def decimal_text(units: int) -> str:
    """Exact dollars, never in exponent form."""
    return f"{to_decimal(units):f}"


class Currency(NamedTuple):
    """What money is shown in."""

    code: str = "USD"
    per_usd: float = 1.0
    date: str | None = None  # of the reference rate; None for dollars and for a fixed rate
    fetched_at: int | None = None
    problem: str | None = None  # why these are dollars although another currency was asked for

    @property
    def sign(self) -> str:
        return _SIGNS.get(self.code, f"{self.code} ")

    def amount(self, units: float) -> float:
        return units / UNITS_PER_USD * self.per_usd

    def sheet_amount(self, units: float) -> float:
        """The amount for a spreadsheet, without the noise of floating point."""
        return round(self.amount(units), 8)

    def show(self, units: float | None, *, partial: bool = False, decimals: int | None = None) -> str:
        """An amount for people. It is `?` for an unknown price, and has `≥` before it if `partial`."""
        if units is None or (partial and not units):
            return "?"
        if decimals != 0:
            decimals = max(decimals_of(self.code) + (decimals or 2) - 2, 0)
        amount, least = self.amount(units), 10.0**-decimals
        if not partial and 0 < amount < least / 2:
            return f"<{self.sign}{least:.{decimals}f}"
        return f"{'≥' if partial else ''}{'-' if amount < 0 else ''}{self.sign}{abs(amount):,.{decimals}f}"
