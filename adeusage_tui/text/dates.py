"""Days and hours in few words."""

from datetime import date
from zoneinfo import ZoneInfo

from adeusage_tui.core.zones import local_time


def short_day(day: date, today: date | None = None) -> str:
    """With its year, if that is not `today`'s."""
    return f"{day:%b} {day.day}" + (f", {day.year}" if today and day.year != today.year else "")


def day_range(first: date, last: date, today: date) -> str:
    if first == last:
        return f"{first:%a} {short_day(first, today)}"
    if first.year != last.year:
        return f"{short_day(first)}, {first.year} – {short_day(last)}, {last.year}"
    return f"{short_day(first)} – {short_day(last, today)}"


def time_range(start: int, end: int, zone: ZoneInfo) -> str:
    first, last = local_time(start, zone), local_time(end, zone)
    same_day = local_time(end - 1, zone).date() == first.date()
    return f"{short_day(first.date())} {first:%H:%M}–{'' if same_day else short_day(last.date()) + ' '}{last:%H:%M}"
