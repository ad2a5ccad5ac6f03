"""The order of a table's rows: sorted, searched and folded."""

from collections.abc import Callable, Hashable, Sequence
from operator import indexOf
from typing import Any, Generic, NamedTuple

from adeusage_tui.ui.widgets.columns import Column, Row


class Search(NamedTuple, Generic[Row]):
    text: str
    matches: Callable[[Row], bool]


class RowOrder(Generic[Row]):
    def __init__(self, key: Callable[[Row], Hashable], children: Callable[[Row], Sequence[Row]] | None) -> None:
        self.key = key
        self.children = children
        self.unfolded: set[Hashable] = set()
        self.search: Search[Row] | None = None
        self.tops: list[Row] = []
        self.rows: list[Row] = []
        self.depths: list[int] = []  # of a tree's rows

    def arrange(
        self, rows: Sequence[Row], by: Column[Row] | None, descending: bool, search: Search[Row] | None
    ) -> None:
        """Puts the rows in order. A search keeps what matches, what is beneath that, and the rows above it."""
        self.search, matches = search, search.matches if search else None
        children = self.children
        if not children:
            self.tops = self.rows = _sorted([row for row in rows if matches(row)] if matches else rows, by, descending)
            return
        found, above = self._search(rows, children, matches) if matches else (set(), set())

        def wanted(siblings: Sequence[Row], all_of_them: bool) -> list[Row]:
            kept = [row for row in siblings if all_of_them or self.key(row) in found or self.key(row) in above]
            return _sorted(kept, by, descending)

        self.tops, self.rows, self.depths = wanted(rows, not matches), [], []
        waiting = [(row, 0) for row in reversed(self.tops)]
        while waiting:
            row, depth = waiting.pop()
            self.rows.append(row)
            self.depths.append(depth)
            if (key := self.key(row)) in self.unfolded or key in above:
                waiting += [(child, depth + 1) for child in reversed(wanted(children(row), key not in above))]

    def index_of(self, key: Hashable, near: int = 0) -> int | None:
        if near < len(self.rows) and self.key(self.rows[near]) == key:
            return near
        try:
            return indexOf(map(self.key, self.rows), key)
        except ValueError:
            return None

    def found_in(self, top: Row) -> list[Row]:
        """The rows of a tree that match the search, without those beneath them."""
        found, waiting = [], [top]
        for row in waiting:
            if not self.search or self.search.matches(row):
                found.append(row)
            elif self.children:
                waiting += self.children(row)
        return found

    def is_open(self, index: int) -> bool:
        return index + 1 < len(self.depths) and self.depths[index + 1] > self.depths[index]

    def parent_of(self, index: int) -> int:
        return next((at for at in range(index, -1, -1) if self.depths[at] < self.depths[index]), index)

    def _search(
        self, rows: Sequence[Row], children: Callable[[Row], Sequence[Row]], matches: Callable[[Row], bool]
    ) -> tuple[set[Hashable], set[Hashable]]:
        found: set[Hashable] = set()
        above: set[Hashable] = set()
        parents: dict[Hashable, Hashable] = {}
        waiting = list(rows)
        while waiting:
            key = self.key(row := waiting.pop())
            parents.update((self.key(child), key) for child in children(row))
            waiting += children(row)
            if matches(row):
                found.add(key)
                while key in parents and (key := parents[key]) not in above:
                    above.add(key)
        return found, above


def sort_value(by: Column[Row], row: Row) -> Any:
    value = by.value(row)
    return value.casefold() if isinstance(value, str) else value


def _sorted(rows: Sequence[Row], by: Column[Row] | None, descending: bool) -> list[Row]:
    """The rows by one column. Those without a value come last either way."""
    if by is None:
        return list(rows)
    values = [sort_value(by, row) for row in rows]
    known = [at for at, value in enumerate(values) if value is not None]
    known.sort(key=values.__getitem__, reverse=descending)
    return [rows[at] for at in known] + [row for row, value in zip(rows, values, strict=True) if value is None]
