"""How a Grok session's turn stands, by its `events.jsonl`."""

from msgspec import Struct

from adeusage_tui.sources.kit.looking import LastWord, by_transcript
from adeusage_tui.sources.kit.records import decode
from adeusage_tui.sources.kit.times import Timestamp


class _Event(Struct):
    type: str
    ts: Timestamp = None
    outcome: object = None


class _Ending(LastWord):
    def feed(self, raw: bytes) -> None:
        event = decode(raw, _Event)
        if event.type == "permission_requested":
            self.say(event.ts, "permission")
        elif event.type == "turn_ended":
            self.say(event.ts, "error" if event.outcome == "error" else "turn-ended")
        elif event.type in ("turn_started", "loop_started", "permission_resolved", "tool_completed"):
            self.say(event.ts, "mid-turn")


read = by_transcript(lambda session: f"sessions/*/{session}/events.jsonl", _Ending)
