"""Orders transcripts newest first, so that today is on screen while the past loads."""

import re
from contextlib import suppress

from adeusage_tui.core.clock import HOUR_MS
from adeusage_tui.scan.walk import Transcript

_FEWEST_FILES = 100
_PEEK_BYTES = 1024
_TIME = re.compile(rb'stamp": ?"(20\d\d-\d\d-\d\dT\d\d:\d\d)')


def newest_first(transcripts: list[Transcript]) -> list[Transcript]:
    """A history that was copied has all its files dated alike. Then the times at their ends decide."""
    ordered = sorted(transcripts, key=lambda transcript: (transcript.modified_at, transcript.path), reverse=True)
    if len(ordered) >= _FEWEST_FILES:
        newer, older = ordered[len(ordered) // 4], ordered[len(ordered) * 3 // 4]
        if newer.modified_at - older.modified_at < HOUR_MS:
            ordered.sort(key=_latest_time, reverse=True)
    return ordered


def _latest_time(transcript: Transcript) -> bytes:
    with suppress(OSError), open(transcript.path, "rb", buffering=0) as file:
        for start in (max(transcript.size - _PEEK_BYTES, 0), 0):
            file.seek(start)
            if found := _TIME.findall(file.read(_PEEK_BYTES)):
                return bytes(max(found))
    return b""
