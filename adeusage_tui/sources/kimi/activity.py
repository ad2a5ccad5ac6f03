"""How a Kimi Code session's turn stands, by the last line that starts or ends one."""

from msgspec import Struct

from adeusage_tui.core.activity import Reason
from adeusage_tui.sources.kit.looking import LastWord, by_transcript
from adeusage_tui.sources.kit.records import decode
from adeusage_tui.sources.kit.times import Timestamp

_ENDS: dict[str | None, Reason] = {"cancelled": "interrupted", "failed": "error"}


class _Line(Struct):
    type: str | None = None
    time: Timestamp = None
    reason: str | None = None


class _Ending(LastWord):
    def feed(self, raw: bytes) -> None:
        line = decode(raw, _Line)
        if line.type == "turn.ended":
            self.say(line.time, _ENDS.get(line.reason, "turn-ended"))
        elif line.type in ("turn.prompt", "context.append_loop_event"):
            self.say(line.time, "mid-turn")


read = by_transcript(lambda session: f"sessions/*/{session}/agents/main/wire.jsonl", _Ending)
