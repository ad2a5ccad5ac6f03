"""Withdraws what was counted for a session before its better records arrived, so that their order does not matter."""

from collections import defaultdict
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from msgspec import Struct, field

from adeusage_tui.core.rows import key_of
from adeusage_tui.sources.copilot.calls import unfinished_name
from adeusage_tui.sources.kit.found import Found
from adeusage_tui.sources.kit.records import Typed, neighbour_lines

_RUN_ENDS = ("session.shutdown", "session.resume")


class _Attributes(Struct):
    operation: object = field(default=None, name="gen_ai.operation.name")
    session: str = field(default="", name="gen_ai.conversation.id")


class _Span(Struct, rename="camel"):
    attributes: _Attributes
    trace_id: str = ""
    span_id: str = ""


def span_name(trace_id: str, span_id: str) -> str:
    return f"{trace_id}:{span_id}"


def withdraw_spans(folder: Path, session: str, found: Found) -> None:
    for path in folder.glob("otel/*.jsonl"):
        with suppress(OSError):
            info = path.stat()
            for key in _span_keys(path, (info.st_size, info.st_mtime_ns)).get(session, ()):
                found.reject(key)


def withdraw_unfinished_runs(folder: Path, session: str, found: Found) -> None:
    events = neighbour_lines(folder / "session-state" / Path(session).name / "events.jsonl", Typed, b'"session.')
    for run in range(1 + sum(event.type in _RUN_ENDS for event in events)):
        found.reject(key_of(f"copilot:{unfinished_name(session, run)}"))


@lru_cache(4096)
def _span_keys(path: Path, _stamp: tuple[int, int]) -> dict[str, list[int]]:
    """The keys of a file's calls, by session. Every session asks, so a file is gone through once."""
    keys = defaultdict(list)
    for span in neighbour_lines(path, _Span, b'"chat"'):
        if span.attributes.operation == "chat":
            keys[span.attributes.session].append(key_of(f"copilot:{span_name(span.trace_id, span.span_id)}"))
    return keys
