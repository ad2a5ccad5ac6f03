"""Whose line it is: a session's, a sub-agent's, or that of the session that a fork copied."""

from itertools import takewhile
from pathlib import Path

from msgspec import Struct

from adeusage_tui.core.rows import Task, task_id
from adeusage_tui.core.safe_text import printable
from adeusage_tui.sources.claude.lines import Line

PROVIDER = "claude"
_LONGEST_HEAD = 600


class Thread(Struct, frozen=True, gc=False):
    session: str
    agent: str = ""

    @classmethod
    def of_file(cls, path: Path) -> "Thread":
        """What a file's place says. Version 2.0 keeps sub-agents' files where it says nothing of the session."""
        name = printable(path.name).partition(".")[0]
        upwards = list(takewhile(lambda folder: folder != "projects", reversed(path.parts[:-1])))
        if "subagents" in upwards[:-1]:
            session = printable(upwards[upwards.index("subagents") + 1])
            return cls(session, name.removeprefix("agent-") if name.startswith("agent-") else "")
        return cls("", name.removeprefix("agent-")) if name.startswith("agent-") else cls(name)

    @property
    def id(self) -> str:
        return task_id(PROVIDER, self.session, self.agent)

    def task(self) -> Task:
        return Task(self.id, self.session, self.agent)


def session_of(line: Line, file: Thread) -> str:
    """The session in which the line was first written, as far as the line tells."""
    return (
        line.request_session_id or (line.forked_from and line.forked_from.session_id) or line.session_id or file.session
    )


def is_unmarked_copy(raw: bytes) -> bool:
    """A fork in version 2.0 names its origin on one prompt only. Its copied answers differ just in the order of keys.

    This decides no count, only which of two equal sightings is the owner's.
    """
    start = raw.find(b'"type":"assistant","timestamp":', 0, _LONGEST_HEAD)
    return start > 0 and raw.startswith(b'{"parentUuid":') and b'"version":"2.0.' in raw[:start]


def branch_of(line: Line) -> str:
    return "" if line.git_branch == "HEAD" else line.git_branch or ""
