"""Time as epoch milliseconds."""

import time
from collections.abc import Callable

SECOND_MS = 1_000
MINUTE_MS = 60 * SECOND_MS
# Every zone's offset is a whole number of quarter hours, so a quarter never straddles a bucket.
QUARTER_MS = 15 * MINUTE_MS
HOUR_MS = 60 * MINUTE_MS
DAY_MS = 24 * HOUR_MS
WEEK_MS = 7 * DAY_MS
END_OF_TIME = 2**62  # later than any call, and small enough for SQLite

Clock = Callable[[], int]


def now_ms() -> int:
    return time.time_ns() // 1_000_000


def quarter_start(at: int) -> int:
    """The start of the quarter of an hour that holds this moment. Sums are cached for whole quarters."""
    return at // QUARTER_MS * QUARTER_MS


def quarter_end(at: int) -> int:
    return quarter_start(at) + QUARTER_MS
