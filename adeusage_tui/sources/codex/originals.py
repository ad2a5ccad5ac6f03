"""What only the file of a fork's original can tell. Few forks need it, so it is looked for when one does."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, takewhile
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import Raw, Struct

from adeusage_tui.sources.codex.records import Counters
from adeusage_tui.sources.kit.errors import UNREADABLE
from adeusage_tui.sources.kit.records import NOTHING, decode, neighbour_lines
from adeusage_tui.sources.kit.times import Timestamp, epoch_ms_or_zero

COPY_MS = 250  # a fork's copy is written at once, and no model answers as quickly
_FOLDERS = ("sessions", "archived_sessions")


class _Payload(Struct):
    type: Any = None
    id: Any = None
    model: Any = None
    info: Raw = NOTHING


class _Line(Struct):
    payload: _Payload
    type: Any = None
    timestamp: Timestamp = None
    ordinal: int = 0


class _Count(NamedTuple):
    at: int
    name: str


def count_name(counters: Counters) -> str:
    """What a call without an id has in common with its copies."""
    total, last = counters.total_token_usage, counters.last_token_usage
    cached = last.cached_input_tokens or 0
    return f"{total.input_tokens}:{total.output_tokens}:{last.input_tokens}:{cached}:{last.output_tokens}"


def model_before(fork: Path, base: object) -> str:
    """The model of the last turn that a fork's `history_base` points to."""
    match base:
        case {"thread_id": str(thread), "end_ordinal_exclusive": int(end)}:
            files = (file for file in _rollouts(fork) if thread in file.name and file != fork)
            turns = [
                (line.ordinal, line.payload.model)
                for file in files
                for line in neighbour_lines(file, _Line, b'"turn_context"')
                if line.type == "turn_context" and line.ordinal < end and isinstance(line.payload.model, str)
            ]
            return max(turns, default=(0, ""))[1]
    return ""


def opens_with_a_copy(rollout: Path, written_at: int) -> bool:
    """Whether a rollout's first count came too soon after its start to be its own."""
    return any(count.at - written_at < COPY_MS for count in islice(_counts(rollout), 1))


def thread_copied_by(fork: Path, thread: str) -> str:
    """The older thread that begins with the most of the fork's counts, and of several such the oldest."""
    own, best, most = [count.name for count in _counts(fork)], "", 0
    for file in _rollouts(fork):
        other = next((line.payload.id for line in neighbour_lines(file, _Line, b'"session_meta"')), None)
        if isinstance(other, str) and other < thread:  # ids sort by creation
            pairs = zip(own, _counts(file), strict=False)
            shared = sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1].name, pairs))
            if shared > most or (shared == most and other < best):
                best, most = other, shared
    return best


def _rollouts(beside: Path) -> Iterator[Path]:
    home = next((folder.parent for folder in beside.parents if folder.name in _FOLDERS), None)
    for name in _FOLDERS if home else ():
        yield from (file for file in Path(home or "", name).rglob("*.jsonl") if file.is_file())


def _counts(rollout: Path) -> Iterator[_Count]:
    before = ""
    for line in neighbour_lines(rollout, _Line, b'"total_token_usage"'):
        with suppress(*UNREADABLE):
            if (name := count_name(decode(line.payload.info, Counters))) != before:
                yield _Count(epoch_ms_or_zero(line.timestamp), before := name)
