"""Where the editors of VS Code's family keep an extension's tasks."""

import os
from pathlib import Path

from adeusage_tui.core.places import Places
from adeusage_tui.sources.kit.source import Folder

CLINE, ROO_CODE, KILO_CODE = "saoudrizwan.claude-dev", "rooveterinaryinc.roo-cline", "kilocode.kilo-code"
ROO_TASK_IDS = r"[0-9a-f-]{36}"  # also those of Kilo Code. Only the editor can resume them.

_SETTINGS = Folder(".config", "Library/Application Support", "$APPDATA", moved_by=("$XDG_CONFIG_HOME",))
_EDITORS = ("Code", "Code - Insiders", "VSCodium", "Cursor", "Windsurf")
_REMOTE_EDITORS = (".vscode-server", ".cursor-server")  # on a machine reached by SSH, in a container or in WSL


def task_folders(places: Places, *extensions: str) -> list[Path]:
    """The task folders of these extensions that exist, in any of the editors."""
    settings = _SETTINGS.in_use(places) if places.system == "linux" else _SETTINGS.default(places)
    editors = [*(settings / name for name in _EDITORS), *(places.home / name / "data" for name in _REMOTE_EDITORS)]
    installed = filter(os.path.isdir, editors)
    tasks = (editor / "User/globalStorage" / name / "tasks" for editor in installed for name in extensions)
    return list(filter(os.path.isdir, tasks))
