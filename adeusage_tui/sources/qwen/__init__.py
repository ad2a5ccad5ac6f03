"""Qwen Code: a chat file per session, and a small file per sub-agent."""

from adeusage_tui.sources.kit.formats import LineFormat, WholeFormat
from adeusage_tui.sources.kit.source import Folder, Manual, Source

SOURCE = Source(
    provider="qwen",
    label="Qwen Code",
    version=2,
    color=6,
    folder=Folder(".qwen", moved_by=("$QWEN_RUNTIME_DIR", "$QWEN_HOME")),
    watched=("projects",),
    formats=(
        LineFormat(("chats/*.jsonl", "chats/archive/*.jsonl"), "qwen.reader:Reader"),
        WholeFormat(("subagents/*/*.meta.json",), "qwen.reader:read_agent"),
    ),
    max_depth=3,
    resume_command=("qwen", "--resume"),
    activity="qwen.activity:read",
    folder_variable="QWEN_HOME",
    manual=Manual(
        sub_agents="any depth",
        forks="yes",
        duration="yes",
        failures="final ones",
        compactions="yes",
        branch="yes",
        title="the user's",
        unchecked="API styles other than OpenAI's, compactions, branches, titles, archived chats",
        notes="""
            - The background memory agent is a sub-agent with the role `managed-auto-memory-extractor`.
        """,
    ),
)
