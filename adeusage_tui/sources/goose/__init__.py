"""Goose: one SQLite store."""

from adeusage_tui.sources.kit.formats import StoreFormat
from adeusage_tui.sources.kit.source import Folder, Manual, Source

SOURCE = Source(
    provider="goose",
    label="Goose",
    version=1,
    color=5,
    folder=Folder(
        ".local/share/goose",
        windows="$APPDATA/Block/goose/data",
        moved_by=("$GOOSE_PATH_ROOT/data", "$XDG_DATA_HOME/goose"),
    ),
    watched=("sessions",),
    formats=(StoreFormat(("sessions.db",), "goose.reader:read_store"),),
    max_depth=0,
    resume_command=("goose", "session", "--resume", "--session-id"),
    manual=Manual(
        row="a call; in older versions a part of a sum",
        sub_agents="any depth",
        forks="yes",
        duration="with retries",
        compactions="yes",
        charge="where reported",
        unchecked="charges, imported sessions, nested sub-agents",
        notes="""
            - The calls that title a session are billed but have no row, so they are missing. Failures leave no trace.
            - Versions without a `usage_ledger` table, such as 1.37, keep one sum for each session. It is spread over
              the session's answers under its last model. Cached tokens pass for input there, so the cost is an
              estimate, and too high.
            - Goose numbers each day's sessions from 1, so a task's id ends in a mark of its start, which keeps the
              sessions of two machines apart.
            - An imported session counts only from its first call in Goose.
            - The `.jsonl` sessions of early versions count once Goose has moved them into its store.
            - Calls that Goose ran through Claude Code, Codex or Gemini CLI (`claude-code`, `claude-acp`, `codex`,
              `codex-acp`, `gemini-cli`) count as that CLI's. An older version's sum does not tell its routes, so it
              stays and may repeat such calls, as may any other ACP route.
        """,
    ),
)
