"""Claude Code: a transcript per session or sub-agent, and small files beside them."""

from pathlib import Path

from adeusage_tui.core.mounts import is_same_folder
from adeusage_tui.core.places import Places
from adeusage_tui.sources.kit.formats import LineFormat, WholeFormat
from adeusage_tui.sources.kit.source import Folder, Manual, Source

TITLE_FILE = "custom-title.json"

# Claude Desktop has a Claude folder for each Cowork task. The `audit.jsonl` beside that only repeats its calls.
_COWORK = "Claude/local-agent-mode-sessions/*/*/local_*/.claude/projects"
_OTHER_FOLDERS = (
    Folder(f".config/{_COWORK}", f"Library/Application Support/{_COWORK}", f"$APPDATA/{_COWORK}"),
    Folder(f".config/{_COWORK}", windows=f"$LOCALAPPDATA/Packages/Claude_*/LocalCache/Roaming/{_COWORK}"),
    Folder(f".config/{_COWORK}", moved_by=(f"$XDG_CONFIG_HOME/{_COWORK}",)),
    Folder("Library/Developer/Xcode/CodingAssistant/ClaudeAgentConfig/projects"),
)


def _watched(folder: Path, places: Places) -> list[Path]:
    watched = [folder / "projects"]
    if is_same_folder(folder, places.home / ".claude"):
        watched.append(places.home / ".config/claude/projects")  # some 1.0 releases wrote there
    return watched


SOURCE = Source(
    provider="claude",
    label="Claude Code",
    version=2,
    color=0,
    folder=Folder(".claude", moved_by=("$CLAUDE_CONFIG_DIR",)),
    watched=_watched,
    formats=(
        LineFormat(("*.jsonl", "*.jsonl.zst"), "claude.reader:Reader"),
        WholeFormat(("agent-*.meta.json",), "claude.side_files:read_meta"),
        LineFormat(("*.jsonl.record",), "claude.side_files:ModelCallsReader", expects_calls=False),
        WholeFormat((TITLE_FILE,), "claude.side_files:read_title"),
    ),
    other_folders=_OTHER_FOLDERS,
    resume_command=("claude", "--resume"),
    activity="claude.activity:read",
    tells_waiting=True,
    retention="claude.retention:retention_of",
    folder_variable="CLAUDE_CONFIG_DIR",
    probe="claude.probe:PROBE",
    always_on_limits_page=True,
    manual=Manual(
        sub_agents="any depth",
        forks="yes",
        duration="derived",
        failures="yes",
        cut_off="yes",
        compactions="yes",
        branch="yes",
        title="yes",
        unchecked="see [its page](claude-and-codex.md)",
        notes="[Claude Code and Codex](claude-and-codex.md) says how its files are read.",
    ),
)
