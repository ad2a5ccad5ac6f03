"""OpenCode: one SQLite store, and before 1.2 a file per message."""

from pathlib import Path

from adeusage_tui.core.places import Places
from adeusage_tui.sources.kit.formats import StoreFormat, WholeFormat
from adeusage_tui.sources.kit.source import Folder, Manual, Source


def _watched(folder: Path, places: Places) -> list[Path]:
    named = places.env.get("OPENCODE_DB")
    moved = [folder / named] if named and SOURCE.is_in_use(folder, places) else []
    return [folder, *moved, folder / "storage/message", *sorted(folder.glob("project/*/storage/session/message"))]


SOURCE: Source = Source(
    provider="opencode",
    label="OpenCode",
    version=2,
    color=4,
    folder=Folder(".local/share/opencode", moved_by=("$XDG_DATA_HOME/opencode",)),
    watched=_watched,
    formats=(
        StoreFormat(("*.db", "*.sqlite", "*.sqlite3"), "opencode.reader:read_store"),
        WholeFormat(("message/*/*.json",), "opencode.message_files:read_message"),
    ),
    max_depth=1,
    resume_command=("opencode", "--session"),
    activity="opencode.activity:read",
    manual=Manual(
        sub_agents="any depth",
        forks="yes",
        duration="derived",
        failures="final ones",
        cut_off="yes",
        compactions="yes",
        title="sub-agents'",
        also_moved_by="`$OPENCODE_DB`",
        unchecked="cache writes, cut-off answers, compactions, nested sub-agents, versions before 1.19",
        notes="""
            - A call is dated by its request. Its duration is `streamed − created` in 2.x. In 1.x it is `completed −
              created`, and unknown for an answer that called tools, because their time is included.
            - The call that titles a session is billed but has no row, so it is missing. The title is a model's digest
              of the prompt and is not kept.
            - Versions before 1.2 kept a file per message. One that was also moved into the store counts once.
            - Before 1.3.16 the output of most providers includes the reasoning. A message's `total` tells, or else
              the session's version.
        """,
    ),
)
