"""Puts a transcript's calls into their tasks, and records what its lines say of those tasks."""

from adeusage_tui.core.rows import Call
from adeusage_tui.sources.claude import records
from adeusage_tui.sources.claude.records import Line
from adeusage_tui.sources.claude.state import State
from adeusage_tui.sources.claude.tasks import Owner, Spawn, branch_of, is_unmarked_copy, session_of
from adeusage_tui.sources.kit.found import Found
from adeusage_tui.sources.kit.times import Timestamp, epoch_ms_or_zero


class Placer:
    def __init__(self, file: Owner, state: State, found: Found) -> None:
        self._file = file
        self._state = state
        self._found = found
        self._owner = Owner("")  # of the latest call
        self._task_id = ""

    def place(self, line: Line, raw: bytes, key: int, at: int, asked_at: Timestamp) -> Call:
        """A call without counts, in its task and its prompt."""
        state, file = self._state, self._file
        session, agent = session_of(line, file), file.agent or line.agent_id or ""
        if line.is_sidechain and not agent:
            before = state.spawns.follow(line)
            agent, asked_at = before.agent, before.timestamp
        if session != self._owner.session or agent != self._owner.agent:
            self._owner = Owner(session, agent)
            self._task_id = self._owner.id
            self._found.add_task(self._owner.task())
        call = Call(key, at, self._task_id, state.model, line.cwd or "", branch_of(line))
        call.prompt_key = state.prompt_key
        if agent:
            call.secondary = True
        else:
            call.prompt = state.prompt
            if session != file.session:
                call.copied = True
                self.note_fork(line)
            else:
                # Claude Desktop marks no copy, but each is older than the line with which the new file opens.
                call.copied = at < (state.opened_at or 0) or is_unmarked_copy(raw)
                call.secondary = bool(state.forked_from)
        if 0 < (asked_ms := epoch_ms_or_zero(asked_at) if asked_at else 0) <= at:
            call.requested_at, call.duration_ms = asked_ms, at - asked_ms
        if not state.announced and not call.copied and agent == file.agent:
            state.announced = True
            self._announce(call)
        return call

    def _announce(self, first: Call) -> None:
        """Adds the file's own task, which starts where and when its first call does."""
        task = self._owner.task()
        task.folder, task.branch, task.started_at = first.folder, first.branch, first.requested_at or first.at
        if self._state.forked_from:
            task.forked_from = Owner(self._state.forked_from).id
        self._found.add_task(task)

    def note_fork(self, line: Line) -> None:
        """Notes the session that this one was forked from.

        The latest wins: a fork of a fork has its parent's lines last.
        """
        parent = (line.forked_from and line.forked_from.session_id) or session_of(line, self._file)
        if parent not in (self._file.session, self._state.forked_from) and not self._file.agent:
            self._state.forked_from, self._state.announced = parent, False

    def is_inline(self, line: Line) -> bool:
        """Whether a line is a sub-agent's that Claude Code 1 wrote into the session's own file."""
        return bool(line.is_sidechain and not line.agent_id and not self._file.agent)

    def read_inline_user(self, line: Line, content: records.Content) -> None:
        """Follows an inline sub-agent's user line. Its first one adds its task."""
        spawns = self._state.spawns
        if line.parent_uuid:
            spawns.follow(line)
            return
        tool_use_id, spawn = spawns.claim(content.text)
        task = Owner(session_of(line, self._file), spawns.follow(line, tool_use_id).agent).task()
        task.role, task.title = spawn.role, spawn.title
        task.folder, task.branch, task.started_at = line.cwd or "", branch_of(line), epoch_ms_or_zero(line.timestamp)
        self._found.add_task(task)

    def describe_agent(self, line: Line, agent: str, spawn: Spawn) -> None:
        session = session_of(line, self._file)
        task = Owner(session, agent).task()
        task.role, task.title = spawn.role, spawn.title
        if self._file.agent not in ("", agent):
            task.parent = Owner(session, self._file.agent).id
        self._found.add_task(task)

    def set_title(self, line: Line, title: str, order: int) -> None:
        """Titles the session. The highest `order` wins: a time for a name that the user chose, else a count."""
        if not self._file.agent:
            task = Owner(session_of(line, self._file)).task()
            task.title, task.title_order = title, order
            self._found.add_task(task)
