"""The rates of any call: the user's own prices first, then the table's on the call's day."""

import sys
from bisect import bisect_left
from collections.abc import Mapping
from pathlib import Path
from typing import Literal

from adeusage_tui.config.settings import PriceOverride
from adeusage_tui.core.clock import DAY_MS
from adeusage_tui.core.places import Places
from adeusage_tui.pricing.history import Downloaded, History, Timeline, read_snapshot, tariff_on, thresholds_of
from adeusage_tui.pricing.names import candidates, stand_in
from adeusage_tui.pricing.rates import Basis, Rates
from adeusage_tui.pricing.stored import exchange_rates_file, prices_file, read_stored
from adeusage_tui.pricing.tariff import Tariff, filled_row, units

_MILLION = 10**6


class PriceBook:
    def __init__(self, history: History, overrides: Mapping[str, PriceOverride]) -> None:
        self._history = history
        self._overrides = {name.strip().lower(): price for name, price in overrides.items()}
        self._matches: dict[str, tuple[str, Basis, Timeline] | None] = {}
        self._by_day: dict[tuple[str, int, int, str, str, str], Rates | None] = {}
        self._by_tariff: dict[tuple[str, int, int, str, str, str], Rates] = {}

        snapshot, downloaded = history.snapshot, history.downloaded
        self.thresholds = tuple(sorted({*snapshot.thresholds, *thresholds_of(downloaded.listed.values())}))
        self.source: Literal["litellm", "snapshot"] = (
            "litellm" if downloaded.fetched_at > snapshot.fetched_at else "snapshot"
        )
        self.fetched_at = max(downloaded.fetched_at, snapshot.fetched_at)
        self.model_count = len(history) + sum(name not in history for name in self._overrides)

    def rates(
        self, provider: str, model: str, at_ms: int, prompt_tokens: int, speed: str = "", tier: str = "", geo: str = ""
    ) -> Rates | None:
        """None when the price is unknown. A model costs the same whichever CLI called it."""
        key = (model, at_ms // DAY_MS, bisect_left(self.thresholds, prompt_tokens), speed, tier, geo)
        if key not in self._by_day:
            self._by_day[key] = self._look_up(*key)
        return self._by_day[key]

    def thresholds_for(self, model: str) -> tuple[int, ...]:
        """The prompt sizes past which this model's rates change, or ever did. Most models have none."""
        if match := self._match(model):
            return tuple(sorted(thresholds_of([match[2]])))
        return self.thresholds if stand_in(model, sys.maxsize) else ()

    def _look_up(self, model: str, day: int, band: int, speed: str, tier: str, geo: str) -> Rates | None:
        match = self._match(model)
        if match is None and (other := stand_in(model, day)):
            rates = self._look_up(other, day, band, speed, tier, geo)
            return rates and rates._replace(basis="family")
        if match is None:
            return None
        name, basis, timeline = match
        tariff = tariff_on(timeline, day)
        key = (model, id(tariff), band, speed, tier, geo)
        if key not in self._by_tariff:
            if name in self._overrides:  # the user's price is what they pay, in any mode
                speed = tier = geo = ""
            prompt_tokens = self.thresholds[band - 1] + 1 if band else 0
            self._by_tariff[key] = tariff.rates(name, basis, prompt_tokens, speed, tier, geo)
        return self._by_tariff[key]

    def _match(self, model: str) -> tuple[str, Basis, Timeline] | None:
        if model not in self._matches:
            self._matches[model] = self._first_match(model)
        return self._matches[model]

    def _first_match(self, model: str) -> tuple[str, Basis, Timeline] | None:
        written = model.strip().lower()
        if written in self._overrides:
            return written, "override", self._own_timeline(written)
        for name, basis in candidates(model):
            if name in self._overrides:
                return name, "override" if basis == "exact" else basis, self._own_timeline(name)
            if name in self._history:
                return name, basis, self._history.timeline(name)
        return None

    def _own_timeline(self, name: str) -> Timeline:
        price = self._overrides[name]
        cache = (price.cache_read, price.cache_write, price.cache_write_1h)
        read, write, write_1h = (None if rate is None else units(rate, _MILLION) for rate in cache)
        row = filled_row(name, units(price.input, _MILLION), read, write, write_1h, units(price.output, _MILLION))
        search = None if price.web_search is None else units(price.web_search)
        return [(0, Tariff({0: row}, search=search))]


def load_prices(places: Places, overrides: Mapping[str, PriceOverride]) -> PriceBook:
    downloaded = read_stored(prices_file(places), Downloaded) or Downloaded()
    return PriceBook(History(read_snapshot(), downloaded), overrides)


def price_files(places: Places) -> list[Path]:
    """When one of these changes, prices and currency are worth loading again."""
    return [prices_file(places), exchange_rates_file(places)]
