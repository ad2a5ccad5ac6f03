"""The projects that the config names, and the folders that their patterns take in."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from adeusage_tui.config.settings import Config, ProjectConfig
from adeusage_tui.core.places import Places
from adeusage_tui.query.folder_paths import USUAL_HOME, is_windows, parts_of


class _Pattern(NamedTuple):
    project: ProjectConfig
    written: str
    regex: str
    letters: int  # how many of its characters are not `*`

    def depth_in(self, folder: str) -> int:
        """How many names of the folder's path it matches; the rest lies beneath. 0 if it does not match."""
        path = "".join(f"/{part}" for part in parts_of(folder))
        match = re.match(self.regex, path, re.IGNORECASE if is_windows(folder) else 0)
        return match[0].count("/") if match else 0


def expanded(folder: str, places: Places) -> str:
    """A folder as the user wrote it, with a leading `~` replaced. Any other path stays as it is."""
    return str(places.expand(folder)) if folder.startswith("~") else folder


def client_spellings(config: Config) -> dict[str, str]:
    """The first spelling of each client's name in the config, by its case-folded form."""
    names = [*(client.name for client in config.clients), *(project.client or "" for project in config.projects)]
    return {name.casefold(): name for name in reversed(names)}


def _pattern(project: ProjectConfig, written: str, places: Places, any_home: bool) -> _Pattern:
    """Compiles one entry of a project's `folders`.

    `*` stays within a name, `**` is any number of names, and a leading `*` may have any names before it.
    """
    parts = parts_of(expanded(written, places))
    any_names = "(?:/[^/]+)*?"
    names = [
        any_names if part == "**" else "/" + "[^/]*".join(map(re.escape, re.split(r"\*+", part))) for part in parts
    ]
    if any_home and parts_of(written)[:1] == ("~",):
        depth = len(parts_of(str(places.home)))
        names[:depth] = [f"(?:{''.join(names[:depth])}|{USUAL_HOME})"]
    regex = (any_names if written.startswith("*") else "") + "".join(names) + "(?=/|$)"
    return _Pattern(project, written, regex, len("".join(parts).replace("*", "")))


class NamedProjects:
    def __init__(self, projects: Sequence[ProjectConfig], places: Places, *, any_home: bool = False) -> None:
        """With `any_home`, `~` also stands for other people's and other machines' home folders."""
        self._patterns = [_pattern(one, written, places, any_home) for one in projects for written in one.folders]

    def holding(self, folder: str) -> ProjectConfig | None:
        """The project that takes in a folder.

        The deepest match wins, then the one that spells out more, then the later.
        """
        ranks = [(pattern.depth_in(folder), pattern.letters, index) for index, pattern in enumerate(self._patterns)]
        depth, _, index = max(ranks, default=(0, 0, 0))
        return self._patterns[index].project if depth else None

    def unmatched(self, folders: Collection[str]) -> list[tuple[str, str]]:
        """Each entry of a project's `folders` that takes in none of these, after that project's id."""
        return [(one.project.id, one.written) for one in self._patterns if not any(map(one.depth_in, folders))]
