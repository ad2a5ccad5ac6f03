"""Cells added up by time or by what they belong to, for every table, document and page."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import NamedTuple

from adeusage_tui.pricing.rates import Basis
from adeusage_tui.query.cells import Cell
from adeusage_tui.query.periods import RESOLUTIONS, Period
from adeusage_tui.query.tally import Tally, grouped, total_of

Names = tuple[str, ...]

_LEAST_CERTAIN_FIRST: tuple[Basis, ...] = ("unknown", "family", "override", "exact")


class Grouping(NamedTuple):
    columns: Names  # the CSV's titles for the names
    names_of: Callable[[Cell], Names]


# Besides these, each of `RESOLUTIONS` groups by its buckets.
GROUPINGS = {
    "model": Grouping(("provider", "model"), attrgetter("origin.provider", "model")),
    "project": Grouping(("project", "folder"), attrgetter("origin.project.name", "origin.project.folder")),
    "provider": Grouping(("provider",), lambda cell: (cell.origin.provider,)),
    "account": Grouping(("account",), lambda cell: (cell.origin.account,)),
}


class Group(NamedTuple):
    """The cells that have the same names, and their sum."""

    names: Names
    tally: Tally
    cells: list[Cell]

    @property
    def sessions(self) -> frozenset[str]:
        return sessions_of(self.cells)

    @property
    def basis(self) -> tuple[Basis, str | None]:
        """The least certain price basis among one model's cells, and the entry that last matched."""
        present = {cell.basis for cell in self.cells}
        basis = next(basis for basis in _LEAST_CERTAIN_FIRST if basis in present)
        return basis, max((cell for cell in self.cells if cell.basis == basis), key=attrgetter("last_at")).priced_as


def groups_of(cells: list[Cell], by: Sequence[str], period: Period) -> list[Group]:
    """A group for each combination that has cells: in order of time if `by` starts so, else most expensive first."""
    parts: list[tuple[Names, list[Cell]]] = [((), cells)]
    for name in by:
        split = _splitter(name, period)
        parts = [(names + more, own) for names, members in parts for more, own in split(members)]
    groups = [Group(names, total_of(own), own) for names, own in parts]
    return (
        groups if by[0] in RESOLUTIONS else sorted(groups, key=lambda group: (-group.tally.cost, -group.tally.tokens))
    )


def columns_of(by: Sequence[str]) -> list[str]:
    """A title for each of a group's names."""
    return [title for name in by for title in ((name,) if name in RESOLUTIONS else GROUPINGS[name].columns)]


def with_usage(cells: list[Cell]) -> list[Cell]:
    """The cells without those of failures that reported no usage."""
    return [cell for cell in cells if cell.tally.calls or cell.tally.tokens]


def sessions_of(cells: list[Cell]) -> frozenset[str]:
    return frozenset({cell.origin.session for cell in cells})


def by_start(cells: list[Cell], starts: Sequence[int]) -> dict[int, list[Cell]]:
    """The cells by the index of the last of `starts` that is not after them."""
    return grouped(cells, lambda cell: bisect_right(starts, cell.start) - 1)


def _splitter(name: str, period: Period) -> Callable[[list[Cell]], list[tuple[Names, list[Cell]]]]:
    """A function that splits cells by one grouping, in order of time or of name."""
    if name not in RESOLUTIONS:
        return lambda cells: sorted(grouped(cells, GROUPINGS[name].names_of).items())
    buckets = period.buckets(name)
    starts = [bucket.start for bucket in buckets]
    return lambda cells: [((buckets[index].name,), own) for index, own in sorted(by_start(cells, starts).items())]
