"""OpenCode: one SQLite store."""

from pathlib import Path

from adeusage_tui.core.places import Places
from adeusage_tui.sources.kit.formats import StoreFormat
from adeusage_tui.sources.kit.source import Folder, Manual, Source


def _watched(folder: Path, places: Places) -> list[Path]:
    named = places.env.get("OPENCODE_DB")
    return [folder, folder / named] if named and SOURCE.is_in_use(folder, places) else [folder]


SOURCE: Source = Source(
    provider="opencode",
    label="OpenCode",
    version=1,
    color=4,
    folder=Folder(".local/share/opencode", moved_by=("$XDG_DATA_HOME/opencode",)),
    watched=_watched,
    formats=(StoreFormat(("*.db", "*.sqlite", "*.sqlite3"), "opencode.reader:read_store"),),
    max_depth=0,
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
        unchecked="cache writes, cut-off answers, compactions, nested sub-agents",
        notes="""
            - A call is dated by its request. Its duration is `streamed − created` in 2.x. In 1.x it is `completed −
              created`, and unknown for an answer that called tools, because their time is included.
            - The call that titles a session is billed but has no row, so it is missing. The title is a model's digest
              of the prompt and is not kept.
            - The `storage/message/` files of early versions are not read.
        """,
    ),
)
