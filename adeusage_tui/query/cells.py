"""Priced sums per quarter of an hour, cached in memory. Every report adds these up."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import partial
from itertools import groupby
from pathlib import Path
from sqlite3 import Connection

from msgspec import Struct
from msgspec.structs import replace

from adeusage_tui.core.clock import DAY_MS, QUARTER_MS
from adeusage_tui.ledger import calls as stored_calls
from adeusage_tui.ledger.side_by_side import side_by_side
from adeusage_tui.pricing.book import PriceBook
from adeusage_tui.pricing.rates import Basis
from adeusage_tui.query.origins import Origin, Origins
from adeusage_tui.query.tally import Tally, grouped, priced, total_of

_QUARTERS_A_DAY = DAY_MS // QUARTER_MS
_DAYS_PER_QUERY = 7  # SQLite sorts a week in its cache, and a year on disk


class Cell(Struct, gc=False):
    """Calls that share a quarter of an hour, an origin, a model and a price."""

    start: int  # of the quarter
    origin: Origin
    model: str
    tally: Tally
    basis: Basis
    priced_as: str | None
    first_at: int
    last_at: int


class Cells:
    """Loads a day when it is first asked for, and later only those of its quarters that changed."""

    def __init__(self, prices: PriceBook, origins: Origins, ledger_file: Path) -> None:
        self._ledger_file = ledger_file
        self._prices = prices
        self._origins = origins
        self._days: dict[int, dict[int, list[Cell]]] = {}
        self._stale: set[int] = set()
        self._types: dict[int, stored_calls.CallType] = {}
        self._tiered: dict[int, list[int]] = {}

    def expire(self, quarters: list[int]) -> None:
        self._stale.update(quarter for quarter in quarters if quarter // _QUARTERS_A_DAY in self._days)

    def between(self, db: Connection, start: int, end: int) -> list[Cell]:
        """The cells from `start` up to `end`, which must both be starts of quarters of an hour."""
        first, stop = start // QUARTER_MS, end // QUARTER_MS
        days = range(first // _QUARTERS_A_DAY, -(-stop // _QUARTERS_A_DAY))
        weeks = list(_runs([day for day in days if day not in self._days], _DAYS_PER_QUERY))
        spans = [(first_day * DAY_MS, stop_day * DAY_MS) for first_day, stop_day in weeks]
        for (first_day, stop_day), loaded in zip(weeks, self._each_summed(db, spans), strict=True):
            self._days.update((day, {}) for day in range(first_day, stop_day))
            self._keep(loaded)
        for run in _runs(sorted(q for q in self._stale if first <= q < stop), _DAYS_PER_QUERY * _QUARTERS_A_DAY):
            loaded = self._load(db, *run)
            for quarter in range(*run):
                self._days[quarter // _QUARTERS_A_DAY].pop(quarter, None)
                self._stale.discard(quarter)
            self._keep(loaded)
        return [
            cell
            for day in days
            for quarter, cells in self._days[day].items()
            if first <= quarter < stop
            for cell in cells
        ]

    def _keep(self, cells: list[Cell]) -> None:
        for cell in cells:
            self._days[cell.start // DAY_MS].setdefault(cell.start // QUARTER_MS, []).append(cell)

    def _load(self, db: Connection, first_quarter: int, end_quarter: int) -> list[Cell]:
        return self.summed(db, first_quarter * QUARTER_MS, end_quarter * QUARTER_MS)

    def summed(self, db: Connection, start: int, end: int) -> list[Cell]:
        """The cells between any two moments, read from the ledger and not cached."""
        (cells,) = self._each_summed(db, [(start, end)])
        return cells

    def _each_summed(self, db: Connection, spans: Sequence[tuple[int, int]]) -> Iterator[list[Cell]]:
        if not spans:
            return
        for number, new in stored_calls.call_types(db, after_id=max(self._types, default=0)).items():
            self._types[number] = new
            for threshold in self._prices.thresholds_for(new.model):
                self._tiered.setdefault(threshold, []).append(number)
        sums = [partial(stored_calls.sum_by_quarter, start=start, end=end, tiered=self._tiered) for start, end in spans]
        for rows in side_by_side(db, self._ledger_file, sums):
            yield self._priced(db, rows)

    def _priced(self, db: Connection, rows: list[stored_calls.QuarterSum]) -> list[Cell]:
        origins = self._origins.by_id(db, {row.origin for row in rows})
        rates_of, cells = self._prices.rates, []
        for row in rows:
            origin, of = origins[row.origin], self._types[row.call_type]
            rates = rates_of(origin.provider, of.model, row.first_at, row.prompt_tokens, of.speed, of.tier, of.geo)
            failed = row.rows if of.error else 0
            tally, basis = priced(
                rates, row.counts, row.searches, row.charge, failed, of.lower_bound == 1, of.approximate_cost == 1
            )
            cells.append(
                Cell(
                    start=row.quarter * QUARTER_MS,
                    origin=origin,
                    model=of.model,
                    tally=tally,
                    basis=basis,
                    priced_as=rates.priced_as if rates else None,
                    first_at=row.first_at,
                    last_at=row.last_at,
                )
            )
        return cells


def merged_cells(cells: list[Cell], key: Callable[[Cell], Hashable]) -> list[Cell]:
    """One cell for each key. It has the names of the latest among those it sums."""
    return [own[0] if len(own) == 1 else _as_one(own) for own in grouped(cells, key).values()]


def _as_one(cells: list[Cell]) -> Cell:
    last = max(cells, key=lambda cell: cell.last_at)
    return replace(last, tally=total_of(cells), first_at=min(cell.first_at for cell in cells))


def _runs(numbers: list[int], longest: int) -> Iterator[tuple[int, int]]:
    """Ranges of consecutive numbers."""
    for _, run in groupby(enumerate(numbers), lambda pair: (pair[1] - pair[0], pair[1] // longest)):
        members = [number for _, number in run]
        yield members[0], members[-1] + 1
