"""Replays made-up histories through the limits forecast, and prints its error as a Markdown table.

python -m benchmarks.forecast_error
"""

import random
from collections.abc import Callable
from itertools import accumulate
from statistics import median, quantiles
from typing import NamedTuple

from adeusage_tui.core.clock import DAY_MS, HOUR_MS, MINUTE_MS, WEEK_MS
from adeusage_tui.reports.limits.forecast import forecast

STEP_MS = 5 * MINUTE_MS
ASKED_AT = (0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)  # of the way through a window

Habit = Callable[[random.Random, int], list[float]]


def steady(rng: random.Random, steps: int) -> list[float]:
    return [rng.uniform(0.5, 1.5) for _ in range(steps)]


def bursty(rng: random.Random, steps: int) -> list[float]:
    """Bursts of 20 minutes on average, 40 minutes apart."""
    demand, busy = [], True
    for _ in range(steps):
        demand.append(rng.uniform(0.5, 1.5) * busy)
        busy = rng.random() < (3 / 4 if busy else 1 / 8)
    return demand


def idle(rng: random.Random, steps: int) -> list[float]:
    """Steady, and then nothing from some moment in the first half."""
    busy = rng.randint(steps // 10, steps // 2)
    return steady(rng, busy) + [0.0] * (steps - busy)


def office(rng: random.Random, steps: int) -> list[float]:
    """Bursty from nine to five on weekdays, in a window that begins at any time of the week."""
    offset = rng.randrange(WEEK_MS)
    times = ((offset + step * STEP_MS) % WEEK_MS for step in range(steps))
    at_work = (at < 5 * DAY_MS and 9 * HOUR_MS <= at % DAY_MS < 17 * HOUR_MS for at in times)
    return [amount * working for amount, working in zip(bursty(rng, steps), at_work, strict=True)]


class Errors(NamedTuple):
    median_points: float  # between the forecast and the true percentage at the reset
    worst_tenth_points: float
    right_verdicts: float  # the share that were right on whether it runs out
    median_minutes: float | None  # between the forecast and the true time of running out


def replay(habit: Habit, duration_ms: int, windows: int) -> Errors:
    """Each window's demand is 30% to 150% of the limit, read every five minutes in whole percent."""
    rng, steps = random.Random(0), duration_ms // STEP_MS
    points_off, minutes_off, right = [], [], []
    for _ in range(windows):
        demand, total = list(accumulate(habit(rng, steps))), rng.uniform(0.3, 1.5)
        readings = [((n + 1) * STEP_MS, min(round(total * x / demand[-1], 2), 1)) for n, x in enumerate(demand)]
        full_at = next((at for at, used in readings if used == 1), None)
        for share in ASKED_AT:
            seen = readings[: round(share * steps)]
            if seen[-1][1] == 1 or not (said := forecast(seen, duration_ms, duration_ms)):
                continue
            points_off.append(100 * abs(min(said.at_reset, 1) - readings[-1][1]))
            right.append((said.full_at is None) == (full_at is None))
            if said.full_at and full_at:
                minutes_off.append(abs(said.full_at - full_at) / MINUTE_MS)
    minutes = median(minutes_off) if minutes_off else None
    return Errors(median(points_off), quantiles(points_off, n=10)[-1], sum(right) / len(right), minutes)


def main() -> None:
    print("| Window | History | Median points off at reset | 90th percentile | Right on running out | Time off by |")
    print("|---|---|--:|--:|--:|--:|")
    cases = [("5 hours", 5 * HOUR_MS, habit) for habit in (steady, bursty, idle)]
    for name, duration_ms, habit in cases + [("Week", WEEK_MS, habit) for habit in (steady, bursty, idle, office)]:
        errors = replay(habit, duration_ms, 500)
        minutes = "" if errors.median_minutes is None else f"{errors.median_minutes:.0f} min"
        points = f"{errors.median_points:.0f} | {errors.worst_tenth_points:.0f}"
        print(f"| {name} | {habit.__name__} | {points} | {errors.right_verdicts:.0%} | {minutes} |")


if __name__ == "__main__":
    main()
