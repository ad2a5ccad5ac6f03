"""Sums per local day, kept in memory so that a live update adds up again only the day that changed."""

from collections.abc import Callable
from datetime import date, timedelta
from typing import Generic, TypeVar

from adeusage_tui.query.cells import Cell, merged_cells
from adeusage_tui.query.filters import NO_FILTERS, Filters
from adeusage_tui.query.grouping import by_start
from adeusage_tui.query.memo import Changes
from adeusage_tui.query.periods import Period, day_of, day_start
from adeusage_tui.query.tally import grouped
from adeusage_tui.query.view import LedgerView

Digest = TypeVar("Digest")

_DAYS_A_STEP = 4


class DayCache(Generic[Digest]):
    """For each local day, the result of `digest` on that day's cells."""

    def __init__(self, view: LedgerView, digest: Callable[[list[Cell]], Digest], filters: Filters) -> None:
        self._zone = view.zone
        self._digest = digest
        self._filters = filters
        self._days: dict[date, Digest] = {}

    @classmethod
    def of(
        cls, view: LedgerView, name: str, digest: Callable[[list[Cell]], Digest], filters: Filters = NO_FILTERS
    ) -> "DayCache[Digest]":
        """The cache that the view's memo keeps under `name`, made anew when the filters change."""
        return view.memo.kept(name, lambda: cls(view, digest, filters), cls._without_changed_days, stamp=filters)

    def _without_changed_days(self, changes: Changes) -> "DayCache[Digest]":
        for start in changes.quarter_starts:
            self._days.pop(day_of(start, self._zone), None)
        return self

    def during(self, view: LedgerView, first: date, last: date) -> dict[date, Digest]:
        """Each day's digest, without the days before the first call and after the last."""
        days = _days_in_ledger(view, first, last)
        self._load(view, [day for day in days if day not in self._days])
        return {day: self._days[day] for day in days}

    def load_some(self, view: LedgerView, first: date = date.min, last: date = date.max) -> bool:
        """Loads a few missing days, newest first, so as not to hold up other questions. True once none is left."""
        missing = [day for day in _days_in_ledger(view, first, last) if day not in self._days]
        self._load(view, missing[-_DAYS_A_STEP:])
        return len(missing) <= _DAYS_A_STEP

    def _load(self, view: LedgerView, days: list[date]) -> None:
        for run in grouped(enumerate(days), lambda pair: pair[1].toordinal() - pair[0]).values():
            starts = [day_start(day, view.zone) for _, day in run]
            cells = by_start(view.cells(starts[0], Period(run[0][1], run[-1][1], view.zone).end, self._filters), starts)
            self._days.update((day, self._digest(cells.get(index, []))) for index, (_, day) in enumerate(run))


def daily_cells(view: LedgerView) -> DayCache[list[Cell]]:
    """One cell for each day, origin, model and price basis."""
    return DayCache.of(view, "daily cells", _merged)


def _merged(cells: list[Cell]) -> list[Cell]:
    return merged_cells(cells, lambda cell: (cell.origin, cell.model, cell.basis))


def _days_in_ledger(view: LedgerView, first: date, last: date) -> list[date]:
    if not (span := view.call_span()):
        return []
    first, last = max(first, day_of(span[0], view.zone)), min(last, day_of(span[1], view.zone))
    return [first + timedelta(days=offset) for offset in range((last - first).days + 1)]
