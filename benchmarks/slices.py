"""What must not grow with the history: a live call in the task list, and a summary's memory."""

import asyncio
import shutil
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from statistics import median

from adeusage_tui.core.clock import DAY_MS, now_ms
from adeusage_tui.core.places import Places
from adeusage_tui.core.rows import Call, Task
from adeusage_tui.ledger.folders import store_repositories
from adeusage_tui.ledger.writer import store
from adeusage_tui.ui.app import Dashboard
from adeusage_tui.workspace import Workspace
from benchmarks.bench import ADEUSAGE, Home, Row
from benchmarks.commands import SUMMARY_FORMATS

_LIVE_CALLS = 40


def _fill(workspace: Workspace, tasks: range, days: int, calls_each: int) -> None:
    """Stores tasks evenly over the days up to yesterday. One in five is a sub-agent, and ten share a branch."""
    workspace.scan()
    root, start = workspace.folders[0].root, now_ms() - (days + 1) * DAY_MS
    rows, calls = [], []
    for n in tasks:
        at, folder, branch = start + n * days * DAY_MS // len(tasks), f"/code/p{n // 5 % 20}", f"ticket-{n // 10}"
        task = Task(f"claude:s{n}", f"s{n}", title=f"Task {n}", folder=folder, branch=branch, started_at=at, root=root)
        if n % 5 == 4:
            task.session, task.agent, task.parent = f"s{n - 1}", f"a{n}", f"claude:s{n - 1}"
        rows.append(task)
        calls += [_call(task, n * calls_each + turn, at + turn * 400_000) for turn in range(calls_each)]
    with workspace.writing() as db:
        store(db, calls, rows)
        store_repositories(db, {(root.machine, task.folder, task.folder) for task in rows})


def _call(task: Task, key: int, at: int) -> Call:
    model = ("claude-opus-4-6", "claude-sonnet-4-6")[key % 2]
    return Call(key, at, task.id, model, task.folder, task.branch, output=100 + key * 7919 % 5000, root=task.root)


def live_call_in_task_list(folder: Path) -> Iterator[Row]:
    """Processor time from a stored call to the redrawn page, without a terminal. All tasks are in the period."""

    async def times(workspace: Workspace) -> list[float]:
        root, spent = workspace.folders[0].root, []
        async with (app := Dashboard(workspace, "tasks", "all")).run_test(size=(140, 40)) as pilot:
            for number in range(2 * _LIVE_CALLS + 1):
                # First one task goes on, and then each call begins another.
                name = f"live{max(number, _LIVE_CALLS)}"
                task = Task(f"claude:{name}", name, folder="/code/p0", root=root)
                with workspace.writing() as db:
                    store(db, [_call(task, -1 - number, now_ms())], [task])
                started = time.process_time()
                app.notice_change()
                while app.shared.pending:
                    await asyncio.wait(app.shared.pending)
                await pilot.pause(0)
                spent.append(1000 * (time.process_time() - started))
            assert not app.shared.warnings, app.shared.warnings
        return [median(spent[1 : _LIVE_CALLS + 1]), median(spent[_LIVE_CALLS + 1 :])]

    figures = []
    for tasks in (20_000, 2_000):
        with closing(Workspace(Places.under(folder / "listed"))) as workspace:
            _fill(workspace, range(tasks), tasks // 100, 3)
            figures.append(asyncio.run(times(workspace)))
        shutil.rmtree(folder / "listed")
    works = ("A live call in a list of 20,000 tasks", "One that begins a new task")
    for work, many, few in zip(works, *figures, strict=True):
        yield Row(work, many, few, "2,000 tasks", "ms")


def summary_memory(folder: Path) -> Iterator[Row]:
    """One ledger of three years, with 10,000 tasks and 200,000 calls."""
    home = Home(folder / "years")
    with closing(Workspace(Places.under(home.path))) as workspace:
        _fill(workspace, range(10_000), 1095, 20)
    home.summary("today")  # makes the daily backup
    for options in SUMMARY_FORMATS:
        peaks = (home.peak_mb(ADEUSAGE, "summary", "--period", period, *options.split()) for period in ("all", "90d"))
        yield Row(f"Peak memory of `{f'summary {options}'.strip()}`, three years", *peaks, "90 days", "MB")
    shutil.rmtree(home.path)
