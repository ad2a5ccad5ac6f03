"""A Grok session's folder: what its summary says, and where its sub-agents' folders are."""

from pathlib import Path, PurePosixPath, PureWindowsPath
from urllib.parse import unquote

from msgspec import Struct

from adeusage_tui.sources.kit.records import decode_neighbour
from adeusage_tui.sources.kit.times import Stamp

UPDATES = "updates.jsonl"
SUMMARY = "summary.json"


class _Info(Struct):
    cwd: str | None = None


class Summary(Struct):
    info: _Info | None = None
    created_at: Stamp = None
    updated_at: Stamp = None
    session_kind: str | None = None
    parent_session_id: str | None = None
    forked_at: Stamp = None
    head_branch: str | None = None
    generated_title: str | None = None
    title_is_manual: bool | None = None


def working_folder(session: Path) -> str:
    """Sessions are grouped by their URL-encoded folder, unless that was too long and got hashed."""
    name = unquote(session.parent.name)
    if PurePosixPath(name).is_absolute() or PureWindowsPath(name).is_absolute():
        return name
    summary = decode_neighbour(session / SUMMARY, Summary)
    return (summary.info.cwd or "") if summary and summary.info else ""


def updates_of(child: str, parent: Path) -> Path:
    """A sub-agent's transcript lies beside its parent's, or under another folder if it ran in a worktree."""
    beside = parent.parent / Path(child).name / UPDATES
    if beside.is_file():
        return beside
    elsewhere = (group / beside.parent.name / UPDATES for group in parent.parents[1].iterdir())
    return next((path for path in elsewhere if path.is_file()), beside)
