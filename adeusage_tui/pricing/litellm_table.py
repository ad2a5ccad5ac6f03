"""Reads LiteLLM's `model_prices_and_context_window.json`."""

import json
import re
from decimal import Decimal
from typing import Any

from adeusage_tui.pricing.tariff import Bands, RateRow, Tariff, units

Entry = dict[str, Any]

_RATE_KEYS = (
    "input_cost_per_token",
    "cache_read_input_token_cost",
    "cache_creation_input_token_cost",
    "cache_creation_input_token_cost_above_1hr",
    "output_cost_per_token",
)
_TIERS = ("priority", "flex", "ultrafast")
_LONG_CONTEXT = re.compile(r"input_cost_per_token(_above_([1-9]\d{0,4})k_tokens)")
# More than any real rate: an entry that gives dollars per thousand or million tokens by mistake.
_MOST_PER_TOKEN = Decimal("0.005")
_MOST_PER_SEARCH = Decimal(1)
_MOST_MULTIPLIER = Decimal(100)


def read_table(data: bytes) -> dict[str, Tariff]:
    """The text models that have a price, by lower-case name. Raises ValueError for anything but such a table."""
    try:
        table = json.loads(data, parse_float=Decimal, parse_int=Decimal)
    except (ValueError, RecursionError) as error:
        raise ValueError("the answer is not JSON") from error
    tariffs = {}
    for name, entry in table.items() if isinstance(table, dict) else ():
        try:
            if name.isprintable() and entry["mode"] in ("chat", "responses") and "alias_of" not in entry:
                tariffs[name.lower()] = _tariff(entry)
        except (LookupError, TypeError, ValueError, AttributeError):
            continue  # no price per token, so the model shows as unpriced
    if not tariffs:
        raise ValueError("the answer lists no priced model")
    return tariffs


def _tariff(entry: Entry) -> Tariff:
    # xAI's long-context rates start at the threshold, everyone else's above it.
    shift = 1 if entry.get("litellm_provider") == "xai" else 0
    suffixes = {0: ""} | {int(key[2]) * 1000 - shift: key[1] for key in map(_LONG_CONTEXT.fullmatch, entry) if key}
    if "tiered_pricing" in entry and _RATE_KEYS[0] not in entry:
        bands = {int(_number(step["range"][0], Decimal(10**9))): _row(step) for step in entry["tiered_pricing"]}
    else:
        base = _row(entry)
        bands = {above: (suffix and _variant(entry, suffix)) or base for above, suffix in sorted(suffixes.items())}
    if not any(bands[0]):
        raise ValueError("the table writes 0 for prices that it does not know, too")
    tiers: dict[str, Bands] = {}
    for tier in _TIERS:
        rows = {above: _variant(entry, f"{suffix}_{tier}") for above, suffix in suffixes.items()}
        if rows[0]:
            tiers[tier] = {above: row for above, row in rows.items() if row}
    search = (entry.get("search_context_cost_per_query") or {}).get("search_context_size_medium")
    multipliers = entry.get("provider_specific_entry") or {}
    fast, us = (_number(multipliers[key], _MOST_MULTIPLIER) if key in multipliers else None for key in ("fast", "us"))
    fee = None if search is None else units(_number(search, _MOST_PER_SEARCH))
    return Tariff(bands, tiers, fee, fast, us, estimate="off_peak_pricing" in entry)


def _row(entry: Entry) -> RateRow:
    input, read, write, write_1h, output = _listed(entry, "")
    if input is None or output is None:
        raise ValueError("no input or output rate")
    return RateRow(input, read, input if write == 0 else write, write_1h or None, output)  # 0 stands for "no surcharge"


def _variant(entry: Entry, suffix: str) -> RateRow | None:
    """The rates under a suffix."""
    input, read, write, write_1h, output = (rate or None for rate in _listed(entry, suffix))
    return RateRow(input, read, write, write_1h, output) if input else None


def _listed(entry: Entry, suffix: str) -> list[int | None]:
    values = (entry.get(key + suffix) for key in _RATE_KEYS)
    return [None if value is None else units(_number(value, _MOST_PER_TOKEN)) for value in values]


def _number(value: object, most: Decimal) -> Decimal:
    if not isinstance(value, Decimal) or not 0 <= value <= most:
        raise ValueError("not a price")
    return value
