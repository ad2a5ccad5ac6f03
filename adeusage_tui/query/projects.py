"""Which project a folder counts toward, and what that is called."""

import re
from collections import Counter
from collections.abc import Iterable

from msgspec import Struct

from adeusage_tui.config.settings import Config
from adeusage_tui.core.places import Places


class Project(Struct, frozen=True, cache_hash=True):
    folder: str  # tells it from every other project
    name: str
    id: str | None = None
    client: str = ""
    clones: tuple[str, ...] = ()  # the other folders that go by its name


def _parts(folder: str) -> tuple[str, ...]:
    """The names in a folder's path. Folders come from other machines too, so either kind of slash separates."""
    return tuple(part for part in re.split(r"[/\\]", folder) if part)


def distinct_names(folders: Iterable[str]) -> dict[str, str]:
    """Each folder's last part, with as many before it as tell it from the others."""
    parts = {folder: _parts(folder) for folder in folders}
    tails = Counter(own[-length:] for own in parts.values() for length in range(1, len(own) + 1))
    names = {}
    for folder, own in parts.items():
        unique = (own[-length:] for length in range(1, len(own) + 1) if tails[own[-length:]] == 1)
        names[folder] = "/".join(next(unique, ())) or folder or "(no folder)"
    return names


class Projects:
    def __init__(self, repositories: dict[tuple[str, str], str], config: Config, places: Places) -> None:
        self._repositories = repositories
        self._names = distinct_names(set(repositories.values()))
        self._named: dict[tuple[str, ...], Project] = {}
        self._known: dict[tuple[str, str], Project] = {}
        for named in config.projects:
            folders = [str(places.expand(folder)) if folder.startswith("~") else folder for folder in named.folders]
            for folder in folders:
                self._named[_parts(folder)] = Project(folders[0], named.name or named.id, named.id)

    def of(self, machine: str, folder: str) -> Project:
        if (project := self._known.get((machine, folder))) is None:
            repository = self._repositories.get((machine, folder), folder)
            name = self._names.get(repository) or distinct_names([repository])[repository]
            project = self._named_above(folder) or self._named_above(repository) or Project(repository, name)
            self._known[machine, folder] = project
        return project

    def _named_above(self, folder: str) -> Project | None:
        parts = _parts(folder)
        above = (parts[:length] for length in range(len(parts), 0, -1))
        return next((self._named[prefix] for prefix in above if prefix in self._named), None)
