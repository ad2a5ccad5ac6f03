"""How an OpenHands conversation stands, by the status in its state."""

from collections.abc import Collection
from functools import lru_cache
from pathlib import Path

from msgspec import Struct

from adeusage_tui.core.activity import Activity, Reason
from adeusage_tui.sources.kit.endings import FileStamp, find_transcript
from adeusage_tui.sources.kit.looking import Look, unproven
from adeusage_tui.sources.kit.records import decode_neighbour

_REASONS: dict[str | None, Reason] = {
    "finished": "turn-ended",
    "paused": "interrupted",
    "error": "error",
    "stuck": "error",
    "running": "mid-turn",
}


class _State(Struct):
    execution_status: str | None = None


def read(folder: Path, sessions: Collection[str], look: Look) -> dict[str, Activity]:
    paths = {name: find_transcript(folder, name, [f"conversations/{name}/base_state.json"]) for name in sessions}
    stamps = {name: (path, stamp) for name, path in paths.items() if path and (stamp := look.stamp(path))}
    return {name: told for name, stamped in stamps.items() if (told := _activity(*stamped))}


@lru_cache(64)
def _activity(path: Path, stamp: FileStamp) -> Activity | None:
    reason = _REASONS.get((decode_neighbour(path, _State) or _State()).execution_status)
    return unproven(reason, stamp.modified_ns // 1_000_000) if reason else None
