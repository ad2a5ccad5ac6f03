"""Reads the table in a genai-prices wheel, and finds what it adds to LiteLLM's."""

import ast
import re
import zipfile
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from decimal import Decimal
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from adeusage_tui.core.clock import DAY_MS
from adeusage_tui.pricing.history import Timeline, tariff_on
from adeusage_tui.pricing.names import candidates, vendor_prefix
from adeusage_tui.pricing.tariff import RateRow, Tariff, units

TABLE_IN_WHEEL = "genai_prices/data.py"
# The providers that sell their own models, and how those are called. Some resell others' too.
MAKERS = {
    "anthropic": ("claude",),
    "openai": ("gpt", "o1", "o3", "o4", "codex"),
    "google": ("gemini",),
    "x-ai": ("grok",),
    "zai": ("glm",),
    "minimax": ("minimax",),
    "moonshotai": ("kimi", "moonshot"),
    "deepseek": ("deepseek",),
    "mistral": ("mistral", "codestral", "devstral", "magistral", "ministral"),
    "meta": ("muse",),
    "cursor": ("composer",),
    "github-copilot": ("mai-",),
}
RATE_KEYS = ("input_mtok", "cache_read_mtok", "cache_write_mtok", "cache_write_1h_mtok", "output_mtok")

Node = dict[str, Any]


def value_of(node: ast.expr) -> Any:
    """The table is Python source. It is read and not run: each call becomes a dict of its arguments."""
    match node:
        case ast.Call(func=ast.Name(id="Decimal"), args=[ast.Constant(value=str(text))]):
            return Decimal(text)
        case ast.Call():
            return {"args": list(map(value_of, node.args))} | {one.arg: value_of(one.value) for one in node.keywords}
        case ast.List():
            return list(map(value_of, node.elts))
        case ast.Constant():
            return node.value
    return None


def tariff_of(prices: Node) -> Tariff | None:
    """None for a model that is free, or not priced by the token."""
    rates = [prices.get(key) for key in RATE_KEYS]
    if not rates[0] or not rates[-1]:
        return None

    def rate_above(rate: Node | Decimal | None, above: int) -> int | None:
        if isinstance(rate, dict):
            steps = {0: rate["base"]} | {tier["start"]: tier["price"] for tier in rate["tiers"]}
            rate = steps[max(start for start in steps if start <= above)]
        return None if rate is None else units(rate, 10**6)

    def row(above: int) -> RateRow:
        input, read, write, write_1h, output = (rate_above(rate, above) for rate in rates)
        return RateRow(input or 0, read, write, write_1h, output)

    starts = {0, *(tier["start"] for rate in rates if isinstance(rate, dict) for tier in rate["tiers"])}
    fee = prices.get("web_searches_kcount")
    return Tariff({above: row(above) for above in sorted(starts)}, search=units(fee, 1000) if fee else None)


def timeline_of(model: Node, is_resold: bool) -> Timeline:
    """Where the price changes with the hour, the peak price stands as an estimate."""
    is_estimate = is_resold or "Imported from OpenRouter" in model.get("price_comments", "")
    prices, timeline = model.get("prices", []), Timeline()
    for period in prices if isinstance(prices, list) else [{"prices": prices}]:
        if (tariff := tariff_of(period["prices"])) is None:
            return []
        constraint = period.get("constraint") or {}
        if "start_time" in constraint:
            start, usual = timeline.pop()
            timeline.append((start, replace(max(usual, tariff, key=lambda one: one.bands[0][0]), estimate=True)))
        else:
            day = constraint["start_date"]["args"] if constraint else (1970, 1, 1)
            timeline.append((int(datetime(*day, tzinfo=UTC).timestamp()) * 1000, replace(tariff, estimate=is_estimate)))
    return timeline


def names_in(match: Node) -> Iterator[str]:
    """Those that it gives in full. Its patterns would take in lookalikes."""
    if "equals" in match:
        yield match["equals"].lower()
    for part in match.get("or_", []):
        yield from names_in(part)


def read_genai_table(wheel: Path) -> dict[str, Timeline]:
    """The makers' prices and OpenRouter's, under the names that LiteLLM would give them."""
    with zipfile.ZipFile(wheel) as archive:
        assignment = ast.parse(archive.read(TABLE_IN_WHEEL)).body[-1]
    assert isinstance(assignment, ast.AnnAssign) and assignment.value
    table = {}
    for provider in value_of(assignment.value):
        is_router, starts = provider["id"] == "openrouter", MAKERS.get(provider["id"], ())
        for model in provider["models"] if is_router or starts else ():
            if is_router:
                names = [f"openrouter/{model['id'].lower()}"] * ("/" in model["id"])
            else:
                own = (model["id"].lower(), *names_in(model["match"]))
                names = [vendor_prefix(name) + name for name in own if name.startswith(starts)]
            if timeline := timeline_of(model, is_router):
                # What a name without a version means changes, and a colon marks a router's option.
                table |= {
                    name: timeline for name in names if re.search(r"\d", name) and not re.search("latest|:", name)
                }
    return table


def gaps_in(
    listed: Mapping[str, Timeline], dated: Mapping[str, Timeline], table: Mapping[str, Timeline], now: int
) -> dict[str, Timeline]:
    """The models that the others lack, and the earlier prices and further rates of those on which both agree."""
    gaps: dict[str, Timeline] = {}
    for name, timeline in sorted(table.items(), key=lambda item: (item[0].startswith("openrouter/"), item[0])):
        if name in dated:
            continue
        if name in listed:
            theirs, current = listed[name][-1][1], tariff_on(timeline, now // DAY_MS)
            if len(listed[name]) == 1 and current.agrees_with(theirs):
                joined = [(at, one.updated(theirs) if one.agrees_with(theirs) else one) for at, one in timeline]
                if joined[1:] or joined[0][1].bands != theirs.bands:
                    gaps[name] = joined
        elif not any(
            one.basis == "exact" and (one.name in listed or one.name in dated or one.name in gaps)
            for one in candidates(name)
        ):
            gaps[name] = timeline
    return gaps
