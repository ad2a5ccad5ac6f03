"""A period's calls as tables. They are read a month at a time, so that years need no more memory than that."""

from collections.abc import Hashable, Iterator, Sequence
from datetime import timedelta
from itertools import pairwise
from sys import intern
from typing import NamedTuple

from adeusage_tui.core.spool import Spool
from adeusage_tui.documents.summary import UnknownSpan
from adeusage_tui.pricing.rates import Basis
from adeusage_tui.query.cells import Cell, merged_cells
from adeusage_tui.query.filters import Filters
from adeusage_tui.query.grouping import GROUPINGS, Group, Names, columns_of, groups_of, sessions_of, with_usage
from adeusage_tui.query.periods import RESOLUTIONS, Period, day_of
from adeusage_tui.query.request import Request
from adeusage_tui.query.tally import Tally, add_up, grouped, total_of
from adeusage_tui.query.typed_names import shown_names
from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.health.history import unknown_days
from adeusage_tui.scan.scanner import ScanStatus
from adeusage_tui.text.money import Locale

_WEEKS_A_PART = 5


class SummaryRow(NamedTuple):
    names: Names
    tally: Tally
    sessions: int
    basis: Basis  # the least certain of its prices


class SummaryTable:
    """The rows of one way to group, filled a part of the period at a time.

    Rows that are grouped by time grow with the period, so they wait on disk. Rows that share their first grouping stay
    together if `nested`, or if the second grouping is a time.
    """

    def __init__(self, by: Sequence[str], *, nested: bool = False) -> None:
        self.by = by
        self._is_timed = any(name in RESOLUTIONS for name in by)
        self._nested = by[0] not in RESOLUTIONS and (nested or self._is_timed)
        self._timed_rows: Spool[SummaryRow] = Spool()
        self._cells: list[Cell] = []  # of a table without times: one for each row and price basis
        self._sessions: dict[Names, set[str]] = {}
        self._outer: dict[Names, Tally] = {}  # by the first grouping
        self._own_name = ""

    def add(self, cells: list[Cell], part: Period, own_name: str) -> None:
        """Takes in the cells of the next part of the period, which must consist of whole buckets."""
        self._own_name = own_name
        parts = grouped(cells, GROUPINGS[self.by[0]].names_of) if self._nested else {(): cells}
        for outer, own in parts.items():
            self._outer[outer] = add_up([self._outer.get(outer, Tally()), total_of(own)])
            if self._is_timed:
                groups = groups_of(own, self.by, part)
                groups.sort(key=lambda group: group.cells[0].start if self._nested else 0)
                self._timed_rows.extend((_row(group, len(group.sessions)) for group in groups), outer)
        if not self._is_timed:
            for group in groups_of(cells, self.by, part):
                self._sessions.setdefault(group.names, set()).update(map(intern, group.sessions))
                self._cells += merged_cells(group.cells, lambda cell: cell.basis)
            self._cells = merged_cells(self._cells, lambda cell: (self._names_of(cell), cell.basis))

    def __iter__(self) -> Iterator[SummaryRow]:
        """The rows, in order of time where they have one, and otherwise the most expensive first."""
        rows = sorted(self._untimed_rows(), key=lambda row: (-row.tally.cost, -row.tally.tokens, row.names))
        width = len(GROUPINGS[self.by[0]].columns) if self._nested else 0
        untimed = grouped(rows, lambda row: row.names[:width])
        for outer in sorted(self._outer, key=lambda one: (-self._outer[one].cost, -self._outer[one].tokens, one)):
            yield from map(self._named, untimed.get(outer) or self._timed_rows.under(outer))

    def _untimed_rows(self) -> Iterator[SummaryRow]:
        for names, cells in grouped(self._cells, self._names_of).items():
            yield _row(Group(names, total_of(cells), cells), len(self._sessions[names]))

    def _names_of(self, cell: Cell) -> Names:
        return tuple(name for one in self.by for name in GROUPINGS[one].names_of(cell))

    def _named(self, row: SummaryRow) -> SummaryRow:
        """The row with the user's own name, where it is about them."""
        if "person" not in self.by or row.names[at := columns_of(self.by).index("person")]:
            return row
        return row._replace(names=(*row.names[:at], self._own_name, *row.names[at + 1 :]))


class GroupedSummary(NamedTuple):
    locale: Locale
    period: Period
    filters: dict[str, list[str]]  # what to call those in force, by their fields
    cells: list[Cell]  # one for each CLI, model, account, project and price basis
    sessions: int
    tables: Sequence[SummaryTable]
    scan: ScanStatus
    prices_at: int
    unknown: list[UnknownSpan]

    @property
    def total(self) -> Tally:
        return total_of(self.cells)

    def cost_on(self, basis: Basis) -> int:
        """The part of the total whose prices have this basis."""
        return sum(cell.tally.cost for cell in self.cells if cell.basis == basis)


def account_split(filters: Filters, by: Sequence[str] = ()) -> list[str]:
    """The further grouping of every row of a summary that names accounts."""
    return [] if filters.accounts is None or "account" in by else ["account"]


def grouped_summary(view: LedgerView, request: Request, tables: Sequence[SummaryTable]) -> GroupedSummary:
    """Fills empty tables with the request's calls."""
    period, _, _, filters = request.resolve(view)
    times = {name for table in tables for name in table.by}.intersection(RESOLUTIONS)
    for resolution in RESOLUTIONS:
        if resolution in times:
            period.check_size(resolution)
    sessions: set[str] = set()
    cells: list[Cell] = []
    for part, reader in pieces_of(view, period, by_weeks="week" in times):
        own = with_usage(reader.cells(part.start, part.end, filters))
        for table in tables:
            table.add(own, part, view.config.person or "")
        sessions.update(map(intern, sessions_of(own)))
        cells = merged_cells(cells + own, _all_names)
    names = shown_names(view, request.filters)
    prices_at, unknown = view.prices.fetched_at, unknown_days(view, period, filters)
    return GroupedSummary(view.locale, period, names, cells, len(sessions), tables, view.scan, prices_at, unknown)


def pieces_of(view: LedgerView, period: Period, *, by_weeks: bool = False) -> Iterator[tuple[Period, LedgerView]]:
    """A period cut into months or runs of weeks, oldest first, each with the view through which to read it.

    The views of a long period have caches of their own, which are freed with them.
    """
    if period.days <= 7 * _WEEKS_A_PART:
        yield period, view
    elif span := view.call_span():
        first, last = max(period.first, day_of(span[0], period.zone)), min(period.last, day_of(span[1], period.zone))
        days = (first + timedelta(days=offset) for offset in range(1, (last - first).days + 1))
        # Every seventh ordinal after the first is a Monday.
        cuts = [day for day in days if (day.toordinal() % (7 * _WEEKS_A_PART) if by_weeks else day.day) == 1]
        for start, stop in pairwise([first, *cuts, last + timedelta(days=1)] if first <= last else []):
            yield Period(start, stop - timedelta(days=1), period.zone), view.with_own_caches()


def _row(group: Group, sessions: int) -> SummaryRow:
    return SummaryRow(group.names, group.tally, sessions, group.basis[0])


def _all_names(cell: Cell) -> Hashable:
    return cell.origin.provider, cell.model, cell.origin.account, cell.origin.project, cell.basis
