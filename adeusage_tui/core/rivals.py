"""Picks the current readings of a window, where a CLI reports more than one limit under the same id.

Such limits are "rivals": their readings come in turns, and only their resets tell them apart.
"""

from collections.abc import Sequence

from adeusage_tui.core.clock import MINUTE_MS
from adeusage_tui.core.readings import Reading

SAME_RESET_MS = 5 * MINUTE_MS
CLOCK_SLACK_MS = MINUTE_MS  # a reading dated later than this from now was taken before the clock was set back
PASSED_OVER_MS = 30 * MINUTE_MS  # a limit is dropped once only its rival has been reported for this long


def same_reset(one: int | None, other: int | None) -> bool:
    """Whether two resets are one. A CLI reports the same reset a little differently each time."""
    return abs((one or 0) - (other or 0)) <= SAME_RESET_MS


def standing_readings(readings: Sequence[Reading], now: int, probed_at: int) -> list[Reading]:
    """The last reading of each limit that is still reported, the fullest first. Usually there is one."""
    in_order = sorted(readings, key=lambda reading: (reading.at, reading.used))
    past = [reading for reading in in_order if reading.at <= now + CLOCK_SLACK_MS]
    if not past or (past[-1] is not in_order[-1] and _follows(in_order[-1], past[-1])):
        return in_order[-1:]
    *rivals, newest = _replayed(past)
    # A probe gives one limit for each id, so it ends a rivalry until the other is reported again.
    since = max(newest.at - PASSED_OVER_MS, probed_at)
    standing = [reading for reading in (*rivals, newest) if reading is newest or reading.at >= since]
    running = [reading for reading in standing if not _has_ended(reading, now)]
    return sorted(running, key=lambda reading: (-reading.used, reading.resets_at or 0)) or [newest]


def _replayed(readings: list[Reading]) -> list[Reading]:
    """The last reading of each limit that no later one has replaced, the one reported last at the end."""
    standing: list[Reading] = []
    resets: set[int] = set()  # of all that was reported so far
    for reading in readings:
        reset = reading.resets_at
        others = [other for other in standing if other.resets_at and not same_reset(other.resets_at, reset)]
        running = [other for other in others if not _has_ended(other, reading.at)]
        if not reset:
            others = []
        elif reset not in resets and not any(same_reset(reset, earlier) for earlier in resets):
            # A new reset succeeds the limit that has just ended or, if none has, is an early reset.
            others = running if len(running) < len(others) else []
        standing = [*others, reading]
        resets.add(reset or 0)
    return standing


def _has_ended(reading: Reading, now: int) -> bool:
    return reading.resets_at is not None and reading.resets_at <= now


def _follows(one: Reading, other: Reading) -> bool:
    """Whether `one` was taken after `other`, judged without their dates, for when the clock was set back.

    Resets are by the server's clock, and use only rises.
    """
    if same_reset(one.resets_at, other.resets_at):
        return one.used > other.used
    return (one.resets_at or 0) > (other.resets_at or 0)
