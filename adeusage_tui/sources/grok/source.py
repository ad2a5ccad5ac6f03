"""Grok CLI: a folder per session. Its log, which holds part of the API key, is never opened."""

import codecs
import os
from contextlib import suppress
from itertools import chain
from pathlib import Path

from msgspec import Struct

from adeusage_tui.core.rows import Task, task_id
from adeusage_tui.sources.grok.folder import SUMMARY, UPDATES, Summary, updates_of, working_folder
from adeusage_tui.sources.grok.updates import UpdatesReader
from adeusage_tui.sources.kit.records import UNREADABLE, decode_file, decode_neighbour, skipping
from adeusage_tui.sources.kit.source import Found, LineFormat, Source, WholeFormat, named_by
from adeusage_tui.sources.kit.times import epoch_ms_or_zero


class _Link(Struct):
    status: object = None


def _children(summary: Path) -> list[tuple[Path, Path]]:
    """Each sub-agent's link file and transcript."""
    links = summary.with_name("subagents")
    named = sorted(links.iterdir()) if links.is_dir() else []
    return [(link / "meta.json", updates_of(link.name, summary.parent)) for link in named]


def _is_running(link: Path) -> bool:
    return decode_neighbour(link, _Link) == _Link("running")


def _read_summary(path: Path, saved: bytes | None, found: Found) -> bytes:
    with skipping(found, 1):
        found.add_task(_task(path.parent, decode_file(path, Summary)))
    return _settle(path, saved, found)


def _task(folder: Path, summary: Summary) -> Task:
    task = Task(task_id("grok", folder.name), folder.name, started_at=epoch_ms_or_zero(summary.created_at))
    task.folder, task.branch = working_folder(folder), summary.head_branch or ""
    if summary.parent_session_id and summary.forked_at and not (summary.session_kind or "").startswith("subagent"):
        task.forked_from = task_id("grok", summary.parent_session_id)
    if summary.title_is_manual:  # otherwise it may be the start of the first prompt
        task.title, task.title_order = summary.generated_title or "", epoch_ms_or_zero(summary.updated_at)
    return task


def _settle(path: Path, saved: bytes | None, found: Found) -> bytes:
    """A sub-agent's file can arrive after its parent's, as in a synced folder: work out the parent's share again."""
    transcript = path.with_name(UPDATES)
    ended = [child for link, child in _children(path) if child.is_file() and not _is_running(link)]
    if not (ended and transcript.is_file()):
        return b""
    state = str(sum(child.stat().st_size for child in ended)).encode()
    if state != saved:
        reader = UpdatesReader(transcript, None, found)
        with transcript.open("rb") as lines:
            for line in lines:
                with suppress(*UNREADABLE):  # counted where the transcript is read for itself
                    reader.feed(line.removeprefix(codecs.BOM_UTF8))
    return state


_FORMATS: dict[str, LineFormat | WholeFormat] = {
    UPDATES: LineFormat(UpdatesReader),
    SUMMARY: WholeFormat(_read_summary, lambda path: chain(*_children(path))),
}

SOURCE = Source(
    provider="grok",
    label="Grok",
    version=1,
    default_folder=".grok",
    moved_folder=named_by("GROK_HOME"),
    transcript_folders=lambda folder, _places: [folder / "sessions"],
    format_of=lambda path: _FORMATS.get(os.path.basename(path)),
    max_depth=2,
    resume_command=("grok", "--resume"),
    folder_variable="GROK_HOME",
)
