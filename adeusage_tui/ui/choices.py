"""What the user has chosen to look at, shared by all pages."""

from typing import NamedTuple

from adeusage_tui.reports.narrowing import EVERYTHING, Narrowing
from adeusage_tui.reports.period_choice import PeriodChoice
from adeusage_tui.reports.view import LedgerView
from adeusage_tui.ui.remembered import Remembered

PAGES = ("overview", "usage", "limits", "tasks")
PERIOD_NAMES = {
    "today": "Today",
    "yesterday": "Yesterday",
    "7d": "7 days",
    "30d": "30 days",
    "90d": "90 days",
    "week": "Week",
    "month": "Month",
    "all": "All",
}


class Choices(NamedTuple):
    period: PeriodChoice = PeriodChoice()
    narrowing: Narrowing = EVERYTHING
    between: tuple[int, int] | None = None  # moments that replace the period on the tasks page, such as one hour's
    task: str | None = None  # the one that the tasks page has open
    masked: bool = False

    def bounds(self, view: LedgerView) -> tuple[int, int]:
        if self.between:
            return self.between
        period = self.period.resolve(view)
        return period.start, period.end


def opening_choices(remembered: Remembered, page: str | None, period: str | None) -> tuple[str, Choices]:
    """What the command line names, or else what was open last."""
    page, period = page or remembered.get("page"), period or remembered.get("period")
    return page if page in PAGES else "usage", Choices(
        PeriodChoice(period) if period in PERIOD_NAMES else PeriodChoice()
    )
