"""Links sub-agents to the tool calls that started them, for versions whose side files do not."""

from msgspec import Struct, field
from msgspec.json import Decoder

from adeusage_tui.core.rows import key_of
from adeusage_tui.sources.claude.lines import Block, Line
from adeusage_tui.sources.kit.records import decode_line
from adeusage_tui.sources.kit.times import Stamp

SPAWN_TOOLS = ("Agent", "Task")
_MOST_KEPT = 64


class _Input(Struct, gc=False):
    description: object = None
    prompt: object = None
    subagent_type: object = None


_INPUT = Decoder[_Input | str | None](_Input | str | None)


class Spawn(Struct, gc=False):
    role: str = ""
    title: str = ""
    brief: int = 0  # a key of the text that the sub-agent was given


class Link(Struct, gc=False):
    """A line of a sub-agent that version 1 wrote into the session's own file."""

    agent: str
    timestamp: Stamp


class Spawns(Struct, omit_defaults=True):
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
        """The link before an inline line, or a first one for `agent` where the line starts a chain."""
        before = self.links.get(line.parent_uuid or "") or Link(agent or line.uuid or "inline", None)
        self.links[line.uuid or ""] = Link(before.agent, line.timestamp)
        if len(self.links) > _MOST_KEPT:
            del self.links[next(iter(self.links))]
        return before


def _text(value: object) -> str:
    return value if isinstance(value, str) else ""
