"""How a Factory Droid session's turn stands, by whether an outcome follows its last message."""

from msgspec import Struct

from adeusage_tui.core.activity import Reason
from adeusage_tui.sources.droid.reader import is_failure
from adeusage_tui.sources.kit.looking import LastWord, by_transcript
from adeusage_tui.sources.kit.records import decode
from adeusage_tui.sources.kit.times import Timestamp


class _Line(Struct):
    type: str | None = None
    timestamp: Timestamp = None
    reason: str = ""


class _Ending(LastWord):
    _written: Timestamp = None  # of the last message: an outcome has no time

    def feed(self, raw: bytes) -> None:
        line = decode(raw, _Line)
        if line.type == "message":
            self._written = line.timestamp
            self.say(self._written, "mid-turn")
        elif line.type == "agent_turn_outcome" and self._written:
            other: Reason = "error" if is_failure(line.reason) else "interrupted"
            self.say(self._written, "turn-ended" if line.reason == "completed" else other)


read = by_transcript(lambda session: f"sessions/*/{session}.jsonl", _Ending)
