"""The CLIs that can be asked for their limits, and whether they are here. Each one's command is its provider name."""

import os
import shutil
from collections.abc import Mapping
from pathlib import Path

from adeusage_tui.core.mounts import is_same_folder
from adeusage_tui.core.places import Places
from adeusage_tui.sources.kit.formats import load
from adeusage_tui.sources.kit.probing import Probe
from adeusage_tui.sources.kit.source import Source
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


def environment_for(source: Source, folder: Path, is_default: bool, places: Places) -> dict[str, str]:
    """The user's environment, pointed at one account's folder."""
    how: Probe = load(source.probe)
    env = {name: value for name, value in places.env.items() if name not in how.unset}
    moved = source.folder.moved(places)
    if moved and is_same_folder(moved, folder):
        folder, is_default = moved, False  # as the user runs it: on macOS the variable's text picks the keychain entry
    elif moved or not is_default:
        for name in how.login_variables:
            env.pop(name, None)
    env.pop(source.folder_variable, None)
    # Claude Code looks for its login elsewhere once the variable is set, even to the default folder.
    return env if is_default else env | {source.folder_variable: str(folder)}


def obstacle_of(source: Source, folder: Path, is_default: bool, places: Places) -> str:
    """The cause that rules a probe out, if any. A CLI would create a missing folder."""
    how: Probe = load(source.probe)
    if os.path.isdir(folder) and (cause := how.rules_out(folder, environment_for(source, folder, is_default, places))):
        return cause
    if find_command(source.provider, places.env) is None:
        return "no-command"
    if not os.path.isdir(folder):
        return "no-folder"
    return how.managed_rules_out(places.shared_config) if places.shared_config else ""
