"""Cline: a folder per session from CLI 3 on. Its older layout, a folder per task, is also Roo Code's."""

from pathlib import Path

from adeusage_tui.core.places import Places
from adeusage_tui.sources.cline import editors
from adeusage_tui.sources.kit.formats import StoreFormat, WholeFormat
from adeusage_tui.sources.kit.source import Folder, Manual, Source, existing

THROUGH_CLIS = ("claude-code", "openai-codex-cli")  # routes that run another CLI, whose transcripts have the calls


def session_files(messages: Path) -> list[Path]:
    """The description of the session that an agent's messages belong to, and that agent's last compaction."""
    compaction = messages.name.replace(".messages.", ".compaction.")
    return [messages.with_name(f"{messages.parent.name}.json"), messages.with_name(compaction)]


def task_files(messages: Path) -> list[Path]:
    """Roo Code names a request's model here, a moment after it has noted the request."""
    return [messages.with_name("api_conversation_history.json")]


def _watched(folder: Path, places: Places) -> list[Path]:
    own = [folder / "sessions", folder / "tasks", folder / "db"]
    if not SOURCE.is_in_use(folder, places):
        return existing(own)
    moved = [places.expand(named)] if (named := places.env.get("CLINE_SESSION_DATA_DIR")) else []
    return existing([*moved, *own, *editors.task_folders(places, editors.CLINE, editors.ROO_CODE)])


TASKS = WholeFormat(("tasks/*/ui_messages.json",), "cline.older_tasks:read_task", task_files)

SOURCE: Source = Source(
    provider="cline",
    label="Cline",
    version=1,
    color=6,
    folder=Folder(".cline/data", moved_by=("$CLINE_DATA_DIR", "$CLINE_DIR/data")),
    watched=_watched,
    formats=(
        WholeFormat(("*.messages.json",), "cline.reader:read_messages", session_files),
        TASKS,
        StoreFormat(("db/sessions.db",), "cline.store:read_parents"),
    ),
    max_depth=1,
    resume_command=("cline", "--id"),
    resume_by_id=((r"\d+", ("cline", "--taskId")), (editors.ROO_TASK_IDS, ())),
    folder_variable="CLINE_DATA_DIR",
    manual=Manual(
        sub_agents="any depth",
        forks="yes",
        duration="derived",
        failures="final ones",
        compactions="without counts",
        also_moved_by="`$CLINE_SESSION_DATA_DIR`",
        also_read=(
            "`<session>.json`, `*.compaction.json`, `taskHistory.json`, `task_metadata.json`, `history_item.json`,"
            " `api_conversation_history.json`"
        ),
        unchecked="the editor extension, Roo Code, teams; in the older layout, failures and sub-agents",
        notes="""
            - From CLI 3 on, reasoning is taken off the output and stored nowhere, so calls are lower bounds unless
              they went to Anthropic's API. A compaction's call is not recorded either.
            - The `tasks` folders of CLI 2 are read, and so are those of Cline's editor extension and of Roo Code, in
              VS Code, its Insiders build, VSCodium, Cursor and Windsurf. Roo Code's calls are listed as Cline's. If
              you moved its folder with `customStoragePath`, name that folder as an account.
            - In that older layout a call is dated by its request and has no duration. Sub-agents leave one sum, with
              no number of calls. Calls that a restored checkpoint removed count only if they were read before.
            - An older task that Cline 4 resumes counts once: its earlier calls come from its folder in `tasks`.
            - Calls that Cline ran through Claude Code or Codex (`claude-code`, `openai-codex-cli`) count as that
              CLI's. Their failures are also listed here.
            - Until December 2025 Roo Code could run Claude Code too. Its tasks name no route, so such calls count
              twice if Claude Code's transcripts of them were read.
        """,
    ),
)
