"""A period's use by bucket, by model and by one more grouping, beside that of the period before."""

from collections import Counter
from collections.abc import Callable, Sequence
from datetime import date, datetime, timedelta
from itertools import pairwise
from typing import NamedTuple

from adeusage_tui.core.money import Currency
from adeusage_tui.core.zones import local_time
from adeusage_tui.query.cells import Cell
from adeusage_tui.query.days import daily_cells
from adeusage_tui.query.filters import Filters
from adeusage_tui.query.grouping import GROUPINGS, Names, by_start, groups_of, sessions_of, with_usage
from adeusage_tui.query.periods import Period, Resolution, day_start
from adeusage_tui.query.request import PeriodChoice, Request
from adeusage_tui.query.tally import Tally, add_up, grouped, total_of
from adeusage_tui.query.typed_names import unused_fields
from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.health.history import TimeSpan, overlaps, unknown_spans
from adeusage_tui.reports.usage.no_match import why_no_match
from adeusage_tui.scan.scanner import ScanStatus

_LONGEST_BY_HOUR_DAYS = 92


class UsageRow(NamedTuple):
    """What one model, group or bucket came to."""

    tally: Tally = Tally()
    sessions: frozenset[str] = frozenset()
    name: str = ""  # no other row of its table has it
    value: str = ""  # by which a filter keeps its calls
    provider: str = ""  # of a model
    basis: str = ""  # of a model's price
    start: int = 0  # of a bucket
    end: int = 0


class BucketUsage(NamedTuple):
    row: UsageRow
    parts: dict[str, Tally]  # by the names in the breakdown's `stacked`


class UsageBreakdown(NamedTuple):
    now: int
    period: Period
    resolution: Resolution
    total: UsageRow
    before: UsageRow | None  # the same span of the period before; None for all time, or where days are unknown
    buckets: list[BucketUsage]  # the empty ones too
    models: list[UsageRow]  # most expensive first
    grouping: str
    groups: list[UsageRow]
    stacking: str
    stacked: list[UsageRow]
    currency: Currency
    prices_at: int
    scan: ScanStatus
    ledger_is_empty: bool
    no_match: str  # why the filters leave nothing
    unknown: list[TimeSpan]
    unused_fields: frozenset[str]

    def is_unknown(self, start: int, end: int) -> bool:
        """Whether transcripts of that time were probably deleted before they were read."""
        return overlaps(self.unknown, start, end)


def resolutions_for(period: Period) -> list[Resolution]:
    """The resolutions that cut the period into a useful number of buckets, the usual one first."""
    days = period.days
    useful: dict[Resolution, bool] = {"day": days > 1, "week": days > 7, "month": days > 31}
    useful["hour"] = days <= _LONGEST_BY_HOUR_DAYS
    return [resolution for resolution, is_useful in useful.items() if is_useful]


def usage_breakdown(
    view: LedgerView,
    request: Request,
    resolution: str = "",
    grouping: str = "project",
    stacking: str = "model",
    *,
    compares: bool = True,
) -> UsageBreakdown:
    """All that the usage page shows. A `resolution` that does not suit the period gives way to the usual one."""
    choice, (period, _, _, filters) = request.period, request.resolve(view)
    resolutions = resolutions_for(period)
    cut_by = next((useful for useful in resolutions if useful == resolution), resolutions[0])
    if cut_by == "hour":
        cells = view.cells(period.start, period.end, filters)
    else:
        cells = _whole_days(view, period.first, period.last, filters)
    failed, cells = sum(cell.tally.failed for cell in cells), with_usage(cells)
    rows = {by: _rows_by(view, cells, by, period) for by in {"model", grouping, stacking}}
    models, names = list(rows["model"].values()), {key: row.name for key, row in rows[stacking].items()}
    total, unknown = summed(models), unknown_spans(view, filters)
    earlier = choice.earlier(period) if compares and choice.name != "all" else None
    is_comparable = earlier and not overlaps(unknown, earlier.start, max(earlier.end, period.end))
    return UsageBreakdown(
        view.now,
        period,
        cut_by,
        total._replace(tally=total.tally._replace(failed=failed)),
        _row_of(with_usage(_span_before(view, choice, period, filters))) if is_comparable else None,
        _buckets(cells, period, cut_by, lambda cell: names[GROUPINGS[stacking].names_of(cell)]),
        models,
        grouping,
        list(rows[grouping].values()),
        stacking,
        list(rows[stacking].values()),
        view.currency,
        view.prices.fetched_at,
        view.scan,
        view.call_span() is None,
        "" if cells or failed else why_no_match(view, request),
        unknown,
        unused_fields(view),
    )


def summed(rows: Sequence[UsageRow]) -> UsageRow:
    return UsageRow(total_of(rows), frozenset[str]().union(*(row.sessions for row in rows)))


def _rows_by(view: LedgerView, cells: list[Cell], by: str, period: Period) -> dict[Names, UsageRow]:
    """The rows of one grouping, most expensive first. Namesakes also say their CLI, or their folder."""
    grouping, groups = GROUPINGS[by], groups_of(cells, [by], period)
    uses = Counter(grouping.label(group.names) for group in groups)
    rows = {}
    for group in groups:
        name, value = grouping.label(group.names), grouping.field.value_of(group.cells[0])
        if uses[name] > 1:
            name = f"{name} ({group.names[0] if by == 'model' else value})"
        elif by == "person" and not value:
            name = view.config.person or name
        about = (group.names[0], group.basis[0]) if by == "model" else ("", "")
        rows[group.names] = UsageRow(group.tally, group.sessions, name, value, *about)
    return rows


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


def _buckets(
    cells: list[Cell], period: Period, resolution: Resolution, part_of: Callable[[Cell], str]
) -> list[BucketUsage]:
    starts = [bucket.start for bucket in period.buckets(resolution)]
    by_index, buckets = by_start(cells, starts), []
    for index, (start, end) in enumerate(pairwise([*starts, period.end])):
        own = by_index.get(index, [])
        parts = {name: total_of(part) for name, part in grouped(own, part_of).items()}
        buckets.append(BucketUsage(UsageRow(add_up(parts.values()), sessions_of(own), start=start, end=end), parts))
    return buckets
