"""Timestamps, however a file spells them."""

import math
import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from adeusage_tui.core.clock import DAY_MS, now_ms
from adeusage_tui.sources.kit.errors import BadRecordError

Timestamp = str | int | float | None  # the type of a timestamp field in a decoded line

_RELEASED_MS = 1_798_156_800_000  # so that a clock set back rejects nothing real
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)
_from_iso = datetime.fromisoformat
_SPACED_ZONE = re.compile(r" (Z|[+-][\d:]+)$")
# As seconds this is the year 5138 and as milliseconds 1973, so a number's size tells its unit.
_UNIT_BOUND = 10**11


def latest_possible_ms() -> int:
    return max(now_ms(), _RELEASED_MS) + 366 * DAY_MS


def epoch_ms(timestamp: Timestamp) -> int:
    """ISO 8601, taken as UTC when it names no zone, or seconds to nanoseconds since 1970."""
    if not isinstance(timestamp, str):
        return _from_number(timestamp)
    try:
        since = _from_iso(timestamp) - _EPOCH
    except (ValueError, TypeError):
        return _from_text(timestamp)
    return since.days * 86_400_000 + since.seconds * 1000 + since.microseconds // 1000  # twice as quick as dividing


def epoch_ms_or_zero(timestamp: Timestamp) -> int:
    """For a time that the record can do without."""
    try:
        return epoch_ms(timestamp)
    except BadRecordError:
        return 0


def elapsed_ms(sent: int, answered: int) -> int | None:
    """How long a call took, if its start is known and comes first."""
    return answered - sent if 0 < sent <= answered else None


def local_epoch_ms(timestamp: Timestamp) -> int:
    """For a CLI that writes this machine's local time where it names no zone."""
    at = epoch_ms(timestamp)
    with suppress(ValueError, TypeError, OverflowError, OSError):
        if isinstance(timestamp, str) and (moment := _from_iso(timestamp.strip())).tzinfo is None:
            return (moment.astimezone() - _EPOCH) // _MILLISECOND
    return at


def _from_text(timestamp: str) -> int:
    text = timestamp.strip().upper()
    try:
        if text.replace(".", "", 1).isdigit():
            return _from_number(float(text) if "." in text else int(text))
        moment = _from_iso(_SPACED_ZONE.sub(r"\1", text.replace("UTC", "Z").replace("/", "-")))
    except ValueError:
        raise BadRecordError("unreadable time") from None
    return (moment.replace(tzinfo=moment.tzinfo or UTC) - _EPOCH) // _MILLISECOND


def _from_number(number: float | None) -> int:
    if number is None:
        raise BadRecordError("no time")
    if not 0 <= number < _UNIT_BOUND * 10**9:
        raise BadRecordError("impossible time")
    if number < _UNIT_BOUND:
        return round(number * 1000)
    while number >= _UNIT_BOUND * 1000:
        number //= 1000
    return math.floor(number)
