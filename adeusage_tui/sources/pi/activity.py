"""How a pi session's turn stands, by why its last answer stopped."""

from msgspec import Struct

from adeusage_tui.core.activity import Reason
from adeusage_tui.sources.kit.looking import LastWord, by_transcript
from adeusage_tui.sources.kit.records import decode
from adeusage_tui.sources.kit.times import Timestamp

_ENDS: dict[str | None, Reason] = {
    "stop": "turn-ended",
    "length": "turn-ended",
    "aborted": "interrupted",
    "error": "error",
}


class _Message(Struct, rename="camel"):
    role: str | None = None
    stop_reason: str | None = None


class _Line(Struct):
    timestamp: Timestamp = None
    message: _Message | None = None


class _Ending(LastWord):
    def feed(self, raw: bytes) -> None:
        line = decode(raw, _Line)
        if line.message and line.message.role in ("user", "assistant", "toolResult"):
            self.say(line.timestamp, _ENDS.get(line.message.stop_reason, "mid-turn"))


read = by_transcript(lambda session: f"sessions/*/*_{session}.jsonl", _Ending)
