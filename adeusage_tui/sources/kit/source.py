"""What is known of a CLI before any of its files is opened.

Every command imports all sources, so a source is plain data, and names its reader and its probe in text.
"""

import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from adeusage_tui.core.mounts import is_same_folder
from adeusage_tui.core.places import Places
from adeusage_tui.sources.kit.formats import Format, ReadFormat, matcher

if TYPE_CHECKING:
    from adeusage_tui.sources.kit.looking import ReadActivity

_WINDOWS_DEFAULTS = {"APPDATA": "AppData/Roaming", "LOCALAPPDATA": "AppData/Local"}


class Folder(NamedTuple):
    """A folder on each system. A path starts at home, or at a variable: `$APPDATA/Acme`."""

    linux: str
    macos: str = ""  # empty where it is as on Linux
    windows: str = ""
    moved_by: tuple[str, ...] = ()  # such as `$XDG_DATA_HOME/acme`; the first whose variable is set wins

    def default(self, places: Places) -> Path:
        path = {"darwin": self.macos, "win32": self.windows}.get(places.system) or self.linux
        if not path.startswith("$"):
            return places.home / path
        variable, _, rest = path[1:].partition("/")
        return places.expand(places.env.get(variable) or _WINDOWS_DEFAULTS[variable]) / rest

    def moved(self, places: Places) -> Path | None:
        for path in self.moved_by:
            variable, _, rest = path[1:].partition("/")
            if value := places.env.get(variable):
                return places.expand(value) / rest
        return None

    def in_use(self, places: Places) -> Path:
        """Where the CLI would write if it were started now."""
        return self.moved(places) or self.default(places)


class Retention(NamedTuple):
    """How long a CLI keeps its transcripts."""

    days: float  # since a session was last written to
    setting: str  # what the user can change, and in which file of the CLI's folder
    file: str


class Manual(NamedTuple):
    """A source's cells in the tables of docs/sources.md. An empty one means that its files do not tell."""

    row: str = "a call"  # what one row of the ledger is
    sub_agents: str = ""
    forks: str = ""
    duration: str = ""
    failures: str = ""
    cut_off: str = ""
    compactions: str = ""
    branch: str = ""
    title: str = ""
    charge: str = ""
    also_moved_by: str = ""  # what a `watched` function heeds
    also_read: str = ""  # the files that a reader opens beside the one it is given
    unchecked: str = ""  # what no recording shows
    notes: str = ""  # what a user should know, as Markdown


class Source(NamedTuple):
    """What is known of one CLI: its folders, the formats of its files, and how to resume, probe and watch it."""

    provider: str
    label: str
    version: int  # raising it reads all files again, and lets what they now give win
    color: int  # one of the dashboard's eight series, from 0
    folder: Folder  # the CLI's own; an account in the config names another
    # The folders, or single files, to read within that one. Only the first is reported when it is missing.
    watched: tuple[str, ...] | Callable[[Path, Places], list[Path]]
    formats: tuple[Format, ...]  # the first that matches a file takes it
    other_folders: tuple[Folder, ...] = ()  # read whole, for the account of the folder in use
    max_depth: int = 12  # of the folders entered beneath a watched one
    passed_over: tuple[str, ...] = ()  # names of folders that hold many files, and none of a format
    resume_command: tuple[str, ...] = ()  # takes a session id as its last argument
    resume_ending: tuple[str, ...] = ()  # words that follow the id
    resume_by_id: tuple[tuple[str, tuple[str, ...]], ...] = ()  # regular expressions of ids that need another, or none
    resume_options: str = ""  # names a function from the CLI's folder and a session id to more words for the command
    folder_variable: str = ""  # the variable that points the CLI at an account's folder
    probe: str = ""  # names a `probing.Probe`, as a format names its reader
    retention: str = ""  # for a CLI that deletes old transcripts: names a function from its folder to a `Retention`
    activity: "str | ReadActivity" = ""  # says what its agents are doing; named like the probe
    tells_waiting: bool = False  # whether that can show an agent to be waiting, so that it is always asked
    always_on_limits_page: bool = False  # also where the CLI is not installed
    manual: Manual = Manual()

    @property
    def is_call_log(self) -> bool:
        return not self.folder.linux

    @property
    def format_of(self) -> Callable[[str], ReadFormat | None]:
        """A function from a file's path to its format, if it has one."""
        return matcher(self.formats, self.is_call_log)

    def is_in_use(self, folder: Path, places: Places) -> bool:
        """Whether the CLI would write to this folder now, so that its other variables apply."""
        return is_same_folder(folder, self.folder.in_use(places))

    def transcript_folders(self, folder: Path, places: Places) -> list[Path]:
        """What is read for the CLI's folder. `*` in `watched` and `other_folders` stands for any name."""
        if callable(self.watched):
            found = self.watched(folder, places)
        else:
            found = [path for name in self.watched for path in _matches(folder / name, name)]
        if self.other_folders and self.is_in_use(folder, places):
            found += [
                path for other in self.other_folders for path in _matches(other.in_use(places), "".join(other[:3]))
            ]
        return list(dict.fromkeys(found)) or [folder]


def _matches(path: Path, declared: str) -> list[Path]:
    """The folders that a path stands for.

    Only a `*` that the source declared is a pattern, not one in a user's path.
    """
    if "*" not in declared or "*" not in str(path):
        return [path]
    plain = next(parent for parent in path.parents if "*" not in str(parent))
    return sorted(plain.glob(str(path.relative_to(plain))))


def existing(folders: list[Path]) -> list[Path]:
    """For `watched`: those of a CLI's places that are there, or else the first, which is then reported as missing."""
    return list(filter(os.path.lexists, folders)) or folders[:1]
