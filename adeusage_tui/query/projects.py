"""Which project a folder counts toward, and what that is called. It is worked out when asked, and never stored."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

from msgspec import Struct
from msgspec.structs import replace

from adeusage_tui.config.settings import Config, ProjectConfig
from adeusage_tui.core.places import Places
from adeusage_tui.ledger.folders import Folder, Place
from adeusage_tui.query.folder_paths import PathKey, distinct_names, is_beneath, is_home_or_above, parts_of, path_key
from adeusage_tui.query.named_projects import NamedProjects, client_spellings, expanded
from adeusage_tui.query.worktrees import Worktree, worktree_at


class Project(Struct, frozen=True, cache_hash=True):
    folder: str  # tells it from every other project
    name: str
    id: str | None = None
    client: str = ""
    clones: tuple[str, ...] = ()  # the other folders that go by its name


class Projects:
    """A folder leads to its checkout, and checkouts that share a path or a remote are one project."""

    def __init__(
        self,
        folders: Mapping[Place, Folder],
        starts: Collection[Place],
        own_machines: Collection[str],
        config: Config,
        places: Places,
    ) -> None:
        """`starts` are the folders in which sessions began."""
        self._folders = folders
        self._places = places
        self._home = str(places.home)
        self._own_machines = own_machines
        self._named = NamedProjects(config.projects, places)
        client_folders = [ProjectConfig(one.name, one.folders) for one in config.clients]
        self._clients = NamedProjects(client_folders, places, any_home=True)
        self._client_spellings = client_spellings(config)
        self._repositories = {
            (machine, path_key(folder.repository))
            for (machine, _), folder in folders.items()
            if folder.state == "repository"
        }
        self._starts = {(machine, path_key(path)) for machine, path in starts if not is_home_or_above(path, self._home)}
        self._checkouts = self._checkouts_of_all()
        self._projects = self._projects_of_checkouts()
        self._known: dict[Place, Project] = {}

    def of(self, machine: str, folder: str, began_in: Iterable[str] = ()) -> Project:
        """The project of a call's folder.

        `began_in` has the folders in which the call's task and those above it began, the earliest first. A folder that
        is gone counts toward the first of them that lies above it.
        """
        if self._is_lost(machine, folder):
            above = (one for one in began_in if is_beneath(folder, one) and not is_home_or_above(one, self._home))
            if (start := next(above, None)) and not self._named.holding(folder):
                folder = start
        if (project := self._known.get((machine, folder))) is None:
            checkout = self._checkouts.get((machine, folder), folder)
            if named := self._named.holding(folder) or self._named.holding(checkout):
                project = self._as_project(named)
            else:
                project = self._projects.get((machine, checkout)) or Project(folder, distinct_names([folder])[folder])
            project = self._known[machine, folder] = replace(project, client=self._client_of(project))
        return project

    def _client_of(self, project: Project) -> str:
        """A project's client: the one that it names, or else the first whose folders take in one of its clones."""
        holding = filter(None, map(self._clients.holding, (project.folder, *project.clones)))
        return self._client_spellings.get((project.client or next((one.id for one in holding), "")).casefold(), "")

    def unmatched_folders(self, *, of_clients: bool) -> list[tuple[str, str]]:
        folders = {path for _, path in self._folders} | set(self._checkouts.values())
        return (self._clients if of_clients else self._named).unmatched(folders)

    def _is_lost(self, machine: str, folder: str) -> bool:
        """Whether the disk cannot say where the folder belongs."""
        stored = self._folders.get((machine, folder))
        return not (stored and stored.state in ("plain", "repository")) and (
            (machine, path_key(folder)) not in self._repositories
        )

    def _is_sub_folder(self, machine: str, folder: str) -> bool:
        """Whether it is likely to count toward a folder above it, and so to need no name of its own."""
        key = path_key(folder)
        return (
            self._is_lost(machine, folder)
            and (machine, key) not in self._starts
            and any((machine, key[:length]) in self._starts for length in range(1, len(key)))
        )

    def _checkouts_of_all(self) -> dict[Place, str]:
        """The checkout that each folder belongs to.

        For a worktree that is gone, only the path is left. It either holds the repository's folder, or just its name,
        in which case the nearest checkout of that name is taken.
        """
        checkouts: dict[Place, str] = {}
        managed: dict[Place, Worktree] = {}
        for place, folder in self._folders.items():
            checkouts[place] = folder.repository
            if folder.state != "repository" and (worktree := worktree_at(folder.repository, self._home)):
                if worktree.name:
                    managed[place] = worktree
                else:
                    above = self._folders.get((place[0], worktree.folder))
                    checkouts[place] = above.repository if above else worktree.folder

        by_name: dict[tuple[str, str], dict[PathKey, str]] = defaultdict(dict)
        for (machine, path), checkout in checkouts.items():
            if (machine, path) not in managed and path_key(checkout) and not self._is_sub_folder(machine, checkout):
                by_name[machine, path_key(checkout)[-1].lower()][path_key(checkout)] = checkout
        remotes = {(place[0], checkouts[place]): one.remote for place, one in self._folders.items() if one.remote}
        cloned = {one.remote for place, one in self._folders.items() if one.remote and place not in managed}
        stand_ins: dict[tuple[str, str], str] = {}
        for (machine, path), worktree in sorted(managed.items()):
            if (remote := self._folders[machine, path].remote) in cloned:
                continue  # its remote leads to its repository
            name = (machine, worktree.name.lower())
            found = [one for key, one in by_name[name].items() if (machine, key) in self._repositories]
            found = _nearest(path, found or list(by_name[name].values()))
            found = [one for one in found if not (remote and (machine, one) in remotes)]
            if len({remotes.get((machine, one), one) for one in found}) == 1:
                checkouts[machine, path] = min(found)
            elif worktree.is_certain:
                checkouts[machine, path] = stand_ins.setdefault(name, worktree.folder)
        return checkouts

    def _projects_of_checkouts(self) -> dict[Place, Project]:
        """The project of each checkout, named so that no two projects have the same name."""
        groups = self._clones()
        folders = {group: self._best_folder(clones, group) for group, clones in groups.items()}
        sharing = defaultdict(list)
        for group, folder in folders.items():
            sharing[folder].append(group)
        # One path holds different repositories on different machines, as `/workspace` does in containers.
        folders |= {one: one for same in sharing.values() if same[1:] for one in same if isinstance(one, str)}

        named = {group: self._named_among(clones) for group, clones in groups.items()}
        shown = [
            group for group in groups if not named[group] and not all(self._is_sub_folder(*c) for c in groups[group])
        ]
        names = distinct_names(folders.values()) | distinct_names(folders[group] for group in shown)
        projects: dict[Place, Project] = {}
        for group, clones in groups.items():
            folder, config = folders[group], named[group]
            others = tuple(sorted({path for _, path in clones} - {folder}))
            project = self._as_project(config) if config else Project(folder, names[folder], clones=others)
            projects |= dict.fromkeys(clones, project)
        return projects

    def _clones(self) -> dict[str | PathKey, set[Place]]:
        """Checkouts by their remote, or else by their path. One with no remote takes that of its path elsewhere."""
        own: dict[tuple[str, PathKey], str] = {}
        anywhere: dict[PathKey, set[str]] = defaultdict(set)
        for (machine, path), folder in sorted(self._folders.items(), key=lambda item: (item[1].state == "gone", item)):
            if folder.remote:
                key = path_key(self._checkouts[machine, path])
                anywhere[key].add(own.setdefault((machine, key), folder.remote))
        groups: dict[str | PathKey, set[Place]] = defaultdict(set)
        for (machine, _), checkout in self._checkouts.items():
            key = path_key(checkout)
            only = min(anywhere[key]) if len(anywhere[key]) == 1 else None
            groups[own.get((machine, key)) or only or key].add((machine, checkout))
        return groups

    def _best_folder(self, clones: set[Place], group: str | PathKey) -> str:
        """The clone whose folder stands for the project.

        The user's own is preferred, then a repository, then one that is no worktree, then one that is called like its
        remote, then the shortest.
        """
        name = parts_of(group)[-1:] if isinstance(group, str) else ()

        def rank(place: Place) -> tuple[object, ...]:
            machine, path = place
            is_unseen = (machine, path_key(path)) not in self._repositories
            is_worktree = is_unseen and worktree_at(path, self._home) is not None
            is_unlike = parts_of(path.lower())[-1:] != name
            return machine not in self._own_machines, is_unseen, is_worktree, is_unlike, len(path), path

        return min(clones, key=rank)[1]

    def _named_among(self, clones: set[Place]) -> ProjectConfig | None:
        """The config's project for these clones.

        Naming one names them all, unless they are given to different projects.
        """
        found = {self._named.holding(path) for _, path in clones} - {None}
        return found.pop() if len(found) == 1 else None

    def _as_project(self, named: ProjectConfig) -> Project:
        first, *others = (expanded(folder, self._places) for folder in named.folders)
        return Project(first, named.name or named.id, named.id, named.client or "", tuple(others))


def _nearest(folder: str, others: list[str]) -> list[str]:
    """Those of `others` whose paths share the longest start with the folder's."""
    key = path_key(folder)
    shared = {other: sum(key[:end] == path_key(other)[:end] for end in range(len(key))) for other in others}
    return [other for other in others if shared[other] == max(shared.values())]
