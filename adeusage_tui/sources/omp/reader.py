"""Reads an oh-my-pi session as pi's, and puts its sub-agents' files beneath it."""

import re
from itertools import islice
from pathlib import Path, PurePath, PureWindowsPath

from msgspec import Struct

from adeusage_tui.core.rows import Call
from adeusage_tui.sources.kit.found import Found
from adeusage_tui.sources.kit.records import decode, neighbour_lines
from adeusage_tui.sources.kit.state import TaskState
from adeusage_tui.sources.kit.times import epoch_ms_or_zero
from adeusage_tui.sources.pi import reader as pi
from adeusage_tui.sources.pi.records import Line

_SESSION_NAME = re.compile(r"(\d{4}-\d\d-\d\dT\d\d)-(\d\d)-(\d\d)-(\d{3})Z_([^.]+)")


class _Start(Struct):
    type: object = None
    agent: str | None = None


class Reader(pi.Reader):
    def __init__(self, path: Path, saved: bytes | None, found: Found) -> None:
        super().__init__(path, saved, found)
        # A sub-agent's file lies beneath the folder of its session, or of a fork that copied it.
        self._above = "", 0
        if not _SESSION_NAME.match(path.name):
            self._above = _session_in(path.parent)
        self._parent: str | None = None

    def feed(self, line: bytes) -> None:
        super().feed(line)
        if self._state.agent and b'"session_init"' in line and (start := decode(line, _Start)).type == "session_init":
            name = self._path.name.removesuffix(".gz").removesuffix(".jsonl").rpartition(".")[2]
            owner = self._owner(self._state.started_at)
            self._found.add_task(owner.child(self._state.agent, role=start.agent or "", title=name))

    def _begin(self, header: Line) -> None:
        state, (session, _) = self._state, self._above
        if session:
            state.agent, state.session, state.forked_from = state.session, session, ""
            state.copied_from = _session_in(PureWindowsPath(header.parent_session or ""))[0] or session

    def _owner(self, at: int) -> TaskState:
        """This sub-agent, or the original's if that moment lies before the fork."""
        state = self._state
        if at >= self._above[1]:
            return state
        return TaskState(state.provider, state.copied_from, state.agent, folder=state.folder)

    def _add(self, call: Call, *, aside: bool = False) -> None:
        state = self._state
        if not state.agent:
            super()._add(call, aside=aside)
            return
        owner = self._owner(call.at)
        owner.add(self._found, call, copied_from="" if owner is state else owner.session, aside=aside)
        if self._parent is None:
            self._parent = _parent_agent(self._path)
        if self._parent:
            self._found.add_task(owner.child(state.agent, parent=self._parent))


def _session_in(path: PurePath) -> tuple[str, int]:
    """The id and the start of the last session that a path names."""
    for part in reversed(path.parts):
        if named := _SESSION_NAME.match(part):
            return named[5], epoch_ms_or_zero(f"{named[1]}:{named[2]}:{named[3]}.{named[4]}Z")
    return "", 0


def _parent_agent(path: Path) -> str:
    """A sub-agent's own sub-agents lie in a folder that has its file's name."""
    if _SESSION_NAME.match(path.parent.name):
        return ""
    lines = neighbour_lines(path.parent.with_name(f"{path.parent.name}.jsonl"), Line)
    return next((line.id for line in islice(lines, 2) if line.type == "session"), "")
