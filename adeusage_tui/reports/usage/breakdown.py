"""A period's use by bucket, model and project, beside that of the period before."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta
from itertools import pairwise
from typing import NamedTuple

from adeusage_tui.core.money import Currency
from adeusage_tui.core.zones import local_time
from adeusage_tui.query.cells import Cell
from adeusage_tui.query.days import daily_cells
from adeusage_tui.query.filters import Filters
from adeusage_tui.query.grouping import by_start, groups_of, sessions_of, with_usage
from adeusage_tui.query.periods import Period, Resolution, day_start
from adeusage_tui.query.request import PeriodChoice, Request
from adeusage_tui.query.tally import Tally, add_up, total_of
from adeusage_tui.query.view import LedgerView
from adeusage_tui.scan.scanner import ScanStatus

_LONGEST_BY_HOUR_DAYS = 92


class UsageRow(NamedTuple):
    """What one model, project or bucket came to."""

    tally: Tally = Tally()
    sessions: frozenset[str] = frozenset()
    name: str = ""
    provider: str = ""  # of a model
    basis: str = ""  # of a model's price
    folder: str = ""  # of a project
    start: int = 0  # of a bucket
    end: int = 0


class BucketUsage(NamedTuple):
    row: UsageRow
    models: dict[tuple[str, str], Tally]  # by provider and model


class UsageBreakdown(NamedTuple):
    now: int
    period: Period
    resolution: Resolution
    total: UsageRow
    before: UsageRow | None  # the same span of the period before; None for all time
    buckets: list[BucketUsage]  # the empty ones too
    models: list[UsageRow]  # most expensive first
    projects: list[UsageRow]
    currency: Currency
    prices_at: int
    scan: ScanStatus
    ledger_is_empty: bool


def resolutions_for(period: Period) -> list[Resolution]:
    """The resolutions that cut the period into a useful number of buckets, the usual one first."""
    days = period.days
    useful: dict[Resolution, bool] = {"day": days > 1, "week": days > 7, "month": days > 31}
    useful["hour"] = days <= _LONGEST_BY_HOUR_DAYS
    return [resolution for resolution, is_useful in useful.items() if is_useful]


def usage_breakdown(view: LedgerView, request: Request, resolution: str = "") -> UsageBreakdown:
    """All that the usage page shows. A `resolution` that does not suit the period gives way to the usual one."""
    choice, (period, _, _, filters) = request.period, request.resolve(view)
    resolutions = resolutions_for(period)
    cut_by = next((useful for useful in resolutions if useful == resolution), resolutions[0])
    if cut_by == "hour":
        cells = view.cells(period.start, period.end, filters)
    else:
        cells = _whole_days(view, period.first, period.last, filters)
    failed, cells = sum(cell.tally.failed for cell in cells), with_usage(cells)
    models = [
        UsageRow(group.tally, group.sessions, name=group.names[1], provider=group.names[0], basis=group.basis[0])
        for group in groups_of(cells, ["model"], period)
    ]
    projects = [
        UsageRow(group.tally, group.sessions, name=group.names[0], folder=group.names[1])
        for group in groups_of(cells, ["project"], period)
    ]
    total = summed(models)
    return UsageBreakdown(
        view.now,
        period,
        cut_by,
        total._replace(tally=total.tally._replace(failed=failed)),
        None if choice.name == "all" else _row_of(with_usage(_span_before(view, choice, period, filters))),
        _buckets(cells, period, cut_by),
        models,
        projects,
        view.currency,
        view.prices.fetched_at,
        view.scan,
        view.call_span() is None,
    )


def summed(rows: Sequence[UsageRow]) -> UsageRow:
    return UsageRow(total_of(rows), frozenset[str]().union(*(row.sessions for row in rows)))


def _row_of(cells: list[Cell]) -> UsageRow:
    return UsageRow(total_of(cells), sessions_of(cells))


def _whole_days(view: LedgerView, first: date, last: date, filters: Filters) -> list[Cell]:
    return filters.keep([cell for cells in daily_cells(view).during(view, first, last).values() for cell in cells])


def _span_before(view: LedgerView, choice: PeriodChoice, period: Period, filters: Filters) -> list[Cell]:
    """The cells to compare with. For a period that is under way, they end at the same day and time on the clock."""
    earlier, now = choice.earlier(period), local_time(view.now, period.zone)
    same_day = earlier.first + (now.date() - period.first)
    if not period.first <= now.date() <= period.last or same_day > earlier.last:
        return _whole_days(view, earlier.first, earlier.last, filters)
    same_time = int(datetime.combine(same_day, now.time(), period.zone).timestamp()) * 1000
    part_of_day = view.cells(day_start(same_day, period.zone), same_time, filters)
    return _whole_days(view, earlier.first, same_day - timedelta(days=1), filters) + part_of_day


def _buckets(cells: list[Cell], period: Period, resolution: Resolution) -> list[BucketUsage]:
    starts = [bucket.start for bucket in period.buckets(resolution)]
    by_index, buckets = by_start(cells, starts), []
    for index, (start, end) in enumerate(pairwise([*starts, period.end])):
        own = by_index.get(index, [])
        models = {(group.names[0], group.names[1]): group.tally for group in groups_of(own, ["model"], period)}
        buckets.append(BucketUsage(UsageRow(add_up(models.values()), sessions_of(own), start=start, end=end), models))
    return buckets
