"""GitHub Copilot CLI: a store of calls, and a folder of events per session."""

import re
from pathlib import Path

from adeusage_tui.sources.copilot.events import EventsReader
from adeusage_tui.sources.copilot.spans import SpansReader
from adeusage_tui.sources.copilot.store import read_store
from adeusage_tui.sources.kit.records import decode, skipping
from adeusage_tui.sources.kit.source import Found, LineFormat, Source, WholeFormat, named_by
from adeusage_tui.sources.kit.stores import write_ahead_log
from adeusage_tui.sources.kit.thread import Thread
from adeusage_tui.sources.kit.times import epoch_ms_or_zero

_FIELD = re.compile(r"^(\w+): +(.*?)\s*$", re.MULTILINE)


def _read_name(path: Path, _saved: bytes | None, found: Found) -> None:
    """A session's name is its first prompt, unless the user gave it one."""
    fields = dict(_FIELD.findall(path.read_text(encoding="utf-8-sig", errors="replace")))
    name = fields.get("name", "")
    if fields.get("user_named") != "true" or name.startswith(("|", ">")):
        return
    with skipping(found, 1):
        if name.startswith('"'):
            name = decode(name.encode(), str)
        elif name.startswith("'"):
            name = name[1:-1].replace("''", "'")
        found.add_task(Thread("copilot", path.parent.name).titled(name, epoch_ms_or_zero(fields.get("updated_at"))))


_PATHS = re.compile(
    r"[\\/](?:(session-store\.db)"
    r"|session-state[\\/][^\\/]+[\\/](?:(events\.jsonl)|(workspace\.yaml))"
    r"|otel[\\/][^\\/]+(\.jsonl))$"
)
_FORMATS: tuple[LineFormat | WholeFormat, ...] = (
    WholeFormat(read_store, write_ahead_log),
    LineFormat(EventsReader, expects_calls=False),
    WholeFormat(_read_name),
    LineFormat(SpansReader, expects_calls=False),
)


def _format_of(path: str) -> LineFormat | WholeFormat | None:
    known = _PATHS.search(path)
    return _FORMATS[known.lastindex - 1] if known and known.lastindex else None


SOURCE = Source(
    provider="copilot",
    label="Copilot CLI",
    version=1,
    default_folder=".copilot",
    moved_folder=named_by("COPILOT_HOME"),
    transcript_folders=lambda folder, _places: [folder],
    format_of=_format_of,
    max_depth=2,
    resume_command=("copilot", "--resume"),
    folder_variable="COPILOT_HOME",
)
