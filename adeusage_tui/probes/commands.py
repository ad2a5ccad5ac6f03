"""The CLIs that can be asked for their limits, and whether they are here. Each one's command is its provider name."""

import os
import shutil
from collections.abc import Mapping
from pathlib import Path

from adeusage_tui.sources.registry import SOURCES

ALWAYS_SHOWN = tuple(provider for provider, source in SOURCES.items() if source.always_on_limits_page)
PROBED = tuple(provider for provider, source in SOURCES.items() if source.probe)


def find_command(provider: str, env: Mapping[str, str]) -> str | None:
    """Relative PATH entries are passed over, so that a project's own file of that name is never run."""
    folders = [folder for folder in env.get("PATH", "").split(os.pathsep) if os.path.isabs(folder)]
    # Given a folder, `which` does not look in the current one first, as it otherwise does on Windows.
    endings = (".exe", ".cmd") if os.name == "nt" else ("",)
    paths = (os.path.join(folder, provider + ending) for folder in folders for ending in endings)
    return next((path for path in paths if shutil.which(path)), None)


def obstacle_of(provider: str, folder: Path, env: Mapping[str, str]) -> str:
    """The cause that rules a probe out, if any. A CLI would create a missing folder."""
    if find_command(provider, env) is None:
        return "no-command"
    return "" if os.path.isdir(folder) else "no-folder"
