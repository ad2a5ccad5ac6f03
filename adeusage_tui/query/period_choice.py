"""A period as the user chose it, which follows the clock where it has a name."""

from calendar import monthrange
from datetime import date, timedelta
from typing import NamedTuple

from adeusage_tui.query.periods import Period
from adeusage_tui.query.view import LedgerView


class PeriodChoice(NamedTuple):
    name: str = "30d"  # a name that `named_period` knows, or "custom"
    back: int = 0  # how many of its own length it lies before that
    days: tuple[date, date] | None = None  # of a custom range

    @classmethod
    def between(cls, first: date, last: date) -> "PeriodChoice":
        return cls("custom", 0, (first, last))

    def resolve(self, view: LedgerView) -> Period:
        period = Period(*self.days, view.zone) if self.days else view.period(self.name)
        return self.earlier(period, self.back) if self.back else period

    def earlier(self, period: Period, steps: int = 1) -> Period:
        """A step from a week or a month gives a whole one."""
        if self.name == "month":
            year, month = divmod(period.first.year * 12 + period.first.month - 1 - steps, 12)
            return Period(date(year, month + 1, 1), date(year, month + 1, monthrange(year, month + 1)[1]), period.zone)
        days = 7 if self.name == "week" else period.days
        first = period.first - timedelta(days=days * steps)
        return Period(first, first + timedelta(days=days - 1), period.zone)
