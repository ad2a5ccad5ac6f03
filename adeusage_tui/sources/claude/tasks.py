"""Whose line it is: a session's, a sub-agent's, or that of the session that a fork copied."""

from itertools import takewhile
from pathlib import Path

from msgspec import Struct, field
from msgspec.json import Decoder

from adeusage_tui.core.rows import Task, key_of, task_id
from adeusage_tui.core.safe_text import printable
from adeusage_tui.sources.claude.records import Block, Line
from adeusage_tui.sources.kit.records import decode_line
from adeusage_tui.sources.kit.times import Timestamp

_LONGEST_HEAD = 600


class Owner(Struct, frozen=True, gc=False):
    """The main thread or sub-agent that a line belongs to."""

    session: str
    agent: str = ""

    @classmethod
    def of_file(cls, path: Path) -> "Owner":
        """The owner that a file's path shows.

        In version 2.0 the path of a sub-agent's file does not name the session.
        """
        name = printable(path.name).partition(".")[0]
        upwards = list(takewhile(lambda folder: folder != "projects", reversed(path.parts[:-1])))
        if "subagents" in upwards[:-1]:
            session = printable(upwards[upwards.index("subagents") + 1])
            return cls(session, name.removeprefix("agent-") if name.startswith("agent-") else "")
        return cls("", name.removeprefix("agent-")) if name.startswith("agent-") else cls(name)

    @property
    def id(self) -> str:
        return task_id("claude", self.session, self.agent)

    def task(self) -> Task:
        return Task(self.id, self.session, self.agent)


def session_of(line: Line, file: Owner) -> str:
    """The session in which the line was first written, as far as the line tells."""
    return (
        line.request_session_id or (line.forked_from and line.forked_from.session_id) or line.session_id or file.session
    )


def is_unmarked_copy(raw: bytes) -> bool:
    """Whether an answer is a copy in a fork of version 2.0, which differs only in the order of its keys.

    This decides no count, only which of two equal sightings is the owner's.
    """
    start = raw.find(b'"type":"assistant","timestamp":', 0, _LONGEST_HEAD)
    return start > 0 and raw.startswith(b'{"parentUuid":') and b'"version":"2.0.' in raw[:start]


def branch_of(line: Line) -> str:
    return "" if line.git_branch == "HEAD" else line.git_branch or ""


SPAWN_TOOLS = ("Agent", "Task")
_MOST_KEPT = 64


class _Input(Struct, gc=False):
    description: object = None
    prompt: object = None
    subagent_type: object = None


_INPUT = Decoder[_Input | str | None](_Input | str | None)


class Spawn(Struct, gc=False):
    """What a tool call that starts a sub-agent says of it."""

    role: str = ""
    title: str = ""
    brief: int = 0  # a key of the text that the sub-agent was given


class Link(Struct, gc=False):
    """A line of a sub-agent that version 1 wrote into the session's own file."""

    agent: str
    timestamp: Timestamp


class Spawns(Struct, omit_defaults=True):
    """Links sub-agents to the tool calls that started them, for versions whose side files do not."""

    waiting: dict[str, Spawn] = field(default_factory=dict)  # by tool use id, until the result comes
    links: dict[str, Link] = field(default_factory=dict)  # by uuid

    def note(self, blocks: list[Block], keeps_titles: bool) -> None:
        for block in blocks:
            if block.name in SPAWN_TOOLS and block.id and len(self.waiting) < _MOST_KEPT:
                given = decode_line(_INPUT, bytes(block.input))
                if isinstance(given, _Input):
                    role, title, brief = map(_text, (given.subagent_type, given.description, given.prompt))
                    self.waiting[block.id] = Spawn(role, title if keeps_titles else "", key_of(brief))

    def claim(self, brief: str) -> tuple[str, Spawn]:
        """The tool call that gave an inline sub-agent this text. Its id serves as the sub-agent's."""
        key = key_of(brief)
        tool_use_id = next((name for name, spawn in self.waiting.items() if spawn.brief == key), None)
        return (tool_use_id, self.waiting.pop(tool_use_id)) if tool_use_id else ("", Spawn())

    def follow(self, line: Line, agent: str = "") -> Link:
        """Notes an inline line, and returns the link before it.

        A line that starts a chain gets a first one, for `agent`.
        """
        before = self.links.get(line.parent_uuid or "") or Link(agent or line.uuid or "inline", None)
        self.links[line.uuid or ""] = Link(before.agent, line.timestamp)
        if len(self.links) > _MOST_KEPT:
            del self.links[next(iter(self.links))]
        return before


def _text(value: object) -> str:
    return value if isinstance(value, str) else ""
