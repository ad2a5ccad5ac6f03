"""Gemini CLI: a chat file per session or sub-agent."""

from adeusage_tui.sources.kit.formats import LineFormat, WholeFormat
from adeusage_tui.sources.kit.source import Folder, Manual, Source

SOURCE = Source(
    provider="gemini",
    label="Gemini CLI",
    version=2,
    color=2,
    folder=Folder(".gemini", moved_by=("$GEMINI_CLI_HOME/.gemini",)),
    watched=("tmp",),
    formats=(
        LineFormat(("chats/*.jsonl", "chats/*/*.jsonl"), "gemini.reader:Reader"),
        WholeFormat(("chats/*.json", "chats/*/*.json"), "gemini.reader:read_whole"),
    ),
    other_folders=(Folder(".cache/.gemini/tmp", moved_by=("$GEMINI_CLI_HOME/.cache/.gemini/tmp",)),),  # in its sandbox
    max_depth=3,
    resume_command=("gemini", "--resume"),
    activity="gemini.activity:read",
    retention="gemini.retention:retention_of",
    manual=Manual(
        sub_agents="one level",
        forks="yes",
        failures="interactive only",
        also_read="`.project_root`, `projects.json`",
        unchecked="failures, tool-use tokens, hashed project folders, `$set.messages`",
        notes="""
            - Tool-use prompt tokens count as input, and thoughts as output.
            - A rewind refunds nothing, so rewound calls stay.
            - `--session-file` makes a fork. Its parent is named if that chat can still be found, where it was or in
              any project's folder.
            - Gemini CLI deletes chats after 30 days. The ledger keeps what it has read.
        """,
    ),
)
