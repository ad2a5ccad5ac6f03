"""Hermes Agent: one SQLite store, and one more for each named profile."""

from adeusage_tui.sources.kit.formats import StoreFormat
from adeusage_tui.sources.kit.source import Folder, Manual, Source

SOURCE = Source(
    provider="hermes",
    label="Hermes Agent",
    version=1,
    color=6,
    folder=Folder(".hermes", windows="$LOCALAPPDATA/hermes", moved_by=("$HERMES_HOME",)),
    watched=(".", "profiles/*"),  # the folders, since a new row changes only the store's log
    formats=(StoreFormat(("state.db",), "hermes.reader:read_store"),),
    max_depth=0,
    resume_command=("hermes", "--resume"),
    resume_options="hermes.profiles:resume_options",
    folder_variable="HERMES_HOME",
    manual=Manual(
        row="a part of a sum",
        sub_agents="any depth",
        forks="yes",
        branch="yes",
        charge="where reported",
        unchecked="profiles, branches, charges, stores without `session_model_usage`",
        notes="""
            - The store has a sum for each session and model. Its growth is spread evenly over the requests that were
              made since it was last read, so the totals are exact and their split over time is an estimate.
            - Titles and other side calls count. A manual `/compress`, the background review of memory and skills, and
              failures leave no trace.
            - The resume command names the profile only of a session on this machine.
            - With `model.openai_runtime: codex_app_server`, Hermes runs its turns through Codex. Its store does not
              mark them, so a part of each turn counts twice: here and as Codex's.
        """,
    ),
)
