"""Codex: a rollout file per thread, and an index of their names."""

from adeusage_tui.sources.kit.formats import LineFormat
from adeusage_tui.sources.kit.source import Folder, Manual, Source

_INDEX = "session_index.jsonl"

SOURCE = Source(
    provider="codex",
    label="Codex",
    version=2,
    color=1,
    folder=Folder(".codex", moved_by=("$CODEX_HOME",)),
    watched=("sessions", "archived_sessions", _INDEX),
    formats=(
        LineFormat((_INDEX,), "codex.tasks:IndexReader", expects_calls=False),
        LineFormat(("*.jsonl", "*.jsonl.zst"), "codex.reader:Reader"),
    ),
    resume_command=("codex", "resume"),
    activity="codex.activity:read",
    tells_waiting=True,
    folder_variable="CODEX_HOME",
    probe="codex.probe:PROBE",
    always_on_limits_page=True,
    manual=Manual(
        sub_agents="any depth",
        forks="yes",
        duration="derived",
        failures="yes",
        cut_off="see its page",
        compactions="yes",
        branch="yes",
        title="yes",
        unchecked="see [its page](claude-and-codex.md)",
        notes="[Claude Code and Codex](claude-and-codex.md) says how its files are read.",
    ),
)
