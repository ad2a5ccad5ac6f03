"""pi: one JSON Lines file per session."""

import os
from contextlib import suppress
from pathlib import Path

from adeusage_tui.core.places import Places
from adeusage_tui.sources.kit.formats import LineFormat
from adeusage_tui.sources.kit.source import Folder, Manual, Source
from adeusage_tui.sources.pi.sharing import is_shared, project_folders


def _watched(folder: Path, places: Places) -> list[Path]:
    named = [_session_folder_in(folder / "settings.json")]
    if (variable := places.env.get("PI_CODING_AGENT_SESSION_DIR")) and SOURCE.is_in_use(folder, places):
        named.insert(0, variable)
    # pi resolves a relative one from each project's folder, which cannot be listed.
    moved = [places.expand(name) for name in named if name.startswith("~") or Path(name).is_absolute()]
    own, of_omp = project_folders(folder) if is_shared(folder, places) else ([], [])
    return [*moved, *((own or [folder / "sessions/--project--"]) if of_omp else [folder / "sessions"])]


def _session_folder_in(settings: Path) -> str:
    if not os.path.isfile(settings):
        return ""
    import json  # late, since every command loads this module

    with suppress(OSError, ValueError, RecursionError):
        match json.loads(settings.read_bytes()):
            case {"sessionDir": str(folder)}:
                return folder
    return ""


SOURCE: Source = Source(
    provider="pi",
    label="pi",
    version=2,
    color=5,
    folder=Folder(".pi/agent", moved_by=("$PI_CODING_AGENT_DIR",)),
    watched=_watched,
    formats=(
        LineFormat(("subagent-artifacts/*.jsonl",), "pi.reader:Reader", expects_calls=False),
        LineFormat(("*.jsonl",), "pi.reader:Reader"),
    ),
    resume_command=("pi", "--session"),
    activity="pi.activity:read",
    folder_variable="PI_CODING_AGENT_DIR",
    manual=Manual(
        forks="yes",
        duration="yes",
        failures="every attempt",
        cut_off="yes",
        compactions="yes",
        title="the user's",
        charge="if passed on",
        also_moved_by="`$PI_CODING_AGENT_SESSION_DIR`, an absolute `sessionDir` setting",
        also_read="`settings.json`",
        unchecked=(
            "cache writes, cut-off answers, charges, titles, usage outside answers (compactions, cache warming, tools)"
        ),
        notes="""
            - Calls on abandoned branches of a session count.
            - Usage that a tool reported names no model, so its cost is unknown. Where it repeats that of a child
              session beside or beneath its own, only the child counts.
            - The copies of messages that an extension keeps in `subagent-artifacts/` are not counted.
        """,
    ),
)
