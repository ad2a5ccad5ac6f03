"""The order of many trees of which few change at a time."""

from bisect import bisect_left
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from itertools import compress, count
from typing import Any

from adeusage_tui.ui.widgets.columns import Column, Row
from adeusage_tui.ui.widgets.row_order import RowOrder, Search, sort_value

_MOST_MOVED = 200  # beyond that, sorting them all is quicker


class SteadyOrder(RowOrder[Row]):
    """A `RowOrder` that sorts in only the trees that changed.

    One that did not must be the very same object as before.
    """

    def __init__(self, key: Callable[[Row], Hashable], children: Callable[[Row], Sequence[Row]]) -> None:
        super().__init__(key, children)
        self._settings: object = None
        self._given: set[Row] = set()
        self._beneath: dict[Row, tuple[list[Row], list[int]]] = {}  # the rows and depths under each open top

    def arrange(
        self, rows: Sequence[Row], by: Column[Row] | None, descending: bool, search: Search[Row] | None
    ) -> None:
        settings = (by and by.key, descending, search and search.text, frozenset(self.unfolded))
        before, self._given = self._given, set(rows)
        changed = before ^ self._given
        if by is None or by.varies or settings != self._settings or len(changed) > _MOST_MOVED:
            super().arrange(rows, by, descending, search)
            self._settings, self._beneath = settings, {}
            self._note_open(self)
        elif changed:
            new = RowOrder(self.key, self.children)
            new.unfolded = self.unfolded
            new.arrange(list(changed - before), by, descending, search)
            self._move(changed & before, new, by, descending)

    def _move(self, gone: set[Row], new: RowOrder[Row], by: Column[Row], descending: bool) -> None:
        def place_of(top: Row) -> int:
            """Where the rows begin that do not go before this one."""
            value = sort_value(by, top)
            return bisect_left(self.tops, True, key=lambda row: not _precedes(sort_value(by, row), value, descending))

        for top in gone:
            self._beneath.pop(top, None)
            with suppress(ValueError):  # the search had left it out
                del self.tops[self.tops.index(top, place_of(top))]
        for top in new.tops:
            self.tops.insert(place_of(top), top)
        self._note_open(new)
        self.rows, self.depths, done = [], [], 0
        for at in compress(count(), map(self._beneath.__contains__, self.tops)) if self._beneath else ():
            rows, depths = self._beneath[self.tops[at]]
            self.rows += self.tops[done : at + 1] + rows
            self.depths += [0] * (at + 1 - done) + depths
            done = at + 1
        self.rows += self.tops[done:]
        self.depths += [0] * (len(self.tops) - done)

    def _note_open(self, order: RowOrder[Row]) -> None:
        for row, depth in zip(order.rows, order.depths, strict=True):
            if not depth:
                top = row
            else:
                rows, depths = self._beneath.setdefault(top, ([], []))
                rows.append(row)
                depths.append(depth)


def _precedes(one: Any, other: Any, descending: bool) -> bool:
    if one is None or other is None:
        return one is not None
    return bool(one > other if descending else one < other)
