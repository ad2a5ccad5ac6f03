"""The pace of someone who spends a window only while at work."""

from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from adeusage_tui.config.settings import LimitsConfig
from adeusage_tui.core.pace import pace_percent
from adeusage_tui.query.periods import day_of
from adeusage_tui.reports.limits.forecast import is_long

_DAY_NAMES = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")


def shifts(start: int, end: int, limits: LimitsConfig, zone: ZoneInfo) -> list[tuple[int, int]]:
    """The working spans between two moments. A night shift belongs to the day on which it begins."""
    opens, closes = map(_since_midnight, (limits.working_hours or "00:00-24:00").split("-"))
    if closes <= opens:
        closes += timedelta(days=1)
    first = day_of(start, zone) - timedelta(days=1)
    days = (first + timedelta(days=offset) for offset in range((day_of(end, zone) - first).days + 1))
    spans = (
        (max(_moment(day, opens, zone), start), min(_moment(day, closes, zone), end))
        for day in days
        if _DAY_NAMES[day.weekday()] in (limits.working_days or _DAY_NAMES)
    )
    return [(begin, finish) for begin, finish in spans if begin < finish]


def working_pace(now: int, start: int, end: int, limits: LimitsConfig, zone: ZoneInfo) -> int | None:
    """The percentage of a long window's working time that has passed. None unless the config names any."""
    if not (limits.working_days or limits.working_hours) or not is_long(end - start):
        return None
    spans = shifts(start, end, limits, zone)
    whole = sum(finish - begin for begin, finish in spans)
    worked = sum(min(finish, now) - begin for begin, finish in spans if begin < now)
    return pace_percent(worked, whole, whole)


def _since_midnight(clock: str) -> timedelta:
    return timedelta(hours=int(clock[:2]), minutes=int(clock[3:]))


def _moment(day: date, since_midnight: timedelta, zone: ZoneInfo) -> int:
    # Adding to a zoned time moves the wall clock, so 09:00 stays 09:00 when the clocks change.
    return int((datetime.combine(day, time(), zone) + since_midnight).timestamp()) * 1000
