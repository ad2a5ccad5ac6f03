"""OpenCode before 1.2, which kept each message in a file: `storage/message/<session>/<message>.json`."""

from functools import lru_cache
from pathlib import Path

from msgspec import Struct, field

from adeusage_tui.sources.kit.found import Found
from adeusage_tui.sources.kit.records import decode_file, decode_neighbour
from adeusage_tui.sources.kit.times import Timestamp, epoch_ms, epoch_ms_or_zero
from adeusage_tui.sources.opencode.messages import Counted, Message, Session, SessionRow, refuse_counts


class _Times(Struct):
    created: Timestamp = None
    updated: Timestamp = None


class _Outline(Counted):
    role: str = ""
    summary: object = None
    time: _Times = field(default_factory=_Times)

    @property
    def kind(self) -> str:
        return "compaction" if self.summary is True else self.role


class _Info(Struct):
    parent_id: str | None = field(default=None, name="parentID")
    directory: str | None = None
    title: str | None = None
    version: object = None
    time: _Times = field(default_factory=_Times)


def read_message(path: Path, _saved: bytes | None, found: Found) -> None:
    if not path.stat().st_size:  # it is being written, or its writer was stopped
        return
    outline, folder = decode_file(path, _Outline), path.parent
    if outline.role == "assistant":
        session = Session(folder.name, _facts(folder), _kinds(folder, folder.stat().st_mtime_ns), found)
        session.add(decode_file(path, Message), epoch_ms(outline.time.created), compaction=outline.kind == "compaction")
    elif outline.role != "user":
        refuse_counts(outline)


def _facts(messages: Path) -> SessionRow:
    storage, name = messages.parents[1], f"{messages.name}.json"
    paths = (storage / "info" / name, *(project / name for project in storage.glob("session/*")))
    info = next(filter(None, (decode_neighbour(path, _Info) for path in paths)), _Info())
    return SessionRow(
        parent_id=info.parent_id,
        directory=info.directory,
        title=info.title,
        version=info.version or "1.0",
        time_created=info.time.created,
        time_updated=info.time.updated,
    )


@lru_cache(64)
def _kinds(messages: Path, _changed_at: int) -> list[tuple[int, str]]:
    outlines = filter(None, (decode_neighbour(path, _Outline) for path in messages.glob("*.json")))
    return sorted((epoch_ms_or_zero(outline.time.created), outline.kind) for outline in outlines)
