"""Kilo: OpenCode's store. Its early editor extension, Kilo Code, kept Cline's older layout."""

from pathlib import Path

from adeusage_tui.core.places import Places
from adeusage_tui.sources.cline import TASKS, editors
from adeusage_tui.sources.kit.formats import StoreFormat
from adeusage_tui.sources.kit.source import Folder, Manual, Source, existing


def _watched(folder: Path, places: Places) -> list[Path]:
    if not SOURCE.is_in_use(folder, places):
        return [folder]
    moved = [folder / named] if (named := places.env.get("KILO_DB")) else []
    return existing([folder, *moved, *editors.task_folders(places, editors.KILO_CODE)])


SOURCE: Source = Source(
    provider="kilo",
    label="Kilo",
    version=1,
    color=7,
    folder=Folder(".local/share/kilo", moved_by=("$XDG_DATA_HOME/kilo",)),
    watched=_watched,
    formats=(StoreFormat(("*.db", "*.sqlite", "*.sqlite3"), "opencode.reader:read_store"), TASKS),
    max_depth=1,
    resume_command=("kilo", "--session"),
    resume_by_id=((editors.ROO_TASK_IDS, ()),),
    activity="opencode.activity:read",
    manual=Manual(
        sub_agents="any depth",
        forks="yes",
        duration="derived",
        failures="until the next prompt",
        cut_off="yes",
        compactions="without counts",
        title="sub-agents'",
        also_moved_by="`$KILO_DB`",
        unchecked="the editor extension, cut-off answers, nested sub-agents",
        notes="""
            - The store is read as OpenCode's is. The calls that title and compact a session are billed but have no
              counts, so they are missing. The call after a compaction is marked as a lower bound.
            - Kilo deletes a failed call's row at the next prompt. The ledger keeps the failure if it was read before.
            - The tasks of the early editor extension are read as Cline's older ones are. They name no route, so
              calls that it ran through Claude Code count twice if Claude Code's transcripts of them were read.
        """,
    ),
)
