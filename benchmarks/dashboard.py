"""The dashboard in a tmux pane, against an empty Textual app."""

import json
import os
import re
import shutil
import subprocess
import sys
import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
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
_THIRTY_DAYS = ("--page", "usage", "--period", "30d")
FRAME = "empty app's first frame"
_PAUSE_S = 32  # after 30 s without a change, a dashboard looks less often
_FOUR_WAITING = r"◇ ?4"
_CALLS_IN_A_ROW, _PAUSES = 30, 3


class Agent:
    """Appends a call, with its tool output, to a transcript of its own."""

    def __init__(self, home: Home, seed: int) -> None:
        self._history = History(seed, text_scale=0.5)
        self.session = self._history.new_id()
        self._path = home.path / ".claude/projects/live" / f"{self.session}.jsonl"
        self._path.parent.mkdir(parents=True, exist_ok=True)

    def call(self, at_s: float | None = None) -> str:
        lines = self._history.claude_thread(self.session, "", "/code/live", int((at_s or time.time()) - 20) * 1000, 1)
        data = b"".join(map(encode, lines))
        self._history.truth.clear()
        with self._path.open("ab") as file:
            file.write(data)
        return str(self._path)


def total_row(home: Home, period: str, more_calls: int = 0) -> str:
    return rf"Total +{calls_in(home, period) + more_calls:,} "


def calls_in(home: Home, period: str) -> int:
    return sum(model["totals"]["calls"] for model in home.summary(period)["models"])


def first_frame(pane: Pane, runs: int) -> float:
    return median(pane.start(*EMPTY_APP, until="first frame") for _ in range(runs))


def launch(home: Home, runs: int) -> Iterator[Row]:
    month, frames, launches = total_row(home, "30d"), [], []
    with tmux_pane(home) as pane:
        for _ in range(1 + 2 * runs):  # the first round warms the page cache
            frames.append(first_frame(pane, 1))
            launches.append(pane.start(ADEUSAGE, *_THIRTY_DAYS, until=month))
    yield Row("Launch to figures, ledger warm", median(launches[1:]), median(frames[1:]), FRAME)


def first_launch(home: Home, runs: int) -> Iterator[Row]:
    today, launches = total_row(home, "today"), []
    with tmux_pane(home) as pane:
        frame = first_frame(pane, runs)
        for _ in range(runs):
            pane.stop()
            home.drop_ledger()
            launches.append(pane.start(ADEUSAGE, "--page", "usage", "--period", "today", until=today))
            pane.wait_for("● live")
    yield Row("Launch to today's figures, empty ledger", median(launches), frame, FRAME)


def line_to_screen(home: Home, released: str | None = None) -> Iterator[Row]:
    """`released` is another build's executable. It is open at the same time, and the two get their calls in turn."""
    with ExitStack() as stack:
        frame = first_frame(stack.enter_context(tmux_pane(home)), 3)
        builds = [(home, ADEUSAGE)] + ([(stack.enter_context(_twin_of(home)), released)] if released else [])
        watched = [_Watched(stack.enter_context(tmux_pane(own)), own, build) for own, build in builds]
        watched[0].pane.rest(5)
        in_a_row = [[one.time_a_call(0.4 + number % 7 / 50) for one in watched] for number in range(_CALLS_IN_A_ROW)]
        after_pauses = []
        for number in range(_PAUSES):
            watched[0].pane.rest(_PAUSE_S + number / 7)
            after_pauses.append([one.time_a_call(0.5) for one in watched])
    for work, rounds, figure in (
        ("Line appended to screen changed", in_a_row, median),
        ("The same, 95th percentile", in_a_row, lambda times: quantiles(times, n=20)[-1]),
        ("The same, after a pause", after_pauses, median),
    ):
        ours, *other = map(figure, zip(*rounds, strict=True))
        yield Row(work, ours, *((other[0], "the released build") if other else (frame, FRAME)))


class _Watched:
    """An open dashboard, and an agent whose calls it shows."""

    def __init__(self, pane: Pane, home: Home, build: str) -> None:
        self.pane, self._agent = pane, Agent(home, 100)
        self._agent.call()
        summary = json.loads(home.timed(build, "summary", "--period", "30d", "--json")[1])
        self._calls = sum(model["totals"]["calls"] for model in summary["models"])
        pane.start(build, *_THIRTY_DAYS, until=rf"Total +{self._calls:,} ")

    def time_a_call(self, rest_s: float) -> float:
        self._calls += 1
        self._agent.call()
        started = time.perf_counter()
        self.pane.wait_for(rf"Total +{self._calls:,} ")
        seconds = time.perf_counter() - started
        self.pane.rest(rest_s)
        return seconds


@contextmanager
def _twin_of(home: Home) -> Iterator[Home]:
    """A home with the same history, and no ledger yet."""
    twin = Home(home.path.with_name(f"{home.path.name}-twin"))
    try:
        for cli in (".claude", ".codex"):
            shutil.copytree(
                home.path / cli, twin.path / cli, copy_function=os.link, ignore=shutil.ignore_patterns("live")
            )
        yield twin
    finally:
        shutil.rmtree(twin.path)


def idle(home: Home, seconds: int) -> Iterator[Row]:
    """The dashboard and the empty app rest at the same time."""

    def ledger() -> list[int]:
        return [path.stat().st_mtime_ns for path in sorted(home.path.glob(".local/share/adeusage/ledger.sqlite*"))[::2]]

    with _waiting_agents(home, 4), tmux_pane(home) as ours, tmux_pane(home) as empty:
        ours.start(ADEUSAGE, *_THIRTY_DAYS, until=_FOUR_WAITING)
        first_frame(empty, 1)
        ours.rest(_PAUSE_S + 8)
        processes, written = (ours.process, empty.process), ledger()
        before = [_cpu_s(process.pid) for process in processes]
        ours.rest(seconds)
        used = [_cpu_s(process.pid) - start for process, start in zip(processes, before, strict=True)]
        memory = [process.memory_info().rss / MB for process in processes]
        assert ledger() == written, "the ledger was written to"
        ours.wait_for(_FOUR_WAITING)
    yield Row(f"Idle for {seconds} s with four agents waiting, CPU", *used, "empty app")
    yield Row("Its memory", *memory, "empty app", unit="MB")


@contextmanager
def _waiting_agents(home: Home, count: int) -> Iterator[None]:
    """Sleeping processes, each registered as a Claude Code that has ended its turn."""
    (folder := home.path / ".claude/sessions").mkdir(exist_ok=True)
    with ExitStack() as stack:
        stack.callback(shutil.rmtree, folder)
        for number in range(count):
            stack.callback((process := stack.enter_context(subprocess.Popen(["/bin/sleep", "9999"]))).kill)
            now, agent = int(time.time() * 1000), Agent(home, 400 + number)
            agent.call()
            entry = {"pid": process.pid, "sessionId": agent.session, "startedAt": now, "status": "idle"}
            (folder / f"{process.pid}.json").write_text(json.dumps(entry))
        yield


def _cpu_s(pid: int) -> float:
    """From the clock that Linux keeps for each process. The ticks in /proc are too coarse for one that idles."""
    return time.clock_gettime(~pid << 3 | 2)


def changes(home: Home, runs: int) -> Iterator[Row]:
    """The slowest kind of change counts. The first time, a page's code is loaded and a period's calls are summed."""
    totals = {period: total_row(home, period) for period in ("today", "7d", "30d", "90d", "all")}
    steps = [("3", r"[\d,]+ sessions?"), ("2", r"5 hours +[■╱]"), ("0", r"\S/h "), ("1", totals["30d"])]
    steps += [(key, totals[period]) for key, period in zip("--++", ("7d", "today", "7d", "30d"), strict=True)]
    longer = [(key, totals[period]) for key, period in zip("++--", ("90d", "all", "90d", "30d"), strict=True)]
    times = defaultdict(list)
    with tmux_pane(home) as pane:
        frame = first_frame(pane, runs)
        for _ in range(runs):
            pane.start(ADEUSAGE, *_THIRTY_DAYS, until=totals["30d"])
            pane.rest(4)
            for visit in ("first time", "again"):
                for number, (key, until) in enumerate(steps + longer):
                    times[visit, number].append(pane.press(key, until))
                    pane.rest(0.3)
    for visit in ("first time", "again"):
        slowest = max(median(times[visit, number]) for number in range(len(steps)))
        yield Row(f"Slowest change of page or period, {visit}", slowest, frame, FRAME)
        yield Row(f"Change to all time, {visit}", median(times[visit, len(steps) + 1]), frame, FRAME)


def under_load(home: Home) -> Iterator[Row]:
    with tmux_pane(home) as pane:
        frame = first_frame(pane, 3)
        pane.start(ADEUSAGE, *_THIRTY_DAYS, until=total_row(home, "30d"))
        percent, waits = _while_ten_agents_work(home, pane)
    yield Row("Ten agents at 5 calls a second, CPU", percent, 100, "one core", unit="%")
    yield Row("Meanwhile, the slowest of 60 keys", max(waits), frame, FRAME)


def _while_ten_agents_work(home: Home, pane: Pane) -> tuple[float, list[float]]:
    """The dashboard's share of a core in percent, and the seconds that each key took."""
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
    return percent, waits
