"""Reads the European Central Bank's `eurofxref-daily.xml`."""

from xml.etree import ElementTree

import msgspec

from adeusage_tui.pricing.currency import ExchangeRates


def read_exchange_rates(data: bytes, fetched_at: int) -> ExchangeRates:
    """Raises ValueError for anything else."""
    try:
        (day,) = ElementTree.fromstring(data).iterfind(".//{*}Cube[@time]")
        per_euro = {"EUR": 1.0} | {cube.attrib["currency"]: float(cube.attrib["rate"]) for cube in day}
        per_usd = {code: rate / per_euro["USD"] for code, rate in per_euro.items()}
        return msgspec.convert({"date": day.get("time"), "per_usd": per_usd, "fetched_at": fetched_at}, ExchangeRates)
    except (ElementTree.ParseError, LookupError, ValueError, ZeroDivisionError) as error:
        raise ValueError("the answer is not a table of exchange rates") from error
