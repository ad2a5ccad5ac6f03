"""What a reader carries from line to line and saves between scans."""

from collections.abc import Iterable
from typing import Generic, TypeVar

import msgspec
from msgspec import Struct, field, structs

from adeusage_tui.core.rows import NO_DURATION, Call, Task, key_of, task_id
from adeusage_tui.core.sessions import cli_id_of
from adeusage_tui.sources.kit.errors import BadStateError
from adeusage_tui.sources.kit.found import Found

State = TypeVar("State")


class TaskState(Struct):
    """The task being read. It puts each call into that task or a sub-agent, under the prompt it answers."""

    provider: str
    session: str
    agent: str = ""
    forked_from: str = field(default="", name="origin")  # a session; saved states hold it under that name
    folder: str = ""
    branch: str = ""
    started_at: int = 0
    prompt: int = 0
    compacted: bool = False

    @property
    def id(self) -> str:
        return task_id(self.provider, self.session, self.agent)

    def task(self) -> Task:
        """The row of this task, as far as it is known."""
        forked_from = task_id(self.provider, self.forked_from) if self.forked_from else ""
        task = Task(self.id, self.session, self.agent, forked_from=forked_from, started_at=self.started_at)
        return structs.replace(task, folder=self.folder, branch=self.branch)

    def titled(self, title: str, at: int) -> Task:
        """The row of this task with a title that was given at that time. The latest title wins."""
        return structs.replace(self.task(), title=title, title_order=at)

    def child(self, agent: str, *, parent: str = "", role: str = "", title: str = "", started_at: int = 0) -> Task:
        """A sub-agent, started by the agent `parent` or else by the main thread."""
        task = Task(task_id(self.provider, self.session, agent), self.session, agent, role=role, title=title)
        task.parent = task_id(self.provider, self.session, parent) if parent else ""
        task.folder, task.branch, task.started_at = self.folder, self.branch, started_at
        return task

    def beneath(self, parent_session: str, role: str = "", title: str = "") -> Task:
        """This task as a sub-agent, for a CLI that gives each sub-agent a session of its own."""
        parent = task_id(self.provider, parent_session)
        return structs.replace(self.task(), agent=cli_id_of(self.session), parent=parent, role=role, title=title)

    def call(self, name: str, at: int, model: str, duration_ms: float | None = None) -> Call:
        """A call without counts yet. `name` is the same wherever the call is seen; `at` is its end."""
        call = Call(key_of(f"{self.provider}:{name}"), at, self.id, model, self.folder, self.branch)
        if self.prompt and not self.agent:
            call.prompt, call.prompt_key = self.prompt, key_of(f"{self.id}:{self.prompt}")
        call.duration_ms = NO_DURATION if duration_ms is None else round(duration_ms)
        call.requested_at = 0 if duration_ms is None else at - call.duration_ms
        return call

    def add(self, found: Found, call: Call, *, agent: str = "", copied_from: str = "", aside: bool = False) -> None:
        """Adds a call and its task. A call `aside` of the conversation, such as for a summary, sends another context.

        A fork's copy goes to the session it came from: it counts when the original is gone, but never for the fork.
        """
        owner = self.task()
        if copied_from:
            call.copied = True
            if copied_from != self.session:
                owner = Task(task_id(self.provider, copied_from), copied_from)
        elif agent:
            owner, call.prompt = self.child(agent), 0
        call.task = owner.id
        answered = bool(call.calls) and not (agent or aside or call.compaction)
        call.after_compaction = answered and self.compacted
        found.add_call(call)
        self.compacted = self.compacted and not answered
        self._announce(found, owner)

    def add_sum(self, found: Found, total: Call, times: Iterable[int] = (), *, agent: str = "") -> None:
        """Adds a sum that grows in place, and its task. Its name stays the same while it grows."""
        owner = self.child(agent) if agent else self.task()
        total.task, total.prompt, total.prompt_key = owner.id, 0, 0
        found.add_sum(total, times)
        self._announce(found, owner)

    def _announce(self, found: Found, owner: Task) -> None:
        """Adds this task and the call's own, unless they were just added."""
        for task in (self.task(), owner):
            if not any(_says_the_same(task, known) for known in found.tasks[-4:]):
                found.add_task(task)


def _says_the_same(task: Task, known: Task) -> bool:
    return task.id == known.id and structs.replace(task, root=known.root, version=known.version) == known


def restored(saved: bytes | None, fresh: State, shape: type[State] | None = None) -> State:
    """A reader's state as it was saved, or `fresh` at the start of a file."""
    try:
        return msgspec.json.decode(saved, type=shape or type(fresh)) if saved else fresh
    except msgspec.DecodeError:
        raise BadStateError from None


class StatefulReader(Generic[State]):
    """A reader of lines whose `_state` is all that it needs to go on after a restart."""

    def __init__(self, saved: bytes | None, fresh: State, found: Found) -> None:
        self._state = restored(saved, fresh)
        self._found = found

    def checkpoint(self) -> bytes:
        return msgspec.json.encode(self._state)
