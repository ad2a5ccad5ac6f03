"""Reads a limit's reset time from the words of an error message."""

import re
from contextlib import suppress
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from adeusage_tui.core.clock import DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS
from adeusage_tui.core.errors import InputError
from adeusage_tui.core.zones import local_zone

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_UNITS_MS = {"d": DAY_MS, "h": HOUR_MS, "m": MINUTE_MS, "s": SECOND_MS}
_MOMENT = re.compile(
    rf"""(?:(?:at|on)\s)?
    (?:(?P<weekday>{"|".join(_WEEKDAYS)})[a-z]*,?\s)?
    (?:(?P<month>{"|".join(_MONTHS)})[a-z]*\s(?P<day>\d\d?)(?:st|nd|rd|th)?\b(?:,?\s(?P<year>\d{{4}}))?,?\s?(?:at\s)?)?
    (?:(?P<hour>\d\d?)(?=:|\s?[ap]m)(?::(?P<minute>\d\d))?\s?(?P<half>[ap]m)?)?
    (?:\s?\((?P<zone>[\w/+-]+)\))?""",
    re.I | re.X,
)


def reset_in_words(text: str, said_at: int) -> int | None:
    """The next moment that fits `7:20pm (Europe/Brussels)`, `Jul 25th, 2026 1:01 AM`, `Mon 9am` or `in 2 hours`."""
    if text.lower().startswith("in "):
        parts = re.findall(r"(\d{1,4}) ?([dhms])", text.lower())
        return said_at + sum(int(count) * _UNITS_MS[unit] for count, unit in parts) if parts else None
    if (words := _MOMENT.match(text)) and (words["hour"] or words["day"]):
        with suppress(ValueError, KeyError, OSError, OverflowError, InputError):  # no such date or zone
            return _next_fitting(words, said_at)
    return None


def _next_fitting(words: re.Match[str], said_at: int) -> int | None:
    hour = int(words["hour"] or 0)
    if words["half"]:
        hour = hour % 12 + 12 * (words["half"].lower() == "pm")
    said = datetime.fromtimestamp(said_at // 1000, ZoneInfo(words["zone"]) if words["zone"] else local_zone())
    first = said.replace(hour=hour, minute=int(words["minute"] or 0), second=0)
    for moment in (first + timedelta(days=days) for days in range(40)):
        if words["day"]:
            named = (int(words["year"] or moment.year), words["month"].lower(), int(words["day"]))
            fits = named == (moment.year, _MONTHS[moment.month - 1], moment.day)
        else:
            fits = not words["weekday"] or words["weekday"].lower() == _WEEKDAYS[moment.weekday()]
        # The words drop the seconds, so a reset in this very minute is not tomorrow's.
        if fits and (at := int(moment.timestamp()) * 1000) + MINUTE_MS > said_at:
            return at if at > said_at else at + MINUTE_MS
    return None
