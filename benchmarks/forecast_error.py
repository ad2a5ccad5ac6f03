"""Replays real Codex limit readings, and prints the errors that docs/planning.md gives.

Run as `python -m benchmarks.forecast_error HOME...`. Each home holds one person's or team's `.codex`, and is only read.
"""

import sys
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from statistics import mean, median, quantiles
from tempfile import TemporaryDirectory

from adeusage_tui.core.clock import HOUR_MS, MINUTE_MS, WEEK_MS
from adeusage_tui.core.places import Places
from adeusage_tui.core.windows import STALE_MS, merged_windows
from adeusage_tui.ledger.calls import calls_between
from adeusage_tui.query.tally import grouped, total_of
from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.limits.forecast import MIN_OBSERVED_MS, Point, forecast
from adeusage_tui.reports.limits.gauges import Gauge
from adeusage_tui.reports.limits.percent_worth import (
    MOST_RISES,
    explained_by_local_calls,
    rises_in,
    without_rivals,
    worth_of,
)
from adeusage_tui.reports.limits.window_history import Cycle, cycles_of
from adeusage_tui.workspace import Workspace

WINDOWS = {"5h": ("5 hours", 5 * HOUR_MS), "7d": ("Week", WEEK_MS)}
ASKED_EVERY_MS = 10 * MINUTE_MS

Errors = dict[str, float]  # in points, by method


def value_at(points: tuple[Point, ...], at: int) -> float:
    return points[max(bisect_right(points, (at, 2)) - 1, 0)][1]


def forecast_errors(cycle: Cycle, duration_ms: int, call_times: list[int]) -> Iterator[Errors]:
    """One for every ten minutes in which the reading was fresh. The truth is the window's last reading."""
    points, end = cycle.points, cycle.resets_at
    for now in range(points[0][0] + MIN_OBSERVED_MS, min(points[-1][0] + STALE_MS, end), ASKED_EVERY_MS):
        seen = [point for point in points if point[0] <= now]
        # Each call brought a reading, but the ledger keeps only the first and the last of equal ones.
        called_at = call_times[max(bisect_right(call_times, now) - 1, 0)]
        if seen[-1][0] < called_at <= min(now, points[-1][0]):
            seen.append((called_at, seen[-1][1]))
        at, used = seen[-1]
        if now - at <= STALE_MS and used < 1 and (ours := forecast(seen, end, duration_ms, now)):
            average = used * duration_ms / max(at - (end - duration_ms), MIN_OBSERVED_MS)
            guesses = {"Ours": ours.at_reset, "No further use": used, "Average rate so far": average}
            yield {method: 100 * abs(min(guess, 1) - points[-1][1]) for method, guess in guesses.items()}


def share_errors(view: LedgerView, cycles: list[Cycle], duration_ms: int) -> Iterator[Errors]:
    """One for each task that began once a percent's worth was known. Tasks that overlap count as one."""
    single = without_rivals(cycles, cycles)
    for number, cycle in enumerate(single):
        gauge = Gauge("codex", merged_windows(cycle.readings[:1], cycle.readings[0].at)[0][0])
        before, points = rises_in(view, gauge, single[:number]), cycle.points
        rises, filled_at = rises_in(view, gauge, [cycle], most=10**6), next((at for at, used in points if used >= 1), 0)
        for start, end in task_spans(view, points[0][0], filled_at or points[-1][0]):
            present = [rise for rise in rises if rise.at < start][-MOST_RISES:]
            if worth := worth_of(explained_by_local_calls([*before, *present])):
                cost, used = total_of(view.cells(start, end + 1)).cost, value_at(points, start + MINUTE_MS)
                spent = total_of(view.cells(cycle.resets_at - duration_ms, start)).cost
                guesses = {
                    "Ours": min(cost / worth.per_percent, 100),
                    "No use": 0,
                    "Average so far": min(100 * used * cost / spent, 100) if spent else 0,
                }
                taken = 100 * (value_at(points, end + MINUTE_MS) - used)
                # The truth comes in whole points, so each guess is rounded to them too.
                yield {method: abs(round(guess) - taken) for method, guess in guesses.items()}


def task_spans(view: LedgerView, start: int, end: int) -> list[tuple[int, int]]:
    """When sessions worked, from a first call to a last, cut at pauses in which other use could hide."""
    sessions = grouped(view.cells(start, end + 1), lambda cell: cell.origin.session).values()
    runs = (joined([(cell.first_at, cell.last_at) for cell in own], STALE_MS) for own in sessions)
    return joined([span for own in runs for span in own], 0)


def joined(spans: list[tuple[int, int]], gap_ms: int) -> list[tuple[int, int]]:
    found: list[tuple[int, int]] = []
    for first, last in sorted(spans):
        if found and first <= found[-1][1] + gap_ms:
            found[-1] = (found[-1][0], max(found[-1][1], last))
        else:
            found.append((first, last))
    return found


def replay(home: Path) -> Iterator[tuple[str, str, Errors]]:
    with TemporaryDirectory() as folder:
        (Path(folder) / ".codex").symlink_to(home.resolve() / ".codex")
        with closing(Workspace(Places.under(Path(folder), {"ADEUSAGE_OFFLINE": "1"}))) as workspace:
            workspace.scan()
            with workspace.writing() as db:  # the earlier plans' readings count here too
                db.execute("DELETE FROM facts")
            with workspace.reading() as view:
                call_times = [call.at for call in calls_between(view.db, 0, view.now)]
                for window, (label, duration_ms) in WINDOWS.items():
                    cycles = cycles_of(view, "codex", window)
                    for cycle in cycles:
                        for errors in forecast_errors(cycle, duration_ms, call_times):
                            yield "Use at the reset", label, errors
                    yield from (("A task's share", label, e) for e in share_errors(view, cycles, duration_ms))


def main(homes: list[str]) -> None:
    found = defaultdict(list)
    for home in homes:
        for question, window, errors in replay(Path(home)):
            for method, error in errors.items():
                found[question, window, method].append(error)
    print("| Question | Window | Method | Cases | Mean | Median | 90th percentile |\n|---|---|---|--:|--:|--:|--:|")
    for names, errors in sorted(found.items(), key=lambda item: item[0][:2]):
        if len(errors) > 1:
            figures = (mean(errors), median(errors), quantiles(errors, n=10, method="inclusive")[-1])
            print(f"| {' | '.join(names)} | {len(errors)} | {' | '.join(f'{figure:.1f}' for figure in figures)} |")


if __name__ == "__main__":
    main(sys.argv[1:])
