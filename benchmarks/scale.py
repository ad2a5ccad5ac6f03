"""Far more than a usual history: ten times the calls, huge files, huge tasks and weeks of updates."""

import asyncio
import shutil
import time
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
from benchmarks.bench import ADEUSAGE, MB, Home, Row
from benchmarks.commands import ALL_TIME
from benchmarks.dashboard import EMPTY_APP, Agent, calls_in
from benchmarks.history import History, encode
from benchmarks.terminal import tmux_pane

_SHORT_TEXT = 0.02


def ten_times(folder: Path, calls: int, days: int) -> Iterator[Row]:
    """Both histories have short tool output, and as many calls in their last 30 days."""
    figures = []
    for times in (1, 10):
        home = Home(folder / f"{times}x")
        home.fill(times * calls, times * days, _SHORT_TEXT)
        memory, scans = home.peak_mb(*ALL_TIME), []
        for _ in range(3):
            home.drop_ledger()
            scans.append(home.timed(*ALL_TIME)[0])
        figures.append((median(scans), memory, _update_ms(home)))
        shutil.rmtree(home.path)
    scan, memory, update = zip(*reversed(figures), strict=True)
    yield Row("Ten times the history: first scan", *scan, "once", 11)
    yield Row("Its peak memory", *memory, "once", 1.5, "MB")
    yield Row("Its live update of 30 days", *update, "once", None, "ms")


def _update_ms(home: Home) -> float:
    agent, times = Agent(home, 100), []
    with closing(Workspace(Places.under(home.path))) as workspace:
        workspace.scan()
        for _ in range(200):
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
    yield Row("One 5 GB file, peak memory", peak_mb(20 * 1024, MB // 4), small, "a 50 MB file", None, "MB")
    yield Row("One 50 MB line, peak memory", peak_mb(1, 50 * MB), small, "a 50 MB file", None, "MB")


def huge_tasks(folder: Path) -> Iterator[Row]:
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
    with tmux_pane(home) as pane:
        frame = median(pane.start(*EMPTY_APP, until="first frame") for _ in range(3))
        pane.start(ADEUSAGE, "--page", "usage", "--period", "30d", until="Total")
        steps = [
            ("Open a list of 5,000 tasks", "3", "5,000 sessions"),
            ("Move in it", "Down", r"Handed on"),
            ("Unfold 1,500 sub-agents", "Space", r"(?s)▾ shop.*sub-agent ·"),
            ("", "Up", r"\A(?![\s\S]*Handed on)"),
            ("Open a task of 50,000 calls", "Enter", "50,000 shown"),
            ("Jump to its first call", "End", r"│ +1 +1 "),
        ]
        for work, key, until in steps:
            pane.rest(2)
            if (seconds := pane.press(key, until)) and work:
                yield Row(work, seconds, frame, "empty app's first frame", None)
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
    yield Row(f"Memory after {updates:,} live updates", memory[updates], memory[1_000], "after 1,000", None, "MB")
