"""The dashboard in a tmux pane, against an empty Textual app."""

import re
import sys
import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from statistics import median, quantiles

from benchmarks.bench import ADEUSAGE, MB, Home, Row
from benchmarks.history import History, encode
from benchmarks.terminal import Pane, tmux_pane

EMPTY_APP = (
    sys.executable,
    "-c",
    "from textual.app import App; from textual.widgets import Static; "
    "type('Empty', (App,), {'compose': lambda _: [Static('first frame')]})().run()",
)
THIRTY_DAYS = (ADEUSAGE, "--page", "usage", "--period", "30d")
_FRAME = "empty app's first frame"


class Agent:
    """Appends a call, with its tool output, to a transcript of its own."""

    def __init__(self, home: Home, seed: int) -> None:
        self._history = History(seed, text_scale=0.5)
        self._session = self._history.new_id()
        self._path = home.path / ".claude/projects/live" / f"{self._session}.jsonl"
        self._path.parent.mkdir(parents=True, exist_ok=True)

    def call(self, at_s: float | None = None) -> str:
        lines = self._history.claude_thread(self._session, "", "/code/live", int((at_s or time.time()) - 20) * 1000, 1)
        data = b"".join(map(encode, lines))
        self._history.truth.clear()
        with self._path.open("ab") as file:
            file.write(data)
        return str(self._path)


def total_row(home: Home, period: str, more_calls: int = 0) -> str:
    return rf"Total +{calls_in(home, period) + more_calls:,} "


def calls_in(home: Home, period: str) -> int:
    return sum(model["totals"]["calls"] for model in home.summary(period)["models"])


def in_a_terminal(home: Home, tokscale_s: float, runs: int, idle_s: int) -> Iterator[Row]:
    with tmux_pane(home) as pane:
        times, today, month = defaultdict(list), total_row(home, "today"), total_row(home, "30d")
        for _ in range(runs):
            pane.stop()
            home.drop_ledger()
            times["cold"].append(pane.start(ADEUSAGE, "--page", "usage", "--period", "today", until=today))
            pane.wait_for("● live")
            pane.rest(4)  # for the first backup
            for _ in range(2):
                times["frame"].append(pane.start(*EMPTY_APP, until="first frame"))
                times["warm"].append(pane.start(*THIRTY_DAYS, until=month))
        frame = median(times["frame"])
        yield Row("Launch to figures, ledger warm", median(times["warm"]), frame, _FRAME, 1.6)
        yield Row("Launch to today's figures, empty ledger", median(times["cold"]), frame, _FRAME, 3)
        yield from _changes(home, pane, frame, runs)
        yield from _idle(home, pane, idle_s)
        yield Row(
            "Line appended to screen changed, 95th percentile", _latency(home, pane), tokscale_s, "tokscale warm", 0.05
        )
        yield from _under_load(home, pane, frame)


def _changes(home: Home, pane: Pane, frame: float, runs: int) -> Iterator[Row]:
    """The slowest kind of change counts. The first time, a page's code is loaded and a period's calls are summed."""
    totals = {period: total_row(home, period) for period in ("today", "7d", "30d", "90d", "all")}
    steps = [("3", "In period"), ("2", "Will a job fit"), ("0", "Tasks today"), ("1", totals["30d"])]
    steps += [(key, totals[period]) for key, period in zip("--++", ("7d", "today", "7d", "30d"), strict=True)]
    longer = [(key, totals[period]) for key, period in zip("++--", ("90d", "all", "90d", "30d"), strict=True)]
    times = defaultdict(list)
    for _ in range(runs):
        pane.start(*THIRTY_DAYS, until=totals["30d"])
        pane.rest(3)
        for visit in ("first time", "again"):
            for number, (key, until) in enumerate(steps + longer):
                times[visit, number].append(pane.press(key, until))
                pane.rest(0.3)
    for visit in ("first time", "again"):
        slowest = max(median(times[visit, number]) for number in range(len(steps)))
        yield Row(f"Slowest change of page or period, {visit}", slowest, frame, _FRAME, 0.2)
        yield Row(f"Change to all time, {visit}", median(times[visit, len(steps) + 1]), frame, _FRAME, 0.7)


def _idle(home: Home, pane: Pane, seconds: int) -> Iterator[Row]:
    def ledger() -> list[int]:
        return [path.stat().st_mtime_ns for path in sorted(home.path.glob(".local/share/adeusage/ledger.sqlite*"))[::2]]

    def rest(*command: str, until: str) -> tuple[float, float]:
        pane.start(*command, until=until)
        pane.rest(15)
        process, written = pane.process, ledger()
        before = sum(process.cpu_times()[:2])
        pane.rest(seconds)
        assert ledger() == written, "the ledger was written to"
        return sum(process.cpu_times()[:2]) - before, process.memory_info().rss / MB

    ours, empty = rest(*THIRTY_DAYS, until="Total"), rest(*EMPTY_APP, until="first frame")
    yield Row(f"Idle for {seconds} s without a ledger write, CPU", ours[0], empty[0], "empty app", 2)
    yield Row("Its memory", ours[1], empty[1], "empty app", 2, "MB")


def _latency(home: Home, pane: Pane) -> float:
    agent, calls, times = Agent(home, 100), calls_in(home, "30d"), []
    pane.start(*THIRTY_DAYS, until="Total")
    pane.rest(3)
    for number in range(1, 61):
        agent.call()
        started = time.perf_counter()
        pane.wait_for(rf"Total +{calls + number:,} ")
        times.append(time.perf_counter() - started)
        pane.rest(0.6 + number % 7 / 50)
    return quantiles(times, n=20)[-1]


def _under_load(home: Home, pane: Pane, frame: float) -> Iterator[Row]:
    agents, stop, made = [Agent(home, 200 + number) for number in range(10)], threading.Event(), []
    calls = calls_in(home, "30d")

    def work() -> None:
        started = time.monotonic()
        while not stop.wait(started + len(made) / 50 - time.monotonic()):
            made.append(agents[len(made) % 10].call())

    (worker := threading.Thread(target=work)).start()
    try:
        pane.rest(8)
        (process := pane.process).cpu_percent()
        pane.rest(30)
        percent, waits = process.cpu_percent(), []
        for key in ("Left", "Right") * 30:
            day = re.search(r"(\w{3} \w{3} \d+) +\S+ │", pane.screen())[1]
            waits.append(pane.press(key, rf"(?!{day} )\w{{3}} \w{{3}} \d+ +\S+ │"))
            pane.rest(0.17)
    finally:
        stop.set()
        worker.join()
    pane.wait_for(rf"Total +{calls + len(made):,} ")
    yield Row("Ten agents at 5 calls a second, CPU", percent, 100, "one core", 0.15, "%")
    yield Row("Meanwhile, the slowest of 60 keys", max(waits), frame, _FRAME, 0.2)
