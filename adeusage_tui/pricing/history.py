"""What each model cost over time: the bundled snapshot, plus the changes that downloads have shown since."""

from collections.abc import Iterable, Mapping
from itertools import groupby
from pathlib import Path

import msgspec
from msgspec import Raw, Struct

from adeusage_tui.core.clock import DAY_MS
from adeusage_tui.pricing.tariff import Tariff

SNAPSHOT_FILE = Path(__file__).with_name("snapshot.json")

# Oldest first. Each tariff holds from the start of the UTC day of its time, and the first also before it.
Timeline = list[tuple[int, Tariff]]


class Snapshot(Struct):
    """The bundled prices, written by scripts/make_prices.py.

    A timeline is decoded when its model is first asked for.
    """

    fetched_at: int
    checked_at: int  # up to here `dated` is complete
    thresholds: list[int]
    models: int
    dated: dict[str, Raw]  # our own table, with the vendors' dates
    listed: dict[str, Raw]  # LiteLLM's, dated by when each change was first seen
    filled: dict[str, Raw] = {}  # from genai-prices, where that tells more than LiteLLM; it counts like `dated`


class Downloaded(Struct):
    """The prices that downloads have shown. A model has an entry only where its price differed from the one before."""

    fetched_at: int = 0
    listed: dict[str, Timeline] = {}


def read_snapshot(path: Path = SNAPSHOT_FILE) -> Snapshot:
    return msgspec.json.decode(path.read_bytes(), type=Snapshot)


def thresholds_of(timelines: Iterable[Timeline]) -> set[int]:
    return {above for timeline in timelines for _, tariff in timeline for above in tariff.bands if above}


class History:
    def __init__(self, snapshot: Snapshot, downloaded: Downloaded) -> None:
        self.snapshot = snapshot
        self.downloaded = downloaded

    def __contains__(self, name: str) -> bool:
        return self._is_bundled(name) or name in self.downloaded.listed

    def __len__(self) -> int:
        return self.snapshot.models + sum(not self._is_bundled(name) for name in self.downloaded.listed)

    def _is_bundled(self, name: str) -> bool:
        return name in self.snapshot.listed or name in self.snapshot.dated or name in self.snapshot.filled

    def listings(self, name: str) -> Timeline:
        """Each change of the model's entry in LiteLLM's table."""
        seen = _decoded(self.snapshot.listed, name) + self.downloaded.listed.get(name, [])
        return [next(run) for _, run in groupby(sorted(seen, key=_time), key=lambda listing: listing[1])]

    def changes(self, table: Mapping[str, Tariff]) -> dict[str, Tariff]:
        """The entries of a new table that differ from the last one seen."""
        latest = {name: listings[-1][1] for name in table if (listings := self.listings(name))}
        return {name: tariff for name, tariff in table.items() if tariff != latest.get(name)}

    def timeline(self, name: str) -> Timeline:
        """A model's prices over time. The vendors' own dates come first, and LiteLLM's listings add later changes."""
        dated = _decoded(self.snapshot.dated, name) or _decoded(self.snapshot.filled, name)
        timeline = list(dated)
        for at, listed in self.listings(name):
            announced = any(start > at and tariff.agrees_with(listed) for start, tariff in dated)
            if dated and (at <= self.snapshot.checked_at or announced):
                continue
            timeline.append((at, tariff_on(timeline, at // DAY_MS).updated(listed) if timeline else listed))
            timeline.sort(key=_time)
        return timeline


def tariff_on(timeline: Timeline, day: int) -> Tariff:
    return next((tariff for at, tariff in reversed(timeline) if at // DAY_MS <= day), timeline[0][1])


def _decoded(timelines: Mapping[str, Raw], name: str) -> Timeline:
    return msgspec.json.decode(timelines[name], type=Timeline) if name in timelines else []


def _time(listing: tuple[int, Tariff]) -> int:
    return listing[0]
