"""What each Codex thread is doing: who holds its lock, how its rollout ends, and the title of its pane."""

import re
from collections.abc import Collection
from pathlib import Path, PurePath
from typing import NamedTuple

from msgspec import Struct

from adeusage_tui.core.activity import Activity
from adeusage_tui.core.processes import Pane
from adeusage_tui.sources.codex.activity_files import RolloutEnd, RolloutStart, meta_of, rollout_of
from adeusage_tui.sources.kit.endings import FileStamp
from adeusage_tui.sources.kit.looking import Look, unproven
from adeusage_tui.sources.kit.records import decode, version_numbers

_PROGRAM, _SERVER_ARGUMENT = "codex", "app-server"
_KNOWN_TO_LOCK = (0, 177)
_LOCK_LINGERS_MS = 90_000  # a thread that was left keeps its lock for a minute
_ASKING_TITLE = "Action Required"
_SPINNER = re.compile("[\u2800-\u28ff] ")

# For each lock that has no holder, its stamp and the time of the rollout's last line when that was first seen.
_unheld: dict[Path, tuple[FileStamp | None, int]] = {}


class _Name(Struct):
    id: str
    thread_name: str


class _Names(dict[str, str]):
    """The names of the latest threads, from `session_index.jsonl`."""

    @property
    def is_enough(self) -> bool:
        return len(self) > 1000

    def feed(self, raw: bytes) -> None:
        line = decode(raw, _Name)
        self[line.id] = line.thread_name


class _Thread(NamedTuple):
    """A thread whose lock is held."""

    id: str
    meta: RolloutStart
    ending: RolloutEnd
    holder: int
    locked_at: int
    is_served: bool  # its holder is the daemon or an editor's server, and not its window

    @property
    def session(self) -> str:
        return self.meta.session_id or self.meta.parent_thread_id or self.id

    @property
    def turn(self) -> Activity:
        if not (turn := self.ending.turn):
            is_new = not self.ending.open_calls and self.ending.fill.tokens is None
            return Activity("waiting", "no-prompt-yet", self.locked_at) if is_new else Activity("unknown")
        # A turn that was killed stays open in the rollout for ever.
        return turn if turn.since >= self.locked_at else Activity("waiting", "resumed", self.locked_at)

    @property
    def open_calls(self) -> list[tuple[str | None, int]]:
        return list(self.ending.open_calls.values()) if self.turn.state == "working" else []


def read(folder: Path, sessions: Collection[str], look: Look) -> dict[str, Activity]:
    lock_folder = folder / "thread-writer-locks"
    locks = [path for path in look.files(lock_folder, ".lock") if not path.name.startswith(".")]
    holders = look.processes.lock_holders(locks, _PROGRAM) if locks else None if look.is_closed(lock_folder) else {}
    held = [_held(folder, lock, pid, lock.stem in sessions, look) for lock, pid in (holders or {}).items()]
    found = _Living(folder, held, look).activities()
    for session in set(sessions) - set(found):
        ending = look.ending(path := rollout_of(folder, session, exists=True), RolloutEnd)
        version = version_numbers(meta_of(path, look).cli_version)
        lock = next((one for one in locks if one.stem == session), None)
        if holders is not None and lock and _may_be_held_unseen(lock, ending, look):
            found[session] = Activity("unknown", "elsewhere", ending.written_at, ending.fill)
        elif holders is not None and (lock or version >= _KNOWN_TO_LOCK):
            found[session] = Activity("ended", "killed" if lock else "exited", ending.written_at, ending.fill)
        elif turn := ending.turn:
            told = turn if turn.state == "stopped" else unproven(turn.reason or "mid-turn", ending.written_at)
            found[session] = told._replace(fill=ending.fill)
    return found


def _may_be_held_unseen(lock: Path, ending: RolloutEnd, look: Look) -> bool:
    """Whether a lock may have a holder that we cannot see, as on another machine or outside our container."""
    stamp = look.stamp(lock)
    if lock not in _unheld or _unheld[lock][0] != stamp:
        _unheld[lock] = stamp, ending.written_at
    return ending.written_at > _unheld[lock][1] or look.processes.is_shared(lock)


class _Living:
    """The sessions whose locks are held, each with its sub-agents' threads."""

    def __init__(self, folder: Path, held: list[_Thread], look: Look) -> None:
        self._folder, self._look = folder, look
        self._mains = [thread for thread in held if thread.session == thread.id]
        self._trees = {main.id: [one for one in held if one.session == main.id] for main in self._mains}
        self._windows: list[int] | None = None

    def activities(self) -> dict[str, Activity]:
        found = {}
        for main in self._mains:
            activity = self._doing(main)._replace(fill=main.ending.fill, folder=main.meta.cwd or "")
            if activity.state != "ended":
                window = self._window_of(main) if self._look.for_panes else 0
                found[main.id] = activity._replace(is_alive=True, window_pid=window)
            elif main.ending.turn:
                found[main.id] = activity
        return found

    def _doing(self, main: _Thread) -> Activity:
        process, turn = self._look.process(main.holder), main.turn
        if process and process.suspended:
            return Activity("stopped", "suspended", max(main.ending.written_at, main.locked_at))
        if calls := self._open_calls(main):
            if asked := [at for tool, at in calls if tool == "request_user_input"]:
                return Activity("waiting", "question", asked[0])
            if doubt := self._by_title(main, max(at for _, at in calls)):
                return doubt
        if turn.state == "working":
            return turn
        if busy := [one.turn.since for one in self._trees[main.id] if one.turn.state == "working"]:
            return Activity("working", "subagent", min(busy))
        if main.is_served:
            is_left = main.meta.originator == "codex-tui" and not self._other_windows()
            return Activity("ended", "exited", turn.since) if is_left else turn
        newer = max(one.locked_at for one in self._mains if one.holder == main.holder)
        if newer > max(main.locked_at, turn.since) and self._look.now - newer < _LOCK_LINGERS_MS:
            return Activity("ended", "cleared", newer)
        return turn

    def _open_calls(self, main: _Thread) -> list[tuple[str | None, int]]:
        return [call for thread in self._trees[main.id] for call in thread.open_calls]

    def _may_ask(self, main: _Thread) -> bool:
        return any(thread.open_calls and thread.ending.may_ask for thread in self._trees[main.id])

    def _by_title(self, main: _Thread, called_at: int) -> Activity | None:
        """Tells by the pane's title whether an open call waits for permission, since the rollout does not show that.

        None where it is sure that the tool is running.
        """
        if not self._may_ask(main):
            return None
        panes = list(self._panes_for(main).values())
        asking = [pane for pane in panes if _ASKING_TITLE in pane.title]
        for pane in asking:
            self._look.await_answer_in(pane)
        if len(asking) == sum(bool(self._open_calls(one)) for one in self._lookalikes(main)):
            return Activity("waiting", "permission", called_at)
        self._look.awaits_title |= len(panes) > len(asking)
        is_shown = len(panes) >= len(self._lookalikes(main)) or len(panes) == 1 == len(self._busy_lookalikes(main))
        if is_shown and not asking and any(_SPINNER.match(pane.title) for pane in panes):
            return None
        return Activity("unknown", "tool-or-permission", called_at)

    def _window_of(self, main: _Thread) -> int:
        """The pid of the program that shows a thread, or 0 if that cannot be told."""
        if not main.is_served:
            return main.holder
        panes, lookalikes = self._panes_for(main), self._lookalikes(main)
        if len(lookalikes) > 1:
            # Among namesakes, only the one that asks can be told from the others.
            is_alone = [one.id for one in lookalikes if self._open_calls(one)] == [main.id]
            panes = {pid: pane for pid, pane in panes.items() if is_alone and _ASKING_TITLE in pane.title}
        return next(iter(panes)) if len(panes) == 1 else 0

    def _panes_for(self, main: _Thread) -> dict[int, Pane]:
        """The panes that may show a thread, by window. No file ties a served thread to one, so its title must."""
        windows = self._other_windows() if main.is_served else [main.holder]
        panes = {pid: pane for pid in windows if (pane := self._look.pane_of(pid))}
        if not main.is_served:
            return panes
        ending = self._title_ending(main)
        fitting = {pane.id: (pid, pane) for pid, pane in panes.items() if f" {pane.title}".endswith(f" {ending}")}
        return dict(fitting.values()) if ending else {}

    def _lookalikes(self, main: _Thread) -> list[_Thread]:
        """The threads whose panes would have the same title, with this one."""
        if not main.is_served:
            return [main]
        own = self._title_ending(main)
        return [one for one in self._mains if one.is_served and self._title_ending(one).endswith(own)]

    def _busy_lookalikes(self, main: _Thread) -> list[_Thread]:
        return [one for one in self._lookalikes(main) if one.turn.state == "working"]

    def _title_ending(self, main: _Thread) -> str:
        """How the title of a thread's pane ends: with its name and its folder's."""
        name = self._look.ending(self._folder / "session_index.jsonl", _Names).get(main.id)
        return " | ".join(filter(None, (name, PurePath(main.meta.cwd or "").name)))

    def _other_windows(self) -> list[int]:
        """The Codex programs that show the daemon's threads: all but the holders, their helpers and other servers."""
        if self._windows is None:
            look, holders = self._look, {main.holder for main in self._mains}
            others = (pid for pid in look.processes.named(_PROGRAM) if holders.isdisjoint(look.lineage(pid)))
            self._windows = [
                pid for pid in others if not look.processes.has_argument(pid, _SERVER_ARGUMENT) and look.process(pid)
            ]
        return self._windows


def _held(folder: Path, lock: Path, holder: int, has_rollout: bool, look: Look) -> _Thread:
    path, stamp = rollout_of(folder, lock.stem, exists=has_rollout), look.stamp(lock)
    is_served = look.processes.has_argument(holder, _SERVER_ARGUMENT)
    locked_at = stamp.modified_ns // 10**6 if stamp else 0
    return _Thread(lock.stem, meta_of(path, look), look.ending(path, RolloutEnd), holder, locked_at, is_served)
