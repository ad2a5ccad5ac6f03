"""Kimi Code: a folder per session, with a JSON Lines file for each agent."""

from adeusage_tui.sources.kit.formats import LineFormat
from adeusage_tui.sources.kit.source import Folder, Manual, Source

SOURCE = Source(
    provider="kimi",
    label="Kimi Code",
    version=1,
    color=2,
    folder=Folder(".kimi-code", moved_by=("$KIMI_CODE_HOME",)),
    watched=("sessions",),
    formats=(LineFormat(("agents/*/wire.jsonl",), "kimi.reader:Reader"),),
    max_depth=4,
    resume_command=("kimi", "--session"),
    folder_variable="KIMI_CODE_HOME",
    activity="kimi.activity:read",
    manual=Manual(
        sub_agents="any depth",
        forks="yes",
        duration="yes",
        failures="every attempt",
        cut_off="yes",
        compactions="yes",
        title="sub-agents'",
        also_read="`state.json`",
        unchecked="cut-off answers, nested sub-agents",
        notes="""
            - Reasoning is part of the output and is not counted apart.
            - The earlier Kimi CLI, in `~/.kimi`, has another format and is not read.
        """,
    ),
)
