"""Where Codex keeps its files, and which reader takes each."""

import os
from pathlib import Path

from adeusage_tui.core.places import Places
from adeusage_tui.sources.codex.rollout import RolloutReader
from adeusage_tui.sources.codex.threads import PROVIDER, IndexReader
from adeusage_tui.sources.kit.source import LineFormat, Source, named_by

_INDEX_FILE = "session_index.jsonl"
_ROLLOUT = LineFormat(RolloutReader)
_INDEX = LineFormat(IndexReader, expects_calls=False)


def _transcript_folders(root: Path, _places: Places) -> list[Path]:
    return [root / "sessions", root / "archived_sessions", root / _INDEX_FILE]


def _format_of(path: str) -> LineFormat | None:
    if not path.endswith((".jsonl", ".jsonl.zst")):
        return None
    return _INDEX if path.endswith(os.sep + _INDEX_FILE) else _ROLLOUT


SOURCE = Source(
    provider=PROVIDER,
    label="Codex",
    version=1,
    default_folder=".codex",
    moved_folder=named_by("CODEX_HOME"),
    transcript_folders=_transcript_folders,
    format_of=_format_of,
    resume_command=("codex", "resume"),
    folder_variable="CODEX_HOME",
)
