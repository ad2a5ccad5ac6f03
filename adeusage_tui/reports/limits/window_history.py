"""A window's readings over time, cut at its resets."""

from typing import NamedTuple

from adeusage_tui.core.readings import Reading
from adeusage_tui.core.rivals import CLOCK_SLACK_MS, SAME_RESET_MS
from adeusage_tui.ledger.accounts import stored_roots
from adeusage_tui.ledger.limits import readings_since
from adeusage_tui.query.view import LedgerView


class Cycle(NamedTuple):
    """One run of a window, from one reset to the next."""

    resets_at: int
    readings: list[Reading]  # oldest first; a value that stood still is there at its first and last sighting

    @property
    def starts_at(self) -> int:
        duration_ms = self.readings[-1].duration_ms
        return self.resets_at - duration_ms if duration_ms else self.readings[0].at

    @property
    def peak(self) -> float:
        return max(reading.used for reading in self.readings)


class WindowHistory(NamedTuple):
    past: list[Cycle]  # oldest first
    present: Cycle | None


def window_history(view: LedgerView, account: str, window: str, since: int = 0) -> WindowHistory:
    """The readings of one window, by account and window id. One without a reset time belongs to no cycle."""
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
    cycles = [Cycle(group[-1].resets_at or 0, group) for group in sorted(groups, key=lambda group: group[-1].at)]
    present = cycles.pop() if cycles and cycles[-1].resets_at > view.now else None
    # An unused window has not begun: its reset moves on with every reading.
    return WindowHistory([cycle for cycle in cycles if cycle.peak > 0], present)
