"""What downloads leave in the data folder."""

from pathlib import Path
from typing import TypeVar

import msgspec

from adeusage_tui.core.places import Places

Record = TypeVar("Record")


class DownloadAttempt(msgspec.Struct):
    """The last try at one download."""

    at: int = 0
    failures: int = 0  # in a row
    problem: str | None = None


def prices_file(places: Places) -> Path:
    return places.data_dir / "prices.json"


def exchange_rates_file(places: Places) -> Path:
    return places.data_dir / "exchange-rates.json"


def attempt_file(download: Path) -> Path:
    return download.with_suffix(".attempt.json")


def last_attempt(download: Path) -> DownloadAttempt:
    return read_stored(attempt_file(download), DownloadAttempt) or DownloadAttempt()


def read_stored(path: Path, shape: type[Record]) -> Record | None:
    """None for a file that is missing or damaged."""
    try:
        return msgspec.json.decode(path.read_bytes(), type=shape)
    except (OSError, ValueError):
        return None
