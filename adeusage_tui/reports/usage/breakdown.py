"""A period's use by bucket, model and project, beside that of the period before."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from datetime import date, datetime, timedelta
from itertools import pairwise
from typing import Any, Literal, NamedTuple

from adeusage_tui.core.money import Currency
from adeusage_tui.core.zones import local_time
from adeusage_tui.query.cells import Cell
from adeusage_tui.query.days import daily_cells
from adeusage_tui.query.filters import Filters
from adeusage_tui.query.periods import Period, day_start
from adeusage_tui.query.request import PeriodChoice, Request
from adeusage_tui.query.tally import Tally, add_up, grouped, total_of
from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.usage.summary import basis_of
from adeusage_tui.scan.scanner import ScanStatus

Resolution = Literal["hour", "day", "week", "month"]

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


class Bucket(NamedTuple):
    row: UsageRow
    models: dict[tuple[str, str], Tally]  # by provider and model

    @property  # deprecated
    def use(self) -> UsageRow:  # deprecated
        return self.row  # deprecated


class UsageBreakdown(NamedTuple):
    now: int
    period: Period
    resolution: Resolution
    total: UsageRow
    before: UsageRow | None  # the same span of the period before; None for all time
    buckets: list[Bucket]  # the empty ones too
    models: list[UsageRow]  # dearest first
    projects: list[UsageRow]
    currency: Currency
    prices_at: int
    scan: ScanStatus
    ledger_is_empty: bool

    @property  # deprecated
    def grain(self) -> Resolution:  # deprecated
        return self.resolution  # deprecated


def resolutions_for(period: Period) -> list[Resolution]:
    """Those that cut the period into a useful number of buckets, the usual one first."""
    days = period.days
    useful: dict[Resolution, bool] = {"day": days > 1, "week": days > 7, "month": days > 31}
    useful["hour"] = days <= _LONGEST_BY_HOUR_DAYS
    return [resolution for resolution, is_useful in useful.items() if is_useful]


def usage_breakdown(view: LedgerView, request: Any, resolution: Any = "", old: str = "") -> UsageBreakdown:
    if isinstance(request, PeriodChoice):  # deprecated
        request, resolution = Request(request, resolution), old  # deprecated
    choice, (period, _, _, filters) = request.period, request.resolve(view)
    resolutions = resolutions_for(period)
    cut_by = next((useful for useful in resolutions if useful == resolution), resolutions[0])
    if cut_by == "hour":
        cells = view.cells(period.start, period.end, filters)
    else:
        cells = _whole_days(view, period.first, period.last, filters)
    failed, cells = sum(cell.tally.failed for cell in cells), _used(cells)
    models = [
        _use(own)._replace(name=model, provider=provider, basis=basis_of(own)[0])
        for (provider, model), own in grouped(cells, _model_of).items()
    ]
    projects = [
        _use(own)._replace(name=project.name, folder=project.folder)
        for project, own in grouped(cells, lambda cell: cell.origin.project).items()
    ]
    total = summed(models)
    return UsageBreakdown(
        view.now,
        period,
        cut_by,
        total._replace(tally=total.tally._replace(failed=failed)),
        None if choice.name == "all" else _use(_used(_span_before(view, choice, period, filters))),
        _buckets(cells, [*_bucket_starts(period, cut_by), period.end]),
        sorted(models, key=_most_expensive_first),
        sorted(projects, key=_most_expensive_first),
        view.currency,
        view.prices.fetched_at,
        view.scan,
        view.call_span() is None,
    )


def summed(uses: Sequence[UsageRow]) -> UsageRow:
    return UsageRow(total_of(uses), frozenset[str]().union(*(use.sessions for use in uses)))


def _model_of(cell: Cell) -> tuple[str, str]:
    return cell.origin.provider, cell.model


def _most_expensive_first(use: UsageRow) -> tuple[int, int, str, str]:
    return -use.tally.cost, -use.tally.tokens, use.name, use.provider


def _used(cells: Iterable[Cell]) -> list[Cell]:
    return [cell for cell in cells if cell.tally.calls or cell.tally.tokens]


def _use(cells: list[Cell]) -> UsageRow:
    return UsageRow(total_of(cells), frozenset({cell.origin.session for cell in cells}))


def _whole_days(view: LedgerView, first: date, last: date, filters: Filters) -> list[Cell]:
    return filters.keep([cell for cells in daily_cells(view).during(view, first, last).values() for cell in cells])


def _span_before(view: LedgerView, choice: PeriodChoice, period: Period, filters: Filters) -> list[Cell]:
    """A period that is under way is compared with the one before up to the same day and time on the clock."""
    earlier, now = choice.earlier(period), local_time(view.now, period.zone)
    same_day = earlier.first + (now.date() - period.first)
    if not period.first <= now.date() <= period.last or same_day > earlier.last:
        return _whole_days(view, earlier.first, earlier.last, filters)
    same_time = int(datetime.combine(same_day, now.time(), period.zone).timestamp()) * 1000
    part_of_day = view.cells(day_start(same_day, period.zone), same_time, filters)
    return _whole_days(view, earlier.first, same_day - timedelta(days=1), filters) + part_of_day


def _bucket_starts(period: Period, resolution: Resolution) -> list[int]:
    if resolution == "hour":
        return [slot.start for slot in period.slots("hour")]
    begins: dict[str, Callable[[date], bool]] = {
        "day": lambda day: True,
        "week": lambda day: day.weekday() == 0,
        "month": lambda day: day.day == 1,
    }
    days = (period.first + timedelta(days=offset) for offset in range(period.days))
    return [day_start(day, period.zone) for day in days if day == period.first or begins[resolution](day)]


def _buckets(cells: list[Cell], edges: list[int]) -> list[Bucket]:
    by_bucket, buckets = grouped(cells, lambda cell: bisect_right(edges, cell.start) - 1), []
    for index, (start, end) in enumerate(pairwise(edges)):
        own = by_bucket.get(index, [])
        models = {model: total_of(part) for model, part in grouped(own, _model_of).items()}
        sessions = frozenset({cell.origin.session for cell in own})
        buckets.append(Bucket(UsageRow(add_up(models.values()), sessions, start=start, end=end), models))
    return buckets


Use = UsageRow  # deprecated
grains_for = resolutions_for  # deprecated
