"""Runs of days in a time zone, and the buckets they are cut into."""

import re
from collections.abc import Callable
from datetime import UTC, date, datetime, time, timedelta
from typing import Literal, NamedTuple, get_args
from zoneinfo import ZoneInfo

from adeusage_tui.core.clock import HOUR_MS, QUARTER_MS
from adeusage_tui.core.errors import InputError
from adeusage_tui.core.zones import local_time

Resolution = Literal["hour", "day", "week", "month"]

RESOLUTIONS: tuple[Resolution, ...] = get_args(Resolution)
MAX_BUCKETS = 100_000
_LAST_DAYS = {"today": 1, "7d": 7, "30d": 30, "90d": 90}
_YEARS = range(1970, 3000)
_BUCKET_NAME: dict[str, Callable[[date], str]] = {
    "day": date.isoformat,
    "week": lambda day: (day - timedelta(days=day.weekday())).isoformat(),
    "month": lambda day: day.isoformat()[:7],
}


class Bucket(NamedTuple):
    """An hour, day, week or month of a period. It lasts until the next one starts."""

    start: int
    name: str  # `2026-10-25T02:00:00+01:00`, `2026-10-25` (for a week, its Monday) or `2026-10`


class Period(NamedTuple):
    """A run of days in a zone. The first and the last are both included."""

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

    def check_size(self, resolution: Resolution) -> None:
        """Refuses a period that has too many hours or days to list."""
        count, unit = (self.days * 24, "hours") if resolution == "hour" else (self.days, "days")
        if count > MAX_BUCKETS:
            raise InputError(f"{self.first} to {self.last} is {count:,} {unit}; the limit is {MAX_BUCKETS:,}")

    def buckets(self, resolution: Resolution) -> list[Bucket]:
        """The period cut up, in order. Its first week or month starts when it does."""
        self.check_size(resolution)
        if resolution == "hour":
            return self._hours()
        first_days: dict[str, date] = {}
        for offset in range(self.days):
            day = self.first + timedelta(days=offset)
            first_days.setdefault(_BUCKET_NAME[resolution](day), day)
        return [Bucket(day_start(day, self.zone), name) for name, day in first_days.items()]

    def _hours(self) -> list[Bucket]:
        hours, at, end = [], self.start, self.end
        while at < end:
            moment = local_time(at, self.zone)
            hours.append(Bucket(at, moment.isoformat()))
            step = HOUR_MS - moment.minute * 60_000 - moment.second * 1000
            if local_time(at + step, self.zone).utcoffset() != moment.utcoffset():
                # The clock may change within the hour, or by half of one.
                steps = range(QUARTER_MS, step, QUARTER_MS)
                step = next((s for s in steps if local_time(at + s, self.zone).utcoffset() != moment.utcoffset()), step)
            at += step
        return hours


def day_of(at: int, zone: ZoneInfo) -> date:
    return local_time(at, zone).date()


def day_start(day: date, zone: ZoneInfo) -> int:
    """The first moment of a day. Where the clock skips midnight, that is the moment of the skip."""
    return int(datetime.combine(day, time(), zone).astimezone(UTC).timestamp()) * 1000


def parse_day(text: str) -> date:
    """A typed date. It has its year first, since 01/02/2026 is two different days."""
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
    """The days that a name such as `7d` stands for now. `week` begins on Monday; it and `month` end today."""
    today = day_of(now, zone)
    if name in _LAST_DAYS:
        return Period(today - timedelta(days=_LAST_DAYS[name] - 1), today, zone)
    if name == "yesterday":
        return Period(today - timedelta(days=1), today - timedelta(days=1), zone)
    if name == "week":
        return Period(today - timedelta(days=today.weekday()), today, zone)
    if name == "month":
        return Period(today.replace(day=1), today, zone)
    if name == "last-week":
        sunday = today - timedelta(days=today.weekday() + 1)
        return Period(sunday - timedelta(days=6), sunday, zone)
    if name == "last-month":
        last_day = today - timedelta(days=today.day)
        return Period(last_day.replace(day=1), last_day, zone)
    if name == "all":
        first, last = call_span or (now, now)
        return Period(day_of(first, zone), day_of(last, zone), zone)
    names = "today, yesterday, 7d, 30d, 90d, week, last-week, month, last-month or all"
    raise InputError(f"unknown period {name!r}; use {names}")
