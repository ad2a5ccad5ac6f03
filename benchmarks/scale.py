"""Far more than a usual history: ten times the calls, huge files, huge tasks and weeks of updates."""

import asyncio
import shutil
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from statistics import median

import psutil

from adeusage_tui.core.places import Places
from adeusage_tui.query.request import PeriodChoice, Request
from adeusage_tui.reports.usage.breakdown import usage_breakdown
from adeusage_tui.ui.app import Dashboard
from adeusage_tui.workspace import Workspace
from benchmarks.bench import ADEUSAGE, MB, Cost, Home, Row
from benchmarks.commands import ALL_TIME, SUMMARY_FORMATS
from benchmarks.dashboard import EMPTY_APP, FRAME, Agent, calls_in
from benchmarks.history import History, encode
from benchmarks.terminal import tmux_pane

_SHORT_TEXT = 0.02


def ten_times(folder: Path, calls: int, days: int) -> Iterator[Row]:
    """A history with short tool output, and then the same with nine times as much before it."""
    home = Home(folder / "tenfold")
    summaries = {options: (ADEUSAGE, "summary", "--period", "all", *options.split()) for options in SUMMARY_FORMATS}

    def first_scan() -> Cost:
        home.drop_ledger()
        home.load_into_memory()
        return home.cost(*ALL_TIME)

    def rows(work: str, tenfold: Cost, once: list[Cost]) -> Iterator[Row]:
        seconds, peak_mb = map(median, zip(*once, strict=True))
        yield Row(f"Ten times the history: {work}", tenfold.seconds, seconds, "once")
        yield Row("Its peak memory", tenfold.peak_mb, peak_mb, "once", "MB")

    home.fill(calls, days, _SHORT_TEXT)
    scans, update_ms = [first_scan() for _ in range(3)], _update_ms(home)
    once = {options: [home.cost(*command) for _ in range(3)] for options, command in summaries.items()}
    home.fill(9 * calls, 9 * days, _SHORT_TEXT, days_ago=days)
    yield from rows("first scan", first_scan(), scans)
    for options, command in summaries.items():
        yield from rows(f"`{f'summary {options}'.strip()}`", home.cost(*command), once[options])
    yield Row("Ten times the history: a live update of 30 days", _update_ms(home), update_ms, "once", "ms")
    shutil.rmtree(home.path)


def _update_ms(home: Home) -> float:
    agent, times = Agent(home, time.time_ns()), []
    with closing(Workspace(Places.under(home.path))) as workspace:
        workspace.scan()
        for _ in range(50):
            path, started = agent.call(), time.perf_counter()
            workspace.scan([path])
            workspace.ask(lambda view: usage_breakdown(view, Request(PeriodChoice("30d"))))
            times.append(time.perf_counter() - started)
    return 1000 * median(times)


def huge_files(folder: Path) -> Iterator[Row]:
    def peak_mb(outputs: int, output_bytes: int) -> float:
        home = Home(folder / "huge")
        path = Path((agent := Agent(home, 1)).call())
        output = encode({"type": "user", "toolUseResult": {"stdout": "x" * output_bytes}})
        for _ in range(outputs):
            with path.open("ab") as file:
                file.write(output)
            agent.call()
        peak = home.peak_mb(*ALL_TIME)
        assert calls_in(home, "all") == 1 + outputs
        shutil.rmtree(home.path)
        return peak

    small = peak_mb(200, MB // 4)
    yield Row("One 5 GB file, peak memory", peak_mb(20 * 1024, MB // 4), small, "a 50 MB file", "MB")
    yield Row("One 50 MB line, peak memory", peak_mb(1, 50 * MB), small, "a 50 MB file", "MB")


def huge_tasks(folder: Path, runs: int) -> Iterator[Row]:
    """5,000 tasks, of which one has 1,500 sub-agents and one 50,000 calls."""
    home, history = Home(folder / "tasks"), History(text_scale=_SHORT_TEXT)
    start = int(time.time() - 28 * 86_400) * 1000

    def write(name: str, session: str, agent: str, at: int, calls: int) -> None:
        (path := home.path / ".claude/projects/p" / f"{name}.jsonl").parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(b"".join(map(encode, history.claude_thread(session, agent, "/code/shop", at, calls))))

    for number in range(5_000):
        write(f"s{number}", f"s{number}", "", start + number * 400_000, 4 if number else 50_000)
    for number in range(1_500):
        write(f"s1/subagents/agent-a{number}", "s1", f"a{number}", start + number * 60_000, 4)
    home.summary("all")
    steps = [
        ("Open a list of 5,000 tasks", "3", "5,000 sessions"),
        ("Move in it", "Down", r"Handed on"),
        ("Unfold 1,500 sub-agents", "Space", r"(?s)▾ shop.*sub-agent ·"),
        ("", "Up", r"\A(?![\s\S]*Handed on)"),
        ("First figures of a task of 50,000 calls", "Enter", r"‹ shop.*\n.*50,000 calls"),
    ]
    frames, times = [], defaultdict(list)
    with tmux_pane(home) as pane:
        for _ in range(min(runs, 3)):
            frames.append(pane.start(*EMPTY_APP, until="first frame"))
            pane.start(ADEUSAGE, "--page", "usage", "--period", "30d", until="Total")
            for work, key, until in steps:
                pane.rest(1.5)
                pressed_at = time.perf_counter()
                times[work].append(pane.press(key, until))
            pane.wait_for("50,000 shown")
            times["Its list of calls"].append(time.perf_counter() - pressed_at)
    for work in filter(None, times):
        yield Row(work, median(times[work]), median(frames), FRAME)
    shutil.rmtree(home.path)


def many_updates(folder: Path, updates: int) -> Iterator[Row]:
    """Without a terminal, on a clock that moves a second with each update."""
    home = Home(folder / "updates")
    home.fill(5_000, 30, _SHORT_TEXT)
    agent, memory, now_s = Agent(home, 100), {}, [time.time() - updates]

    async def run(workspace: Workspace) -> None:
        async with (app := Dashboard(workspace, "usage", "30d")).run_test(size=(120, 35)) as pilot:
            for number in range(1, updates + 1):
                now_s[0] += 1
                workspace.scan([agent.call(now_s[0])])
                app.notice_change()
                while app.shared.pending:
                    await asyncio.wait(app.shared.pending)
                if number in (1_000, updates):
                    await pilot.pause()
                    memory[number] = psutil.Process().memory_info().rss / MB
            assert not app.shared.warnings, app.shared.warnings

    with closing(Workspace(Places.under(home.path), clock=lambda: int(1000 * now_s[0]))) as workspace:
        workspace.scan()
        asyncio.run(run(workspace))
    shutil.rmtree(home.path)
    yield Row(f"Memory after {updates:,} live updates", memory[updates], memory[1_000], "after 1,000", "MB")
