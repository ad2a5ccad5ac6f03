"""How a Gemini CLI session's turn stands. Its only sign of an end is an answer that calls no tool."""

from msgspec import Raw, Struct

from adeusage_tui.sources.kit.looking import LastWord, by_transcript
from adeusage_tui.sources.kit.records import decode
from adeusage_tui.sources.kit.times import Timestamp


class _Line(Struct, rename="camel"):
    type: str | None = None
    timestamp: Timestamp = None
    tool_calls: list[Raw] | None = None


class _Ending(LastWord):
    def feed(self, raw: bytes) -> None:
        line = decode(raw, _Line)
        if line.type == "error":
            self.say(line.timestamp, "error")
        elif line.type in ("user", "gemini"):
            self.say(line.timestamp, "mid-turn" if line.type == "user" or line.tool_calls else "turn-ended")


read = by_transcript(lambda session: f"tmp/*/chats/session-*-{session[:8]}.jsonl", _Ending)
