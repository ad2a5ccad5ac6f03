"""When the agents work: each day of the year, and each hour of the week."""

from datetime import date, timedelta
from typing import NamedTuple

from adeusage_tui.core.money import Currency
from adeusage_tui.core.zones import local_time
from adeusage_tui.query.cells import Cell
from adeusage_tui.query.days import DayCache
from adeusage_tui.query.periods import Period, day_of
from adeusage_tui.query.request import Request
from adeusage_tui.query.tally import Tally, add_up, grouped, total_of
from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.health.history import unknown_spans

WEEKS = 53


class HeatMaps(NamedTuple):
    year: Period  # from a Monday
    days: dict[date, Tally]
    period: Period  # that `hours` are about: the chosen one, lengthened to a week and shortened to the year
    hours: dict[tuple[int, int], int]  # the measure, by weekday and hour on the clock
    measure: str
    currency: Currency
    unknown: list[tuple[date, date]]  # first and last days whose transcripts were probably deleted unread


class _Day(NamedTuple):
    tally: Tally
    hours: dict[int, Tally]


def heat_maps_of(view: LedgerView, request: Request, measure: str) -> HeatMaps | None:
    """Both maps of `measure`, a figure of a tally. None while the year is still being loaded: ask again."""
    chosen, _, _, filters = request.resolve(view)
    zone, last = view.zone, day_of(view.now, view.zone)
    if chosen.last < last - timedelta(weeks=WEEKS - 1):
        last = chosen.last
    year = Period(last - timedelta(weeks=WEEKS - 1, days=last.weekday()), last, zone)

    def digest(cells: list[Cell]) -> _Day:
        by_hour = grouped(cells, lambda cell: local_time(cell.start, zone).hour)
        hours = {hour: total_of(own) for hour, own in by_hour.items()}
        return _Day(add_up(hours.values()), hours)

    cache = DayCache.of(view, "hours of days", digest, filters)
    if not cache.load_some(view, year.first, year.last):
        return None
    days = cache.during(view, year.first, year.last)
    period = Period(max(min(chosen.first, chosen.last - timedelta(days=6)), year.first), chosen.last, zone)
    hours: dict[tuple[int, int], int] = {}
    for day, own in days.items():
        for hour, tally in own.hours.items() if period.first <= day <= period.last else ():
            hours[day.weekday(), hour] = hours.get((day.weekday(), hour), 0) + getattr(tally, measure)
    unknown = [(day_of(start, zone), day_of(end - 1, zone)) for start, end in unknown_spans(view, filters)]
    tallies = {day: own.tally for day, own in days.items()}
    return HeatMaps(year, tallies, period, hours, measure, view.currency, unknown)
