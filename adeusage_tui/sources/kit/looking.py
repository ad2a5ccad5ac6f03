"""What a source needs in order to say what its agents are doing: one look at files, processes and panes."""

import os
import time
from collections.abc import Callable, Collection, Iterator
from functools import cached_property
from pathlib import Path

from adeusage_tui.core.activity import Activity, Fill, Reason, State
from adeusage_tui.core.places import Places
from adeusage_tui.core.processes import Pane, Process, system_processes
from adeusage_tui.sources.kit import times
from adeusage_tui.sources.kit.endings import E, FileStamp, ending_of, find_transcript, stamp_of
from adeusage_tui.sources.kit.formats import load
from adeusage_tui.sources.kit.source import Source

_DEEPEST_PROCESS = 32
# Linux notes that a terminal was read only once in eight seconds.
_TYPED_LATELY_S = 12
_SURE_STATES: dict[Reason, State] = {"permission": "waiting", "error": "stopped", "exited": "ended"}


class Look:
    """One look at the agents. It notes what it saw, so that `is_outdated` costs far less than another look."""

    def __init__(self, places: Places, now: int, *, for_panes: bool = False) -> None:
        self.now = now
        self.for_panes = for_panes  # each agent's window is wanted, even if that takes a question to tmux
        self.processes = places.processes or system_processes(places.env)
        self.awaits_title = False  # a state can change with no sign but a pane's title
        self._stamps: dict[str, FileStamp | None] = {}
        self._seen: dict[int, Process | None] = {}
        self._terminals: set[str] = set()

    def at(self, source: Source, folder: Path, sessions: Collection[str]) -> dict[str, Activity]:
        """What the agents in a CLI's folder are doing: those that live, and the named ones as far as it can tell."""
        if not (source.activity and (sessions or source.tells_waiting)):
            return {}
        if not isinstance(source.activity, str):
            return source.activity(folder, sessions, self)
        if not os.path.isdir(folder):  # a CLI that the user does not have costs no import
            if source.tells_waiting:
                self.stamp(folder)
            return {}
        read: ReadActivity = load(source.activity)
        return read(folder, sessions, self)

    def is_outdated(self) -> bool:
        """Whether any file or process that this look saw has changed since."""
        return any(stamp_of(path) != stamp for path, stamp in self._stamps.items()) or any(
            self.processes.process(pid) != seen for pid, seen in self._seen.items() if seen
        )

    def may_have_new_title(self) -> bool:
        """Whether a state may have changed that only a pane's title shows."""
        return self.awaits_title or any(map(_was_typed_in, self._terminals))

    def await_answer_in(self, pane: Pane) -> None:
        """Notes a pane whose title will change once the user has answered there."""
        self._terminals.add(pane.terminal)

    def stamp(self, path: Path) -> FileStamp | None:
        """A file's stamp, or None if it is missing. From now on a change of it outdates this look."""
        name = str(path)
        if name not in self._stamps:
            self._stamps[name] = stamp_of(name)
        return self._stamps[name]

    def files(self, folder: Path, ending: str) -> list[Path]:
        """The files in a folder whose names end so. From now on a new or deleted one outdates this look."""
        self.stamp(folder)
        try:
            return [folder / name for name in sorted(os.listdir(folder)) if name.endswith(ending)]
        except OSError:
            return []

    def is_closed(self, folder: Path) -> bool:
        """Whether a folder is there but cannot be listed, so that a file's absence from `files` proves nothing."""
        return self.stamp(folder) is not None and not os.access(folder, os.R_OK | os.X_OK)

    def process(self, pid: int) -> Process | None:
        if pid not in self._seen:
            self._seen[pid] = self.processes.process(pid)
        return self._seen[pid]

    def lineage(self, pid: int) -> Iterator[int]:
        """A process and its ancestors."""
        for _ in range(_DEEPEST_PROCESS):
            yield pid
            if not (process := self.processes.process(pid)):
                return
            pid = process.parent

    def pane_of(self, pid: int) -> Pane | None:
        """The pane whose first program is this process, or an ancestor of it."""
        return next(filter(None, map(self._panes.get, self.lineage(pid))), None) if self._panes else None

    @cached_property
    def _panes(self) -> dict[int, Pane]:
        return {pane.pid: pane for pane in self.processes.panes()}

    def forget_titles(self) -> None:
        """Has tmux asked for its panes again."""
        vars(self).pop("_panes", None)

    def ending(self, path: Path | None, start: Callable[[], E]) -> E:
        """What a transcript's last lines say. A missing file says nothing."""
        return ending_of(path, stamp, start) if path and (stamp := self.stamp(path)) and stamp.size else start()


# From a CLI's folder and the sessions that were lately at work, to the activity of those and of any other that lives.
ReadActivity = Callable[[Path, Collection[str], Look], dict[str, Activity]]


def unproven(reason: Reason, at: int) -> Activity:
    """The activity that a transcript shows without proof of life. A turn that has no end may have been killed."""
    return Activity(_SURE_STATES.get(reason, "unknown"), reason, at)


class LastWord:
    """The base of an `Ending` that only notes how the turn stands. Its `feed` calls `say` for each line that tells."""

    activity: Activity | None = None
    window = 0  # the context window in tokens, if a line has named it

    @property
    def is_enough(self) -> bool:
        return self.activity is not None

    def feed(self, raw: bytes) -> None:
        raise NotImplementedError

    def say(self, written: times.Timestamp, reason: Reason) -> None:
        """Notes how the turn stands after a line that was written at that time."""
        self.activity = unproven(reason, times.epoch_ms_or_zero(written))._replace(fill=Fill(window=self.window))


def by_transcript(pattern: Callable[[str], str], start: Callable[[], LastWord]) -> ReadActivity:
    """The `ReadActivity` of a CLI that leaves no proof of life, so that only the ends of transcripts tell.

    `pattern` gives the glob of a session's transcript within the CLI's folder.
    """

    def read(folder: Path, sessions: Collection[str], look: Look) -> dict[str, Activity]:
        paths = {session: find_transcript(folder, session, [pattern(session)]) for session in sessions}
        return {session: told for session, path in paths.items() if (told := look.ending(path, start).activity)}

    return read


def _was_typed_in(terminal: str) -> bool:
    try:
        return time.time() - os.stat(terminal).st_atime < _TYPED_LATELY_S
    except OSError:
        return True
