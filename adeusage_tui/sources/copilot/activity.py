"""How a Copilot CLI session stands, by its `events.jsonl`. Its `assistant.turn_end` is only the end of a call."""

import re

from msgspec import Raw, Struct, field

from adeusage_tui.core.activity import Reason
from adeusage_tui.sources.kit.looking import LastWord, by_transcript
from adeusage_tui.sources.kit.records import decode
from adeusage_tui.sources.kit.times import Timestamp

_EVENTS: dict[str, Reason] = {
    "user.message": "mid-turn",
    "tool.execution_start": "mid-turn",
    "tool.execution_complete": "mid-turn",
    "session.resume": "resumed",
    "session.error": "error",
    "session.shutdown": "exited",
}
_WINDOW = re.compile(rb'"context_token_limit": ?([0-9]{1,9})')  # among a tool's metrics


class _Data(Struct, rename="camel"):
    tool_requests: list[Raw] | None = None
    parent_tool_call_id: str | None = None


class _Event(Struct, rename="camel"):
    type: str
    timestamp: Timestamp = None
    agent_id: str | None = None
    data: _Data = field(default_factory=_Data)


class _Ending(LastWord):
    def feed(self, raw: bytes) -> None:
        event = decode(raw, _Event)
        if event.agent_id or event.data.parent_tool_call_id:  # a sub-agent's
            return
        if window := _WINDOW.search(raw):
            self.window = int(window[1])
        if event.type == "assistant.message":
            self.say(event.timestamp, "mid-turn" if event.data.tool_requests else "turn-ended")
        elif event.type in _EVENTS:
            self.say(event.timestamp, _EVENTS[event.type])


read = by_transcript(lambda session: f"session-state/{session}/events.jsonl", _Ending)
