"""A window's readings over time, cut at its resets."""

from itertools import accumulate
from typing import NamedTuple

from adeusage_tui.core.readings import Reading
from adeusage_tui.core.rivals import CLOCK_SLACK_MS, SAME_RESET_MS
from adeusage_tui.ledger.accounts import stored_roots
from adeusage_tui.ledger.limits import readings_since
from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.limits.forecast import Point


class Cycle(NamedTuple):
    """One run of a window, from one reset to the next."""

    resets_at: int
    readings: list[Reading]  # oldest first; a value that stood still is there at its first and last sighting

    @property
    def points(self) -> tuple[Point, ...]:
        """Its readings, never falling: an older, lower value must not make the next reading a rise."""
        highest = accumulate((reading.used for reading in self.readings), max)
        last = self.readings[-1].used
        return tuple((reading.at, min(used, last)) for reading, used in zip(self.readings, highest, strict=True))

    @property
    def peak(self) -> float:
        return max(reading.used for reading in self.readings)

    def overlaps(self, other: "Cycle") -> bool:
        """Whether the two were reported in turns, as two limits under one id are."""
        return self.readings[0].at < other.readings[-1].at and other.readings[0].at < self.readings[-1].at


def cycles_of(view: LedgerView, account: str, window: str, since: int = 0) -> list[Cycle]:
    """The cycles of an account's window, oldest first. A reading without a reset time belongs to none."""
    window = window.partition("#")[0]
    roots = [row.id for row in stored_roots(view.db) if row.account == account]
    readings = [r for r in readings_since(view.db, roots, window, since) if r.at <= view.now + CLOCK_SLACK_MS]
    cycle_of: dict[int, list[Reading]] = {}
    groups: list[list[Reading]] = []
    previous = None
    for resets_at in sorted({reading.resets_at for reading in readings if reading.resets_at}):
        if previous is None or resets_at - previous > SAME_RESET_MS:
            groups.append([])
        cycle_of[resets_at], previous = groups[-1], resets_at
    for reading in readings:
        if reading.resets_at:
            cycle_of[reading.resets_at].append(reading)
    return [Cycle(group[-1].resets_at or 0, group) for group in sorted(groups, key=lambda group: group[-1].at)]
