"""Downloads prices and exchange rates: at most daily between all processes, and less often while it fails."""

import sqlite3
from collections.abc import Callable
from pathlib import Path

import msgspec

from adeusage_tui.core.clock import DAY_MS, QUARTER_MS
from adeusage_tui.core.files import replacing
from adeusage_tui.core.locks import file_lock
from adeusage_tui.core.places import Places
from adeusage_tui.pricing.currency import ExchangeRates
from adeusage_tui.pricing.download import download
from adeusage_tui.pricing.history import Downloaded, History, read_snapshot
from adeusage_tui.pricing.stored import (
    DownloadAttempt,
    attempt_file,
    exchange_rates_file,
    last_attempt,
    prices_file,
    read_stored,
)

PRICES_URL = "https://raw.githubusercontent.com/BerriAI/litellm/main/model_prices_and_context_window.json"
EXCHANGE_RATES_URL = "https://www.ecb.europa.eu/stats/eurofxref/eurofxref-daily.xml"
_MOST_EXCHANGE_RATE_BYTES = 2**20


def refresh_prices(places: Places, now_ms: int, url: str = PRICES_URL) -> bool:
    """Downloads the prices if that is due, and returns whether one changed. A changed price applies from today."""
    path = prices_file(places)

    def fetch() -> bool:
        from adeusage_tui.pricing.litellm_table import read_table

        table = read_table(download(url))
        held = read_stored(path, Downloaded)
        if held is None and path.exists():
            path.replace(path.with_suffix(f".damaged-{now_ms}.json"))
        history = History(read_snapshot(), held or Downloaded())
        changes = history.changes(table)
        # A clock that is years behind must not date a change before the prices that it replaces.
        seen_at = max(now_ms, history.snapshot.fetched_at + 1)
        for name, tariff in changes.items():
            history.downloaded.listed.setdefault(name, []).append((seen_at, tariff))
        _store(path, Downloaded(now_ms, history.downloaded.listed))
        return bool(changes)

    return _when_due(path, now_ms, fetch)


def refresh_exchange_rates(places: Places, now_ms: int, url: str = EXCHANGE_RATES_URL) -> bool:
    """Downloads the exchange rates if that is due, and returns whether they or their date changed."""
    path = exchange_rates_file(places)

    def fetch() -> bool:
        from adeusage_tui.pricing.ecb_rates import read_exchange_rates

        rates = read_exchange_rates(download(url, _MOST_EXCHANGE_RATE_BYTES), now_ms)
        held = read_stored(path, ExchangeRates)
        _store(path, rates)
        return held is None or (held.date, held.per_usd) != (rates.date, rates.per_usd)

    return _when_due(path, now_ms, fetch)


def _when_due(path: Path, now_ms: int, fetch: Callable[[], bool]) -> bool:
    if not _due(last_attempt(path), now_ms):
        return False
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with file_lock(path.with_suffix(".lock")) as held:
            before = last_attempt(path)
            return held and _due(before, now_ms) and _attempt(path, now_ms, before.failures, fetch)
    except (OSError, sqlite3.Error):  # nothing could be kept anyway
        return False


def _attempt(path: Path, now_ms: int, failures: int, fetch: Callable[[], bool]) -> bool:
    # Noted first, so that a process that is ended halfway backs off too.
    _store(attempt_file(path), DownloadAttempt(now_ms, failures + 1, "it has not finished"))
    try:
        changed = fetch()
    except (OSError, ValueError) as error:
        _store(attempt_file(path), DownloadAttempt(now_ms, failures + 1, str(error)))
        return False
    _store(attempt_file(path), DownloadAttempt(now_ms))
    return changed


def _due(attempt: DownloadAttempt, now_ms: int) -> bool:
    wait = min(QUARTER_MS * 2 ** min(attempt.failures - 1, 7), DAY_MS) if attempt.failures > 0 else DAY_MS
    # An attempt far in the future was made before the clock was set back.
    return abs(now_ms - attempt.at) >= wait


def _store(path: Path, record: msgspec.Struct) -> None:
    with replacing(path) as file:
        file.write(msgspec.json.encode(record))
