"""Divides the folder that `$PI_CODING_AGENT_DIR` names between pi and oh-my-pi, which both obey it."""

import os
from contextlib import suppress
from pathlib import Path

from adeusage_tui.core.mounts import is_same_folder
from adeusage_tui.core.places import Places


def is_shared(folder: Path, places: Places) -> bool:
    named = places.env.get("PI_CODING_AGENT_DIR")
    return bool(named) and is_same_folder(folder, places.expand(named or ""))


def project_folders(folder: Path) -> tuple[list[Path], list[Path]]:
    """The project folders of pi, and those of oh-my-pi. A file can have only one reader."""
    projects = sorted(filter(os.path.isdir, folder.glob("sessions/-*")))
    of_omp = list(filter(_is_of_omp, projects))
    return [project for project in projects if project not in of_omp], of_omp


def _is_of_omp(project: Path) -> bool:
    """Whether a project folder is oh-my-pi's. pi's start with two dashes.

    So do oh-my-pi's outside the home folder, whose files open with a title.
    """
    if not project.name.startswith("--"):
        return True
    with suppress(OSError):
        if first := min(filter(Path.is_file, project.glob("*.jsonl")), default=None):
            with first.open("rb") as file:
                return b'"title"' in file.read(24)
    return False
