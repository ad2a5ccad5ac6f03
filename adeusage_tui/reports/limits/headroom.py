"""How much an account can still take, once the work that is already running has had its share."""

from statistics import median, quantiles
from typing import Literal, NamedTuple

from adeusage_tui.core.clock import DAY_MS, HOUR_MS, MINUTE_MS, quarter_end
from adeusage_tui.core.windows import Window
from adeusage_tui.query.filters import Filters
from adeusage_tui.query.tally import grouped, total_of
from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.limits.forecast import is_long
from adeusage_tui.reports.limits.gauges import Gauge, cells_behind, counts_toward
from adeusage_tui.reports.limits.percent_worth import Worth, evidence_of
from adeusage_tui.reports.tasks.running import RUNNING_MS

MIN_TASKS = 5
TASK_SIZE_DAYS = 14
PRESENT_RATE_MS = 30 * MINUTE_MS  # the present rate is that of this long, and is taken to last at least as long again
_EXPLAINED = 0.5  # of a gauge's rate

Fit = Literal["large", "median", "neither"]


class TaskSizes(NamedTuple):
    """What the user's tasks cost, with their sub-agents, in units of `core.money`."""

    median: float
    large: float  # nine in ten cost less
    tasks: int


class Room(NamedTuple):
    """What one gauge leaves for a new task."""

    gauge: Gauge
    worth: Worth | None
    task_sizes: TaskSizes | None
    per_hour: float | None  # what the local work that is running costs, in units. None if there is none.
    taken: float  # the share that running work, here or elsewhere, is expected to take
    quoted_rate: float | None  # `per_hour`, unless it is far too low to explain `taken`

    @property
    def free(self) -> float:
        return max(self.gauge.left - self.taken, 0)

    @property
    def free_worth(self) -> float | None:
        return 100 * self.free * self.worth.per_percent if self.worth else None

    @property
    def fit(self) -> Fit | None:
        if (free := self.free_worth) is None or self.task_sizes is None:
            return None
        return "large" if self.task_sizes.large <= free else "median" if self.task_sizes.median <= free else "neither"

    def share_of(self, cost: float) -> float:
        assert self.worth
        return cost / self.worth.per_percent / 100


def task_sizes(view: LedgerView, provider: str | None, window: Window) -> TaskSizes | None:
    """The sizes of one CLI's recent tasks, on any of its accounts. Tasks with an unknown price are left out."""
    end, filters = view.now // HOUR_MS * HOUR_MS, Filters(providers=(provider,) if provider else None).own()

    def measure() -> TaskSizes | None:
        cells = view.cells(end - TASK_SIZE_DAYS * DAY_MS, end, filters)
        if window.stops != "all":
            cells = [cell for cell in cells if counts_toward(window, cell.model)]
        tallies = map(total_of, grouped(cells, lambda cell: cell.origin.session).values())
        costs = [tally.cost for tally in tallies if tally.cost and not tally.unpriced]
        if len(costs) < MIN_TASKS:
            return None
        return TaskSizes(median(costs), quantiles(costs, n=10, method="inclusive")[-1], len(costs))

    return view.memo.of_past(f"task sizes of {provider}/{window.scope}", end, measure)


def room_in(view: LedgerView, gauge: Gauge, provider: str | None) -> Room:
    window, worth = gauge.window, evidence_of(view, gauge).worth
    recent = cells_behind(view, gauge, view.now - PRESENT_RATE_MS, quarter_end(view.now))
    is_running = any(cell.tally.calls and cell.last_at > view.now - RUNNING_MS for cell in recent)
    per_hour = total_of(recent).cost * HOUR_MS / PRESENT_RATE_MS if is_running else None
    taken, quoted_rate = 0.0, per_hour
    if per_hour and worth:
        taken = per_hour * min(PRESENT_RATE_MS, max(window.ends_at - view.now, 0)) / HOUR_MS / worth.per_percent / 100
    if ahead := gauge.forecast:
        # A long window's forecast is mostly of days to come, whose work has not started.
        is_now = not (gauge.budget or is_long(window.duration_ms or 0))
        rise = ahead.at_reset - window.used
        taken = max(taken, rise if is_now else min(rise, ahead.rate * PRESENT_RATE_MS) * is_running)
        if per_hour and worth and per_hour < _EXPLAINED * ahead.rate * HOUR_MS * 100 * worth.per_percent:
            quoted_rate = None  # the gauge rose for other work: earlier, or elsewhere
    return Room(gauge, worth, task_sizes(view, provider, window) if worth else None, per_hour, taken, quoted_rate)


def tightest_room(rooms: list[Room]) -> Room:
    """The room that would stop work first. Windows differ in size, so money decides where it is known for all."""
    if all(room.worth for room in rooms):
        return min(rooms, key=lambda room: (room.free_worth or 0, room.gauge.left))
    too_small = [room for room in rooms if room.fit == "neither"]
    return min(too_small or rooms, key=lambda room: (room.free, room.gauge.left))


def roomiest(rooms: list[Room]) -> Room:
    """The one with most room. Plans differ in size, so money decides where it is known for all."""
    in_money = all(room.worth for room in rooms)
    return max(rooms, key=lambda room: (room.free_worth or 0) if in_money else room.free)
