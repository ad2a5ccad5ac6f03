"""Cells added up by time or by what they belong to, for every table, document and page."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from itertools import islice
from operator import attrgetter
from typing import NamedTuple

from adeusage_tui.core.errors import InputError
from adeusage_tui.pricing.rates import Basis
from adeusage_tui.query.cells import Cell
from adeusage_tui.query.filters import FIELDS, FilterField
from adeusage_tui.query.periods import RESOLUTIONS, Period
from adeusage_tui.query.tally import Tally, grouped, total_of

Names = tuple[str, ...]

_LEAST_CERTAIN_FIRST: tuple[Basis, ...] = ("unknown", "family", "override", "exact")


class Grouping(NamedTuple):
    field: FilterField
    columns: Names  # the CSV's titles for the names
    names_of: Callable[[Cell], Names]

    def label(self, names: Names) -> str:
        """What people call the group with these names."""
        return names[self.columns.index(self.field.name)] or self.field.blank


def _by_value(field: FilterField) -> Grouping:
    return Grouping(field, (field.name,), lambda cell: (field.value_of(cell),))


# Besides these, each of `RESOLUTIONS` groups by its buckets.
GROUPINGS = {field.name: _by_value(field) for field in FIELDS.values()} | {
    "model": Grouping(FIELDS["models"], ("provider", "model"), attrgetter("origin.provider", "model")),
    "project": Grouping(
        FIELDS["projects"], ("project", "folder"), attrgetter("origin.project.name", "origin.project.folder")
    ),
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


def parse_groupings(typed: str | Sequence[str]) -> list[str]:
    """One or two groupings, from a list or from a text such as `client,month`."""
    words = typed.replace(",", " ").split() if isinstance(typed, str) else typed
    names = ["provider" if (name := str(word).strip().lower()) == "cli" else name for word in words]
    for name in names:
        if name not in RESOLUTIONS and name not in GROUPINGS:
            raise InputError(f"cannot group by {name!r}; use {', '.join((*GROUPINGS, *RESOLUTIONS))}")
    if not 1 <= len(names) <= 2:
        raise InputError(f"group by one name, or by two with a comma, not by {len(names)}")
    if len(names) == 2 and (names[0] == names[1] or set(names) <= set(RESOLUTIONS)):
        raise InputError(f"cannot group by {names[0]} and {names[1]}; they must differ, and only one can be a time")
    return names


def split_names(by: Sequence[str], names: Names) -> list[Names]:
    """A group's names, as those of each of its groupings."""
    rest = iter(names)
    return [tuple(islice(rest, len(columns_of([name])))) for name in by]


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
