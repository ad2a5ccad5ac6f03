"""How a Qwen Code session's turn stands. Its only sign of an end is an answer that calls no tool."""

from msgspec import Raw, Struct

from adeusage_tui.sources.kit.looking import LastWord, by_transcript
from adeusage_tui.sources.kit.records import decode
from adeusage_tui.sources.kit.times import Timestamp


class _Part(Struct, rename="camel"):
    function_call: Raw = Raw()


class _Message(Struct):
    parts: list[_Part] | None = None


class _Line(Struct, rename="camel"):
    type: str | None = None
    timestamp: Timestamp = None
    is_sidechain: bool | None = None
    message: _Message | None = None
    context_window_size: int | None = None


class _Ending(LastWord):
    def feed(self, raw: bytes) -> None:
        line = decode(raw, _Line)
        if line.type in ("user", "assistant", "tool_result") and not line.is_sidechain:
            calls_tool = any(part.function_call for part in (line.message or _Message()).parts or ())
            self.window = line.context_window_size or self.window
            self.say(line.timestamp, "mid-turn" if line.type != "assistant" or calls_tool else "turn-ended")


read = by_transcript(lambda session: f"projects/*/chats/{session}.jsonl", _Ending)
