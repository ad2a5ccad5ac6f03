"""Whether a task of the user's usual size can start now, and on which account."""

from statistics import median, quantiles
from typing import Literal, NamedTuple

from adeusage_tui.core.clock import DAY_MS, HOUR_MS
from adeusage_tui.core.windows import Window
from adeusage_tui.query.filters import Filters
from adeusage_tui.query.tally import grouped, total_of
from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.limits.gauges import Gauge
from adeusage_tui.reports.limits.percent_worth import Worth, counts_toward, worth_for_planning
from adeusage_tui.reports.limits.verdict import Tone, amount
from adeusage_tui.text.dates import short_time, when
from adeusage_tui.text.figures import roughly, share_text

MIN_TASKS = 5
TASK_SIZE_DAYS = 14


class TaskSizes(NamedTuple):
    """What the user's tasks cost, with their sub-agents, in units of `core.money`."""

    median: float
    large: float  # nine in ten cost less


def task_sizes(view: LedgerView, provider: str | None, window: Window) -> TaskSizes | None:
    """The sizes of one CLI's recent tasks, on any of its accounts. Tasks with an unknown price are left out."""
    end = view.now // HOUR_MS * HOUR_MS

    def measure() -> TaskSizes | None:
        cells = view.cells(end - TASK_SIZE_DAYS * DAY_MS, end, Filters(providers=(provider,) if provider else None))
        if window.scope:
            cells = [cell for cell in cells if counts_toward(window, cell.model)]
        tallies = map(total_of, grouped(cells, lambda cell: cell.origin.session).values())
        costs = [tally.cost for tally in tallies if tally.cost and not tally.unpriced]
        if len(costs) < MIN_TASKS:
            return None
        return TaskSizes(median(costs), quantiles(costs, n=10, method="inclusive")[-1])

    return view.memo.of_past(f"task sizes of {provider}/{window.scope}", end, measure)


Fit = Literal["large", "median", "neither"]


class Room(NamedTuple):
    name: str
    gauge: Gauge  # the one that would stop work first
    state: Literal["open", "full", "unknown"]
    worth: Worth | None = None  # of that gauge, if that of all the account's gauges is known
    task_sizes: TaskSizes | None = None
    runs_out: Gauge | None = None  # the first to do so, at the recent rate
    full_models: tuple[str, ...] = ()

    @property
    def left(self) -> float:
        return 1 - self.gauge.window.used

    @property
    def worth_left(self) -> float | None:
        return 100 * self.left * self.worth.per_percent if self.worth else None

    @property
    def fit(self) -> Fit | None:
        if (left := self.worth_left) is None or self.task_sizes is None:
            return None
        return "large" if self.task_sizes.large <= left else "median" if self.task_sizes.median <= left else "neither"


class Advice(NamedTuple):
    tone: Tone
    headline: str
    brief: str  # the same, for a narrow pane
    reasons: tuple[str, ...]  # the weightiest first
    gauge: str | None = None  # the key of the one that it rests on
    roomiest: str | None = None  # the account, where there is a choice


def room_of(view: LedgerView, name: str, provider: str | None, gauges: list[Gauge]) -> Room:
    """The room on one account. A window for one model does not stop it, so the plan's own windows decide."""
    own = [gauge for gauge in gauges if not gauge.window.scope] or gauges
    if full := [gauge for gauge in own if gauge.is_full]:
        return Room(name, max(full, key=lambda gauge: gauge.window.ends_at), "full")
    if unsure := [gauge for gauge in own if not gauge.is_sure]:
        return Room(name, unsure[0], "unknown")
    running_out = {g.forecast.full_at: g for g in own if g.forecast and g.forecast.full_at}
    full_models = tuple(gauge.window.label for gauge in gauges if gauge.is_full)
    runs_out = running_out[min(running_out)] if running_out else None
    rooms = [Room(name, gauge, "open", worth_for_planning(view, gauge), None, runs_out, full_models) for gauge in own]
    if not all(room.worth for room in rooms):
        return min(rooms, key=lambda room: room.left)._replace(worth=None)
    room = min(rooms, key=lambda room: room.worth_left or 0)
    return room._replace(task_sizes=task_sizes(view, provider, room.gauge.window))


def advise(view: LedgerView, rooms: list[Room]) -> Advice:
    """Where to start a task. Plans differ in size, so accounts are compared in money if that is known for all."""
    if not rooms:
        return Advice("unknown", "No limit has been read yet", "No reading yet", ("how much is left is not known",))
    usable, full, unknown = ([room for room in rooms if room.state == state] for state in ("open", "full", "unknown"))
    unsure = tuple(f"{room.name}: {_doubt(room.gauge)}" for room in unknown)
    if usable:
        in_money = all(room.worth for room in usable)
        best = max(usable, key=lambda room: (room.worth_left or 0) if in_money else room.left)
        advice = _go_ahead(view, best)
        return advice._replace(reasons=advice.reasons + unsure, roomiest=best.gauge.account if rooms[1:] else None)
    if not full:
        return Advice("unknown", "Cannot tell how much is left", "Room unknown", unsure, unknown[0].gauge.key)
    first = min(full, key=lambda room: room.gauge.window.ends_at)
    resets_at = first.gauge.window.resets_at
    until = f" until {short_time(resets_at, view.now, view.zone)}" if resets_at else ""
    headline = f"No {'known ' if unknown else ''}room{until}"
    return Advice("bad", headline, headline, (f"{_title(first)} is full", *unsure), first.gauge.key)


def _go_ahead(view: LedgerView, room: Room) -> Advice:
    gauge, name = room.gauge, room.name
    left = amount(view, gauge, room.left)
    reasons = [f"{gauge.window.label}: {left} left"]
    if room.worth and not gauge.budget:
        reasons[0] += f", {roughly(view.currency.show(room.worth_left, partial=room.worth.partial), 'about ')} of use"
    if room.runs_out and room.runs_out.forecast and (full_at := room.runs_out.forecast.full_at):
        which = "" if room.runs_out.key == gauge.key else f"{room.runs_out.window.label}: "
        reasons.append(f"{which}full {when(max(full_at, view.now), view.now, view.zone)} at this rate")
    reasons += [f"{label} is full" for label in room.full_models]
    if room.worth and room.task_sizes:
        median, large = (roughly(share_text(cost / room.worth.per_percent / 100)) for cost in room.task_sizes[:2])
        reasons.append(f"your median task takes {median}, a large one {large}")
    tone: Tone = "warn" if room.runs_out or room.full_models or gauge.window.level != "ok" else "good"
    place = "in the budget" if gauge.budget else f"on {name}"
    match room.fit:
        case "large":
            headline, brief = f"A large task fits {place}", f"Large task fits: {name}"
        case "median":
            tone, headline, brief = "warn", f"A median task fits {place}, a large one not", f"Median task fits: {name}"
        case "neither":
            tone, headline, brief = "bad", f"Too little left for a median task {place}", f"Too little left: {name}"
        case None:
            headline, brief = f"{left} left {place}", f"{left} left: {name}"
    return Advice(tone, headline, brief, tuple(reasons), gauge.key)


def _title(room: Room) -> str:
    window = room.gauge.window
    return f"the {window.id} budget" if room.gauge.budget else f"{room.name} · {window.label}"


def _doubt(gauge: Gauge) -> str:
    return "no reading since its reset" if gauge.expired else "prices missing" if gauge.partial else "stale reading"
