"""gptme: a folder for each conversation."""

from pathlib import Path

from adeusage_tui.core.places import Places
from adeusage_tui.sources.kit.formats import LineFormat
from adeusage_tui.sources.kit.source import Folder, Manual, Source

_USUAL = ".local/share/gptme"


def _watched(folder: Path, places: Places) -> list[Path]:
    watched = [folder / "logs"]
    if SOURCE.is_in_use(folder, places):
        if (usual := places.home / _USUAL / "logs").is_dir() and not SOURCE.folder.moved(places):
            watched.insert(0, usual)  # gptme prefers it on every system
        if moved := places.env.get("GPTME_LOGS_HOME"):
            watched.insert(0, places.expand(moved))
    return watched


SOURCE: Source = Source(
    provider="gptme",
    label="gptme",
    version=1,
    color=3,
    folder=Folder(
        _USUAL,
        macos="Library/Application Support/gptme",
        windows="$LOCALAPPDATA/gptme/gptme",
        moved_by=("$XDG_DATA_HOME/gptme",),
    ),
    watched=_watched,
    formats=(
        LineFormat(("conversation.jsonl",), "gptme.reader:Reader"),
        # What a compaction, an undo or an edit took out of the conversation. `events.jsonl` only repeats it.
        LineFormat(("lossless.jsonl", "branches/*.jsonl", "views/*.jsonl"), "gptme.reader:Reader", expects_calls=False),
    ),
    max_depth=2,
    passed_over=("workspace", "attachments"),  # the first is a link to the project
    resume_command=("gptme", "--resume", "--name"),
    manual=Manual(
        sub_agents="any depth",
        forks="yes",
        duration="not sub-agents'",
        failures="those that end a run",
        title="sub-agents'",
        also_moved_by="`$GPTME_LOGS_HOME`",
        also_read="`chat.workspace` in the session's `config.toml`; `subagent-meta.json`",
        unchecked="branches, views, nested sub-agents, counts outside `usage` in older versions",
        notes="""
            - Times are written without a zone, and are read as this machine's local time.
            - The calls for a title or a compaction are billed but not written.
            - A fork names no origin. Its copies count once, and stay with the session whose name gptme generated. If
              you named both, they go to the one whose name sorts first.
            - Names repeat between machines, so a task's id ends in a mark of its start.
        """,
    ),
)
