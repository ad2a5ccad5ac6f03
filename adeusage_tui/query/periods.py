"""Runs of days in a time zone, and the slots they are cut into."""

import re
from datetime import UTC, date, datetime, time, timedelta
from typing import Literal, NamedTuple
from zoneinfo import ZoneInfo

from adeusage_tui.core.clock import HOUR_MS, QUARTER_MS
from adeusage_tui.core.errors import InputError
from adeusage_tui.core.zones import local_time

Resolution = Literal["hour", "day"]

MAX_SLOTS = 100_000
_LAST_DAYS = {"today": 1, "7d": 7, "30d": 30, "90d": 90}
_YEARS = range(1970, 3000)


class Slot(NamedTuple):
    start: int
    name: str  # `2026-10-25`, or `2026-10-25T02:00:00+01:00`


class Period(NamedTuple):
    """Both days are included."""

    first: date
    last: date
    zone: ZoneInfo

    @property
    def days(self) -> int:
        return (self.last - self.first).days + 1

    @property
    def start(self) -> int:
        return day_start(self.first, self.zone)

    @property
    def end(self) -> int:
        return day_start(self.last + timedelta(days=1), self.zone)

    def slots(self, resolution: Resolution) -> list[Slot]:
        """In order; each lasts until the next."""
        count = self.days * (24 if resolution == "hour" else 1)
        if count > MAX_SLOTS:
            raise InputError(f"{self.first} to {self.last} is {count:,} {resolution}s; the limit is {MAX_SLOTS:,}")
        if resolution == "day":
            days = (self.first + timedelta(days=offset) for offset in range(self.days))
            return [Slot(day_start(day, self.zone), day.isoformat()) for day in days]
        slots, at, end = [], self.start, self.end
        while at < end:
            moment = local_time(at, self.zone)
            slots.append(Slot(at, moment.isoformat()))
            step = HOUR_MS - moment.minute * 60_000 - moment.second * 1000
            if local_time(at + step, self.zone).utcoffset() != moment.utcoffset():
                # The clock may change within the hour, or by half of one.
                steps = range(QUARTER_MS, step, QUARTER_MS)
                step = next((s for s in steps if local_time(at + s, self.zone).utcoffset() != moment.utcoffset()), step)
            at += step
        return slots


def day_of(at: int, zone: ZoneInfo) -> date:
    return local_time(at, zone).date()


def day_start(day: date, zone: ZoneInfo) -> int:
    """Where the clock skips midnight, this is the moment of the skip."""
    return int(datetime.combine(day, time(), zone).astimezone(UTC).timestamp()) * 1000


def parse_day(text: str) -> date:
    """Year first, since 01/02/2026 is two different days."""
    match = re.fullmatch(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)|(\d{4})(\d\d)(\d\d)", text.strip())
    if not match:
        raise InputError(f"cannot read the date {text!r}; write it as YYYY-MM-DD")
    year, month, day = (int(part) for part in match.groups() if part)
    if year not in _YEARS:
        raise InputError(f"the date {text!r} is not between {_YEARS[0]} and {_YEARS[-1]}")
    try:
        return date(year, month, day)
    except ValueError as error:
        raise InputError(f"the date {text!r} does not exist") from error


def period_between(first: date, last: date, zone: ZoneInfo) -> Period:
    if first > last:
        raise InputError(f"the period starts on {first}, after its end on {last}")
    return Period(first, last, zone)


def named_period(name: str, now: int, zone: ZoneInfo, call_span: tuple[int, int] | None) -> Period:
    """`week` begins on Monday; it and `month` end today."""
    today = day_of(now, zone)
    if name in _LAST_DAYS:
        return Period(today - timedelta(days=_LAST_DAYS[name] - 1), today, zone)
    if name == "yesterday":
        return Period(today - timedelta(days=1), today - timedelta(days=1), zone)
    if name == "week":
        return Period(today - timedelta(days=today.weekday()), today, zone)
    if name == "month":
        return Period(today.replace(day=1), today, zone)
    if name == "all":
        first, last = call_span or (now, now)
        return Period(day_of(first, zone), day_of(last, zone), zone)
    raise InputError(f"unknown period {name!r}; use today, yesterday, 7d, 30d, 90d, week, month or all")
