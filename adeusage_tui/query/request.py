"""What a command, a page or an API call asks about: a period, a zone and filters. All are checked here."""

from calendar import monthrange
from collections.abc import Iterable
from datetime import date, timedelta
from typing import NamedTuple, Unpack
from zoneinfo import ZoneInfo

from adeusage_tui.core.errors import InputError
from adeusage_tui.core.zones import zone_named
from adeusage_tui.query.filters import FIELDS, NO_FILTERS, FilterArguments, Filters, TypedName
from adeusage_tui.query.periods import Period, day_of, named_period, parse_day, period_between
from adeusage_tui.query.typed_names import resolve_typed_names
from adeusage_tui.query.view import LedgerView


class PeriodChoice(NamedTuple):
    """A period as the user chose it, which follows the clock where it has a name."""

    name: str = "30d"  # a name that `named_period` knows, or "custom"
    back: int = 0  # how many of its own length it lies before that
    days: tuple[date | None, date | None] | None = None  # of a custom range

    @classmethod
    def between(cls, first: date | None, last: date | None) -> "PeriodChoice":
        """A range. One that is left open starts at the first call, or ends today."""
        return cls("custom", 0, (first, last))

    def resolve(self, view: LedgerView, zone: ZoneInfo | None = None) -> Period:
        zone = zone or view.zone
        if self.days is None:
            period = named_period(self.name, view.now, zone, view.call_span())
        else:
            last = self.days[1] or day_of(view.now, zone)
            first = self.days[0] or min(named_period("all", view.now, zone, view.call_span()).first, last)
            period = period_between(first, last, zone)
        return self.earlier(period, self.back) if self.back else period

    def earlier(self, period: Period, steps: int = 1) -> Period:
        """The period that lies `steps` before. A step from a week or a month gives a whole one."""
        if self.name in ("month", "last-month"):
            year, month = divmod(period.first.year * 12 + period.first.month - 1 - steps, 12)
            return Period(date(year, month + 1, 1), date(year, month + 1, monthrange(year, month + 1)[1]), period.zone)
        days = 7 if self.name == "week" else period.days
        first = period.first - timedelta(days=days * steps)
        return Period(first, first + timedelta(days=days - 1), period.zone)


class Selection(NamedTuple):
    """The calls that a request comes to, in one view of the ledger."""

    period: Period
    start: int  # these two are the period's, unless the request names moments
    end: int
    filters: Filters


class Request(NamedTuple):
    """A question's period, filters and zone. It holds no clock, so a page can ask it again and again."""

    period: PeriodChoice = PeriodChoice()
    filters: Filters = NO_FILTERS
    between: tuple[int, int] | None = None  # moments that replace the period for tasks, such as one hour's
    zone: ZoneInfo | None = None  # None for the user's own
    is_strict: bool = False  # a typed name that matches nothing is an error, lest it pass for one that spent nothing

    @classmethod
    def parse(
        cls,
        period: str | None = None,
        first: str | None = None,
        last: str | None = None,
        zone: str | None = None,
        default_period: str = "all",
        **filters: Unpack[FilterArguments],
    ) -> "Request":
        """A request from what a user or a program typed."""
        if first is None and last is None:
            choice = PeriodChoice(period or default_period)
        elif period:
            raise InputError("give either a period or a first and last day, not both")
        else:
            choice = PeriodChoice.between(*(None if day is None else parse_day(day) for day in (first, last)))
        names = {field: _as_names(field, value) for field, value in filters.items() if value is not None}
        return cls(choice, Filters(**names), zone=None if zone is None else zone_named(zone), is_strict=True)

    def resolve(self, view: LedgerView) -> Selection:
        period = self.period.resolve(view, self.zone)
        start, end = self.between or (period.start, period.end)
        return Selection(period, start, end, self.filters_in(view))

    def filters_in(self, view: LedgerView) -> Filters:
        """The filters as `LedgerView.cells` takes them: with values in the place of typed names."""
        return resolve_typed_names(view, self.filters, strict=self.is_strict)


def _as_names(field: str, value: object) -> tuple[str, ...]:
    if field not in FIELDS:
        raise InputError(f"unknown filter {field!r}; use {', '.join(FIELDS)}")
    names = tuple(value) if isinstance(value, Iterable) and not isinstance(value, str) else (value,)
    if not all(isinstance(name, str) for name in names):
        raise InputError(f"{field} must be a name or a list of names, not {value!r}")
    return tuple(map(TypedName, names))
