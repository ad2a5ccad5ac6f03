"""The rates of any call: the user's own prices first, then the table's on the call's day."""

import sys
from bisect import bisect_left
from collections.abc import Mapping
from itertools import chain
from pathlib import Path
from typing import Literal, NamedTuple

from adeusage_tui.config.settings import PriceOverride
from adeusage_tui.core.clock import DAY_MS
from adeusage_tui.core.errors import InputError
from adeusage_tui.core.places import Places
from adeusage_tui.core.safe_text import printable
from adeusage_tui.pricing.history import Downloaded, History, Timeline, read_snapshot, tariff_on, thresholds_of
from adeusage_tui.pricing.local import is_local
from adeusage_tui.pricing.names import Candidate, candidates, stand_in
from adeusage_tui.pricing.rates import Basis, Rates
from adeusage_tui.pricing.stored import exchange_rates_file, prices_file, read_stored
from adeusage_tui.pricing.tariff import RateRow, Tariff, units

_MILLION = 10**6


class _Match(NamedTuple):
    name: str
    basis: Basis
    timeline: Timeline
    mode: str = ""  # "fast" or a service tier, where the model's name asks for one
    is_own: bool = False  # the rates are from the config


class PriceBook:
    def __init__(self, history: History, overrides: Mapping[str, PriceOverride]) -> None:
        self._history = history
        self._overrides = {name.strip().lower(): price for name, price in overrides.items()}
        self._matches: dict[str, _Match | None] = {}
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
        """The rates of a call, or None when its price is unknown. A model costs the same whichever CLI called it."""
        key = (model, at_ms // DAY_MS, bisect_left(self.thresholds, prompt_tokens), speed, tier, geo)
        if key not in self._by_day:
            self._by_day[key] = self._look_up(*key)
        return self._by_day[key]

    def thresholds_for(self, model: str) -> tuple[int, ...]:
        """The prompt sizes past which this model's rates change, or ever did. Most models have none."""
        if match := self._match(model):
            return tuple(sorted(thresholds_of([match.timeline])))
        return self.thresholds if stand_in(model, sys.maxsize) else ()

    def _look_up(self, model: str, day: int, band: int, speed: str, tier: str, geo: str) -> Rates | None:
        match = self._match(model)
        if match is None and (other := stand_in(model, day)):
            rates = self._look_up(other, day, band, speed, tier, geo)
            return rates and rates._replace(basis="family")
        if match is None:
            return None
        tariff = tariff_on(match.timeline, day)
        key = (model, id(tariff), band, speed, tier, geo)
        if key not in self._by_tariff:
            prompt_tokens = self.thresholds[band - 1] + 1 if band else 0
            if match.is_own:  # the user's price is what they pay, in any mode
                rates = tariff.rates(match.name, match.basis, prompt_tokens, "", "", "")._replace(assumed=())
            else:
                speed, tier = ("fast", tier) if match.mode == "fast" else (speed, match.mode or tier)
                rates = tariff.rates(match.name, match.basis, prompt_tokens, speed, tier, geo)
            self._by_tariff[key] = rates
        return self._by_tariff[key]

    def knows(self, model: str) -> bool:
        return self._match(model) is not None

    def _match(self, model: str) -> _Match | None:
        if model not in self._matches:
            self._matches[model] = self._first_match(model)
        return self._matches[model]

    def _first_match(self, model: str, followed: tuple[str, ...] = ()) -> _Match | None:
        """The prices under the first of a model's candidate names that has any.

        `followed` are the names whose `as` in the config led here.
        """
        written = Candidate(model.strip().lower(), "exact")
        for name, basis, mode in chain([written], candidates(model)):
            if name in self._overrides and name not in followed:
                price, basis = self._overrides[name], "override" if basis == "exact" else basis
                if price.same_as is None:
                    return _Match(name, basis, [(0, _own_tariff(price))], is_own=True)
                if other := self._first_match(price.same_as, (*followed, name)):
                    return other._replace(basis="family" if other.basis == "family" else basis, mode=mode or other.mode)
                return None
            if name in self._history and not is_local(model):
                return _Match(name, basis, self._history.timeline(name), mode)
        return None


def _own_tariff(price: PriceOverride) -> Tariff:
    given = (price.input, price.cache_read, price.cache_write, price.cache_write_1h, price.output)
    input, read, write, write_1h, output = (None if rate is None else units(rate, _MILLION) for rate in given)
    search = None if price.web_search is None else units(price.web_search)
    return Tariff({0: RateRow(input or 0, read, write, write_1h, output)}, search=search)


def load_prices(places: Places, overrides: Mapping[str, PriceOverride]) -> PriceBook:
    downloaded = read_stored(prices_file(places), Downloaded) or Downloaded()
    book = PriceBook(History(read_snapshot(), downloaded), overrides)
    for name, price in overrides.items():
        if price.same_as and not book.knows(name):
            cause = "no price is known for that model; check its name, or give input and output instead"
            raise InputError(printable(f'{places.config_file}: prices."{name}".as = "{price.same_as}": {cause}'))
    return book


def price_files(places: Places) -> list[Path]:
    """The downloaded files. When one of them changes, the prices and the currency must be loaded again."""
    return [prices_file(places), exchange_rates_file(places)]
