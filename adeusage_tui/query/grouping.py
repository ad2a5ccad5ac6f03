"""A period's calls as rows: one per day, week, month, model or project."""

from bisect import bisect_right
from collections.abc import Callable
from datetime import date, timedelta
from typing import NamedTuple

from adeusage_tui.query.cells import Cell, session_count
from adeusage_tui.query.periods import Period, Resolution
from adeusage_tui.query.tally import Tally, grouped, total_of

GROUPINGS = ("hour", "day", "week", "month", "model", "project")

_Namer = Callable[[Cell], tuple[str, ...]]


class Group(NamedTuple):
    names: tuple[str, ...]
    tally: Tally
    sessions: int
    cells: list[Cell]


def groups_of(
    cells: list[Cell], by: list[str], period: Period, resolution: Resolution = "day"
) -> tuple[list[str], list[Group]]:
    """The titles of the names, and the rows: in order of time, or else dearest first."""
    titles, namers = zip(*(_grouping(name, period, resolution) for name in by), strict=True)
    groups = grouped(cells, lambda cell: tuple(part for namer in namers for part in namer(cell)))
    rows = [Group(names, total_of(own), session_count(own), own) for names, own in sorted(groups.items())]
    if by[0] in ("model", "project"):
        rows.sort(key=lambda row: (-row.tally.cost, -row.tally.tokens))
    elif by[0] == "hour" or (by[0], resolution) == ("slot", "hour"):  # a repeated hour does not sort as text
        order = {slot.name: slot.start for slot in period.slots("hour")}
        rows.sort(key=lambda row: order[row.names[0]])
    return [title for own in titles for title in own], rows


def _grouping(name: str, period: Period, resolution: Resolution) -> tuple[tuple[str, ...], _Namer]:
    if name == "model":
        return ("provider", "model"), lambda cell: (cell.origin.provider, cell.model)
    if name == "project":
        return ("project", "folder"), lambda cell: (cell.origin.project.name, cell.origin.project.folder)
    if name == "account":
        return ("account",), lambda cell: (cell.origin.account,)
    slots = period.slots(resolution if name == "slot" else "hour" if name == "hour" else "day")
    starts, labels = [slot.start for slot in slots], [_label(name, slot.name) for slot in slots]
    return (name,), lambda cell: (labels[bisect_right(starts, cell.start) - 1],)


def _label(grouping: str, slot: str) -> str:
    """A week goes by its Monday."""
    if grouping == "week":
        day = date.fromisoformat(slot)
        return (day - timedelta(days=day.weekday())).isoformat()
    return slot[:7] if grouping == "month" else slot
