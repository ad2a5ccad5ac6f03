"""Adds the current tables of LiteLLM and genai-prices to the bundled price snapshot, with dated_prices.toml.

    pip download --no-deps litellm genai-prices
    python -m scripts.make_prices litellm-*.whl genai_prices-*.whl

Models and earlier prices stay in the snapshot, so that a release does not change what old calls cost.
"""

import argparse
import re
import tomllib
import zipfile
from collections.abc import Iterable, Mapping
from datetime import UTC, date, datetime
from decimal import Decimal
from pathlib import Path
from typing import Any

import msgspec

from adeusage_tui.core.clock import DAY_MS
from adeusage_tui.pricing.history import (
    SNAPSHOT_FILE,
    Downloaded,
    History,
    Snapshot,
    Timeline,
    read_snapshot,
    thresholds_of,
)
from adeusage_tui.pricing.litellm_table import read_table
from adeusage_tui.pricing.tariff import RateRow, Tariff, scaled, units
from scripts.genai_table import gaps_in, read_genai_table

DATED_FILE = Path(__file__).with_name("dated_prices.toml")
TABLE_IN_WHEEL = "litellm/model_prices_and_context_window_backup.json"
REGIONAL = Decimal("1.1")
EPOCH = date(1970, 1, 1)


def midnight_ms(day: date) -> int:
    return (day - EPOCH).days * DAY_MS


def dated_timeline(model: dict[str, Any], factor: Decimal) -> Timeline:
    def row(rates: list[Decimal | int]) -> RateRow:
        input, read, *writes, output = (units(rate * factor, 10**6) for rate in rates)
        write, write_1h = writes or (None, None)
        return RateRow(input, read, write, write_1h, output)

    timeline = []
    for period in (model | period for period in model["periods"]):
        bands = {int(above): row(rates) for above, rates in {0: period["rates"], **period.get("above", {})}.items()}
        tiers = {
            tier: {above: scaled(rates, multiplier) for above, rates in bands.items()}
            for tier, multiplier in period.get("tiers", {}).items()
        }
        search = units(period["search"]) if "search" in period else None
        tariff = Tariff(bands, tiers, search, period.get("fast"), period.get("us"))
        timeline.append((midnight_ms(period.get("from", EPOCH)), tariff))
    return timeline


def dated_timelines(models: Iterable[dict[str, Any]], listed: Iterable[str]) -> dict[str, Timeline]:
    timelines: dict[str, Timeline] = {}
    for model in models:
        timelines |= dict.fromkeys(model["names"], dated_timeline(model, Decimal(1)))
        for key, factor in (("also", Decimal(1)), ("regional", REGIONAL)):
            names = [name for name in listed if key in model and re.fullmatch(model[key], name)]
            timelines |= dict.fromkeys(names, dated_timeline(model, factor))
    return timelines


def one_model_a_line(timelines: Mapping[str, Timeline]) -> str:
    lines = (msgspec.json.encode({name: timelines[name]}).decode()[1:-1] for name in sorted(timelines))
    return "{\n" + ",\n".join(lines) + "\n}"


def make_snapshot(wheel: Path, day: date, target: Path, genai_wheel: Path | None = None) -> None:
    with zipfile.ZipFile(wheel) as archive:
        table = read_table(archive.read(TABLE_IN_WHEEL))
    history = History(read_snapshot(target) if target.exists() else Snapshot(0, 0, [], 0, {}, {}), Downloaded())
    listed = {name: history.listings(name) for name in history.snapshot.listed}
    for name, tariff in history.changes(table).items():
        listed.setdefault(name, []).append((midnight_ms(day), tariff))

    ours = tomllib.loads(DATED_FILE.read_text(encoding="utf-8"), parse_float=Decimal)
    dated = dated_timelines(ours["models"], listed)
    filled = {name: msgspec.json.decode(raw, type=Timeline) for name, raw in history.snapshot.filled.items()}
    if genai_wheel:
        filled = gaps_in(listed, dated, read_genai_table(genai_wheel), midnight_ms(day)) | filled
    sources = " and ".join("-".join(one.name.split("-")[:2]) for one in (wheel, genai_wheel) if one)
    fields = {
        "source": f'"{sources}, see LICENSE-LiteLLM and LICENSE-genai-prices"',
        "fetched_at": midnight_ms(day),
        "checked_at": midnight_ms(ours["checked"]),
        "thresholds": sorted(thresholds_of([*dated.values(), *listed.values(), *filled.values()])),
        "models": len(dated | listed | filled),
        "dated": one_model_a_line(dated),
        "listed": one_model_a_line(listed),
        "filled": one_model_a_line(filled),
    }
    text = "{\n" + ",\n".join(f'"{key}":{value}' for key, value in fields.items()) + "\n}\n"
    target.write_text(text, encoding="utf-8", newline="\n")
    print(f"{target}: {fields['models']:,} models")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("wheel", type=Path, help="LiteLLM's")
    parser.add_argument("genai_wheel", type=Path)
    parser.add_argument("--date", type=date.fromisoformat, default=datetime.now(UTC).date(), help="of the table")
    parser.add_argument("--to", type=Path, default=SNAPSHOT_FILE)
    arguments = parser.parse_args()
    make_snapshot(arguments.wheel, arguments.date, arguments.to, arguments.genai_wheel)
