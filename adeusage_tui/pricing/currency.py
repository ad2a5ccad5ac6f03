"""The currency that money is shown in, at the European Central Bank's reference rate or a fixed one."""

from typing import Annotated

from msgspec import Meta, Struct

from adeusage_tui.config.spellings import currency_code
from adeusage_tui.core.money import Currency
from adeusage_tui.core.places import Places
from adeusage_tui.pricing.stored import exchange_rates_file, last_attempt, read_stored

_Rate = Annotated[float, Meta(ge=1e-9, le=1e9)]


class ExchangeRates(Struct):
    date: Annotated[str, Meta(pattern=r"^\d{4}-\d\d-\d\d$")]
    per_usd: dict[str, _Rate]
    fetched_at: int


def load_currency(places: Places, code: str, fixed_rate: float | None) -> Currency:
    """Dollars, with the reason in `problem`, when there is no rate."""
    code = currency_code(code)
    if code == "USD":
        return Currency()
    if fixed_rate is not None:
        return Currency(code, fixed_rate)
    path = exchange_rates_file(places)
    rates = read_stored(path, ExchangeRates)
    if rates and code in rates.per_usd:
        return Currency(code, rates.per_usd[code], rates.date, rates.fetched_at)
    if rates:
        cause = "the European Central Bank publishes none"
    elif problem := last_attempt(path).problem:
        cause = f"the download failed ({problem})"
    else:
        cause = "none has been downloaded yet"
    return Currency(problem=f"no rate for {code}: {cause}; exchange_rate in config.toml sets a fixed one")
