"""Where Claude Code keeps its files, and which reader takes each."""

import os
from pathlib import Path

from adeusage_tui.core.places import Places
from adeusage_tui.sources.claude.model_calls import ModelCallsReader
from adeusage_tui.sources.claude.side_files import TITLE_FILE, read_meta, read_title
from adeusage_tui.sources.claude.threads import PROVIDER
from adeusage_tui.sources.claude.transcript import TranscriptReader
from adeusage_tui.sources.kit.source import LineFormat, Source, WholeFormat, named_by

_TRANSCRIPT = LineFormat(TranscriptReader)
_MODEL_CALLS = LineFormat(ModelCallsReader, expects_calls=False)
_META = WholeFormat(read_meta)
_TITLE = WholeFormat(read_title)


def _transcript_folders(root: Path, places: Places) -> list[Path]:
    folders = [root / "projects"]
    if root in (default := places.home / ".claude", default.resolve()):
        folders.append(places.home / ".config/claude/projects")  # some 1.0 releases wrote there
    return folders


def _format_of(path: str) -> LineFormat | WholeFormat | None:
    if path.endswith((".jsonl", ".jsonl.zst")):
        return _TRANSCRIPT
    if path.endswith(".meta.json"):
        return _META if os.path.basename(path).startswith("agent-") else None
    if path.endswith(".jsonl.record"):
        return _MODEL_CALLS
    return _TITLE if os.path.basename(path) == TITLE_FILE else None


SOURCE = Source(
    provider=PROVIDER,
    label="Claude Code",
    version=1,
    default_folder=".claude",
    moved_folder=named_by("CLAUDE_CONFIG_DIR"),
    transcript_folders=_transcript_folders,
    format_of=_format_of,
    resume_command=("claude", "--resume"),
    folder_variable="CLAUDE_CONFIG_DIR",
)
