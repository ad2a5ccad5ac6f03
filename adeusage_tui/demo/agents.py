"""Gives the demo's latest tasks the states of agents."""

from collections.abc import Collection, Mapping
from pathlib import Path

from adeusage_tui.core.activity import Activity, Fill
from adeusage_tui.core.clock import MINUTE_MS, SECOND_MS
from adeusage_tui.core.rows import Root
from adeusage_tui.demo.history import History
from adeusage_tui.scan.folders import CliFolder
from adeusage_tui.sources.kit.looking import Look

_FILLS = {"claude": Fill(window=200_000), "codex": Fill(window=258_400, reserved=12_000)}


def with_agents(folders: list[CliFolder], history: History, now: int) -> list[CliFolder]:
    """The folders, with sources that tell of made-up agents and look at no process."""
    last = {call.task: call for call in sorted(history.calls, key=lambda call: call.at)}
    mains = [task for task in history.tasks if not task.agent and task.root.provider in _FILLS and task.id in last]
    running = [thread.task for thread in history.running]
    others = sorted((task for task in mains if task not in running), key=lambda task: -last[task.id].at)
    cast = [(task, Activity("working", since=now - (1 + 3 * at) * MINUTE_MS)) for at, task in enumerate(running)]
    held_up = (Activity("waiting", "permission"), Activity("waiting", "turn-ended"), Activity("stopped", "error"))
    for task, activity in zip(others, held_up, strict=False):
        cast.append((task, activity._replace(since=last[task.id].at + 5 * SECOND_MS)))
    by_root: dict[Root, dict[str, Activity]] = {}
    for task, activity in cast:
        fill = Fill(window=1_000_000) if "opus" in last[task.id].model else _FILLS[task.root.provider]
        alive = activity._replace(fill=fill, is_alive=True)
        by_root.setdefault(task.root, {})[task.session] = alive
    return [_telling(folder, by_root.get(folder.root, {})) for folder in folders]


def _telling(folder: CliFolder, activities: Mapping[str, Activity]) -> CliFolder:
    def read(_folder: Path, _sessions: Collection[str], _look: Look) -> dict[str, Activity]:
        return dict(activities)

    return folder._replace(source=folder.source._replace(activity=read))
