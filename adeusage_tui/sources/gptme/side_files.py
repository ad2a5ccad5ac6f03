"""What the other files in a session's folder, and the sessions beside it, say about it."""

import re
import tomllib
from contextlib import suppress
from datetime import date, timedelta
from pathlib import Path

from msgspec import Struct

from adeusage_tui.core.sessions import marked_session
from adeusage_tui.sources.kit.records import neighbour_lines
from adeusage_tui.sources.kit.times import Timestamp, epoch_ms_or_zero, latest_possible_ms

_GENERATED = re.compile(r"\d{4}-\d\d-\d\d-[a-z]+-[a-z]+-[a-z]+")


class SubAgent(Struct):
    agent_id: str | None = None
    workdir: str | None = None
    parent_logdir: str | None = None
    fork_message_count: int | None = None  # the parent's lines that it starts with

    @property
    def parent(self) -> str:
        """Only the folder's name, since the folders may have been moved."""
        return re.split(r"[/\\]", (self.parent_logdir or "").rstrip("/\\"))[-1]


class _Dated(Struct):
    timestamp: Timestamp


def first_time(folder: Path) -> int:
    """Of a session's first line, with no regard to zones, or 0."""
    for name in ("lossless.jsonl", "conversation.jsonl"):
        if first := next(neighbour_lines(folder / name, _Dated), None):
            return epoch_ms_or_zero(first.timestamp)
    return 0


def session_in(folder: Path) -> str:
    return marked_session(folder.name, first_time(folder))


def is_generated(name: str) -> bool:
    return bool(_GENERATED.fullmatch(name))


def original_of(folder: Path, first_at: int) -> str:
    """The session with a generated name that starts as this one does."""
    day = date(1970, 1, 1) + timedelta(milliseconds=min(max(first_at, 0), latest_possible_ms()))
    for other in sorted(folder.parent.glob(f"{day}-*")):
        if is_generated(other.name) and first_time(other) == first_at:
            return marked_session(other.name, first_at)
    return ""


def workspace_of(folder: Path, home: str) -> str:
    """Nothing else is taken from the file, which may hold keys."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        if (path := folder / "config.toml").is_file():
            workspace = tomllib.loads(path.read_text(encoding="utf-8-sig"))["chat"]["workspace"]
            if isinstance(workspace, str) and re.match(r"~([/\\]|$)", workspace):
                return home + workspace[1:]
            return str(workspace)
    return ""
