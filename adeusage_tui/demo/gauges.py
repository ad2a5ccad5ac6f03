"""Makes up limit readings that rise with an account's calls."""

from collections import Counter
from collections.abc import Sequence

from adeusage_tui.core.clock import DAY_MS, HOUR_MS, MINUTE_MS, WEEK_MS
from adeusage_tui.core.readings import Reading

PLANS = {"work": "max", "home": "pro", "codex": "plus"}
# Each window's length, the time until it resets, and how full it is now.
WINDOWS = {
    "work": ((5 * HOUR_MS, 3 * HOUR_MS, 0.62), (WEEK_MS, 3 * DAY_MS + 2 * HOUR_MS, 0.48)),
    "home": ((5 * HOUR_MS, 3 * HOUR_MS + 45 * MINUTE_MS, 0.14), (WEEK_MS, 5 * DAY_MS, 0.09)),
    "codex": ((5 * HOUR_MS, 4 * HOUR_MS + 15 * MINUTE_MS, 0.11), (WEEK_MS, DAY_MS + 9 * HOUR_MS, 0.74)),
}


class DemoGauge:
    """A window that is sized so that `spending`, a time and a cost for each call, brings it to `used` by `now`."""

    def __init__(self, now: int, length: int, resets_in: int, used: float, spending: Sequence[tuple[int, int]]) -> None:
        self._length = length
        self._resets_at = (now + resets_in) // (5 * MINUTE_MS) * (5 * MINUTE_MS)
        self._spent: Counter[int] = Counter()
        totals: Counter[int] = Counter()
        for at, cost in spending:
            totals[self._reset_after(at)] += cost
        self._size = (totals[self._resets_at] or 1) / used
        # A provider's limits drift, which also keeps busier windows of the past from all being full.
        self._sizes = {reset: max(self._size, (self._size + 3 * total) / 3.4) for reset, total in totals.items()}
        self._sizes[self._resets_at] = self._size

    def spend(self, at: int, cost: int) -> Reading:
        reset = self._reset_after(at)
        self._spent[reset] += cost
        return Reading(
            at, min(round(self._spent[reset] / self._sizes.get(reset, self._size), 2), 1), reset, self._length
        )

    def _reset_after(self, at: int) -> int:
        return self._resets_at + ((at - self._resets_at) // self._length + 1) * self._length
