"""Days and hours in few words."""

from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

from adeusage_tui.core.zones import local_time

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def short_day(day: date, today: date | None = None) -> str:
    """A day such as `Mar 7`, with its year if that is not `today`'s."""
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


def short_time(at: int, now: int, zone: ZoneInfo) -> str:
    """A time as short as is unmistakable: `17:00` today, `Mon 09:00` within the week, else `Jan 3`."""
    time = local_time(at, zone)
    days = abs((time.date() - local_time(now, zone).date()).days)
    return f"{time:%H:%M}" if not days else f"{time:%a %H:%M}" if days < 7 else short_day(time.date())


def when(at: int, now: int, zone: ZoneInfo) -> str:
    """A short time to follow a verb: `at 17:00`, `Mon 09:00`."""
    is_today = local_time(at, zone).date() == local_time(now, zone).date()
    return f"{'at ' if is_today else ''}{short_time(at, now, zone)}"


def iso_time(at: int, utc_sign: str = "Z") -> str:
    """A moment in UTC, such as `2026-03-07T17:00:00.000Z`."""
    return (_EPOCH + timedelta(milliseconds=at)).isoformat(timespec="milliseconds").replace("+00:00", utc_sign)
