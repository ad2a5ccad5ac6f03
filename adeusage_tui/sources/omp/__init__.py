"""oh-my-pi: pi's format, with a file for each sub-agent in a folder beside the session's."""

import os
from pathlib import Path

from adeusage_tui.core.places import Places
from adeusage_tui.sources.kit.formats import LineFormat
from adeusage_tui.sources.kit.source import Folder, Manual, Source, existing
from adeusage_tui.sources.pi.sharing import is_shared, project_folders


def _watched(folder: Path, places: Places) -> list[Path]:
    folders = [folder, *_other_folders(places)] if SOURCE.is_in_use(folder, places) else [folder]
    found = []
    for one in folders:
        found += project_folders(one)[1] if is_shared(one, places) else [one / "sessions"]
        found.append(one / "archive/sessions")
    return existing(found)


def _other_folders(places: Places) -> list[Path]:
    """Its usual folder, that of a migration, and every profile's. A variable meant for pi may hide the first."""
    home, data = places.home / (places.env.get("PI_CONFIG_DIR") or ".omp"), places.env.get("XDG_DATA_HOME")
    found = [home / "agent", *sorted(home.glob("profiles/*/agent"))]
    if data:
        migrated = places.expand(data) / "omp"
        found += [migrated, *sorted(migrated.glob("profiles/*"))]
    return list(filter(os.path.isdir, found))


SOURCE: Source = Source(
    provider="omp",
    label="oh-my-pi",
    version=1,
    color=5,
    folder=Folder(".omp/agent", moved_by=("$PI_CODING_AGENT_DIR",)),
    watched=_watched,
    formats=(LineFormat(("*.jsonl", "*.jsonl.gz"), "omp.reader:Reader"),),
    resume_command=("omp", "--resume"),
    resume_options="omp.profiles:resume_options",
    folder_variable="PI_CODING_AGENT_DIR",
    activity="pi.activity:read",
    manual=Manual(
        sub_agents="any depth",
        forks="yes",
        duration="yes",
        failures="final ones",
        cut_off="yes",
        compactions="without counts",
        title="sub-agents'",
        also_moved_by="`$PI_CONFIG_DIR`, `$XDG_DATA_HOME/omp`",
        unchecked="archives, profiles, side calls, one-hour cache writes, cut-off answers",
        notes="""
            - Every profile is read, and so are the sessions that `omp gc` has archived. The resume command names
              the profile only of a session on this machine.
            - pi obeys `$PI_CODING_AGENT_DIR` too. In the folder that it names, each project's sessions go to the CLI
              that wrote the first of them, and a new project can take until the next full scan to appear.
            - A compaction is billed but has no counts, so the call before it is a lower bound.
        """,
    ),
)
