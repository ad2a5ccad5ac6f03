"""How much the user's tasks usually cost."""

from statistics import median, quantiles
from typing import NamedTuple

from adeusage_tui.core.clock import DAY_MS, HOUR_MS
from adeusage_tui.core.windows import Window
from adeusage_tui.reports.narrowing import Narrowing
from adeusage_tui.reports.settled import settled
from adeusage_tui.reports.tally import grouped, total_of
from adeusage_tui.reports.view import LedgerView
from adeusage_tui.reports.worth import counts_toward

MIN_TASKS = 5
JOB_DAYS = 14


class JobSizes(NamedTuple):
    """In units, with sub-agents."""

    median: float
    large: float  # nine in ten cost less


def job_sizes(view: LedgerView, provider: str | None, window: Window) -> JobSizes | None:
    """Of the recent tasks of one CLI, on any of its accounts. Tasks with an unknown price are left out."""
    end = view.now // HOUR_MS * HOUR_MS

    def measure() -> JobSizes | None:
        cells = view.cells(end - JOB_DAYS * DAY_MS, end, Narrowing(provider=provider))
        if window.scope:
            cells = [cell for cell in cells if counts_toward(window, cell.model)]
        tallies = map(total_of, grouped(cells, lambda cell: cell.origin.session).values())
        costs = [tally.cost for tally in tallies if tally.cost and not tally.unpriced]
        if len(costs) < MIN_TASKS:
            return None
        return JobSizes(median(costs), quantiles(costs, n=10, method="inclusive")[-1])

    return settled(view, f"jobs of {provider}/{window.scope}", end, measure)
