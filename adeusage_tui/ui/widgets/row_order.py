"""The order of a table's rows: sorted, searched and folded."""

from collections.abc import Callable, Hashable, Sequence
from typing import Generic

from adeusage_tui.ui.widgets.columns import Column, Row


class RowOrder(Generic[Row]):
    def __init__(self, key: Callable[[Row], Hashable], children: Callable[[Row], Sequence[Row]] | None) -> None:
        self.key = key
        self.children = children
        self.unfolded: set[Hashable] = set()
        self.tops: list[Row] = []
        self.rows: list[Row] = []
        self.depths: list[int] = []  # of a tree's rows

    def arrange(
        self, rows: Sequence[Row], by: Column[Row] | None, descending: bool, matches: Callable[[Row], bool] | None
    ) -> None:
        """Puts the rows in order. A search keeps what matches, what is beneath that, and the rows above it."""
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
        return next((index for index, row in enumerate(self.rows) if self.key(row) == key), None)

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


def _sorted(rows: Sequence[Row], by: Column[Row] | None, descending: bool) -> list[Row]:
    """The rows by one column. Those without a value come last either way."""
    if by is None:
        return list(rows)
    values = [value.casefold() if isinstance(value, str) else value for value in map(by.value, rows)]
    known = [at for at, value in enumerate(values) if value is not None]
    known.sort(key=values.__getitem__, reverse=descending)
    return [rows[at] for at in known] + [row for row, value in zip(rows, values, strict=True) if value is None]
