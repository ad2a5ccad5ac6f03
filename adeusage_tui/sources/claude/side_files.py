"""The small JSON files that describe a sub-agent or name a session."""

from codecs import BOM_UTF8
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from msgspec import DecodeError, Struct
from msgspec.json import Decoder

from adeusage_tui.sources.claude.threads import Thread
from adeusage_tui.sources.kit.records import decode_line
from adeusage_tui.sources.kit.source import Found
from adeusage_tui.sources.kit.times import Stamp, epoch_ms_or_zero

T = TypeVar("T")

TITLE_FILE = "custom-title.json"
_MAYBE_TYPED = ("user", "carried")
_MOST_BYTES = 1 << 20


class _Meta(Struct, rename="camel"):
    agent_type: str | None = None
    description: str | None = None
    parent_agent_id: str | None = None


class _Title(Struct, rename="camel"):
    custom_title: str = ""
    by: str | None = None
    at: Stamp = None


_META = Decoder(_Meta)
_TITLE = Decoder(_Title)


def read_meta(path: Path, _state: bytes | None, found: Found) -> None:
    meta, thread = _load(_META, path), Thread.of_file(path)
    if not thread.session:
        return
    task = thread.task()
    task.role, task.title = meta.agent_type or "", meta.description or ""
    if meta.parent_agent_id:
        task.parent = Thread(thread.session, meta.parent_agent_id).id
    found.add_task(task)


def read_title(path: Path, _state: bytes | None, found: Found) -> None:
    """`/branch` cuts a title from a prompt and `/clear` carries any title on, so only the user's own are taken.

    A transcript's `custom-title` lines do not say who chose the title, and are never read.
    """
    title = _load(_TITLE, path)
    if title.by not in _MAYBE_TYPED:
        return
    namesakes = _namesakes(title.custom_title, path.parent.parent)
    if any(other.by == "user" for other in namesakes.values()):
        for session_folder, other in namesakes.items():
            task = Thread.of_file(session_folder).task()
            task.title, task.title_order = other.custom_title, epoch_ms_or_zero(other.at)
            found.add_task(task)


def _namesakes(name: str, project: Path) -> dict[Path, _Title]:
    """The project's sessions that were given this name or had it carried to them, whichever file is read first."""
    titles = {}
    for path in project.glob(f"*/{TITLE_FILE}"):
        with suppress(OSError, DecodeError):
            if path.is_file() and (title := _load(_TITLE, path)).by in _MAYBE_TYPED and title.custom_title == name:
                titles[path.parent] = title
    return titles


def _load(decoder: Decoder[T], path: Path) -> T:
    with path.open("rb") as file:
        return decode_line(decoder, file.read(_MOST_BYTES).removeprefix(BOM_UTF8) or b"{}")
