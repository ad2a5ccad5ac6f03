"""The folders in which calls were made, and what was found there on disk."""

from collections.abc import Iterable, Mapping
from sqlite3 import Connection
from typing import Literal, NamedTuple

from adeusage_tui.ledger.meta import next_generation

Place = tuple[str, str]  # a machine's id, and a folder on it
State = Literal["", "repository", "plain", "gone"]  # empty until the folder's own machine has looked


class Folder(NamedTuple):
    """What the disk said of a working folder."""

    repository: str  # the folder itself when it is in none
    state: State = ""
    remote: str = ""  # a host and a path, such as github.com/acme/shop

    def updated(self, later: "Folder") -> "Folder":
        """This folder after a later look.

        It stays in the repository in which it was once found, so that deleting a worktree moves nothing.
        """
        if self.state == "repository":
            is_told = later.remote and (later[:2] == self[:2] or (later.state == "gone" and not self.remote))
            return self._replace(remote=later.remote) if is_told else self
        if later.state in ("repository", "plain"):
            return later
        # Transcripts may give a gone folder several remotes, and are read in any order.
        return (later if later.state else self)._replace(remote=max(self.remote, later.remote))


def stored_folders(db: Connection) -> dict[Place, Folder]:
    rows = db.execute("SELECT machine, path, repository, state, remote FROM folders")
    return {(machine, path): _folder(path, *found) for machine, path, *found in rows}


def _folder(path: str, repository: str, state: State, remote: str) -> Folder:
    """A folder from its row. Format 1 has no states, but it names another folder only where it found a repository."""
    is_inside = repository.replace("\\", "/").rstrip("/") != path.replace("\\", "/").rstrip("/")
    return Folder(repository, state or ("repository" if is_inside else ""), remote)


def store_folders(db: Connection, folders: Mapping[Place, Folder]) -> None:
    """Stores the folders that are new, and updates the others."""
    select = "SELECT repository, state, remote FROM folders WHERE machine = ? AND path = ?"
    update = "UPDATE folders SET repository = ?, state = ?, remote = ? WHERE machine = ? AND path = ?"
    relabelled = False
    for place, found in folders.items():
        if row := db.execute(select, place).fetchone():
            stored = _folder(place[1], *row)
            if (found := stored.updated(found)) == stored:
                continue
            relabelled |= (stored.state, found) != ("", stored._replace(state="gone"))  # both are grouped alike
        else:
            store_repositories(db, [(*place, found.repository)])
        db.execute(update, (*found, *place))
    if relabelled:
        next_generation(db)


def store_repositories(db: Connection, rows: Iterable[tuple[str, str, str]]) -> None:
    """Stores rows of machine, folder and repository. The first is kept, so a deleted worktree stays in its project."""
    # A folder whose calls were all forgotten must not come back.
    query = """
        INSERT INTO folders (machine, path, repository) SELECT ?1, ?2, ?3 WHERE CASE
            WHEN EXISTS (SELECT 1 FROM folders WHERE machine = ?1 AND path = ?2) THEN 0
            WHEN NOT EXISTS (SELECT 1 FROM tombstones) THEN 1
            ELSE EXISTS (SELECT 1 FROM origins WHERE folder = ?2) OR EXISTS (SELECT 1 FROM tasks WHERE folder = ?2)
        END
    """
    db.executemany(query, rows)


def session_starts(db: Connection) -> set[Place]:
    """The folders in which main threads began."""
    return set(db.execute("SELECT DISTINCT machine, folder FROM tasks JOIN roots ON roots.id = root WHERE agent = ''"))
