"""What the disk says of a folder: whether it is still there, its git repository, and that one's remote."""

import os
import re
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from sqlite3 import Connection

from adeusage_tui.core.safe_text import printable
from adeusage_tui.ledger.connection import transaction
from adeusage_tui.ledger.folders import Folder, store_folders, stored_folders
from adeusage_tui.ledger.meta import this_machine

_HANDOVER_S, _PATIENCE_S = 0.05, 1.0
_unanswered: set[str] = set()  # folders for which a thread still waits, as on a hung mount


def look_at_folders(folders: Iterable[str], home: Path) -> dict[str, Folder]:
    """What the disk says of each folder. One that does not answer in time gets no state until `look_again`."""
    folders = set(folders)
    found = _in_time(folders, lambda folder: _look_at(folder, home))
    return {folder: found.get(folder) or Folder(folder) for folder in folders}


def with_remotes(folders: Mapping[str, Folder], urls: Iterable[tuple[str, str]], home: Path) -> dict[str, Folder]:
    """Gives the folders that are gone the remotes that transcripts name for them.

    The remote of a repository that is the home folder itself, such as one of dotfiles, is not given to any.
    """
    told = sorted((remote_name(url), path) for path, url in urls if path in folders and folders[path].state == "gone")
    at_home = _repository(home).remote if told else ""
    return {**folders, **{path: folders[path]._replace(remote=remote) for remote, path in told if remote != at_home}}


def look_again(db: Connection, home: Path) -> None:
    """Notes which of this machine's stored folders have since gone, come back, or changed their remote."""
    machine = this_machine(db)
    stored = {path: folder for (owner, path), folder in stored_folders(db).items() if owner == machine}

    def look(path: str) -> Folder:
        is_still_gone = stored[path].state == "gone" and not os.path.isdir(path)  # much quicker, and the usual case
        return stored[path] if is_still_gone else _look_at(path, home)

    repositories = {folder.repository for folder in stored.values() if folder.state == "repository"}
    others = {path for path, folder in stored.items() if folder.state != "repository"}
    checkouts = _in_time(repositories, lambda path: _repository(Path(path)))
    found = _in_time(others, look)
    changed = {}
    for path, old in stored.items():
        later = found.get(path) if path in others else checkouts.get(old.repository)
        if later and old.updated(later) != old:
            changed[machine, path] = later
    if changed:
        with transaction(db):
            store_folders(db, changed)


def remote_name(url: str) -> str:
    """The host and path that every way of cloning shares, without user, password, port or query. Empty for a folder."""
    scheme, is_url, rest = url.strip().strip('"').rpartition("://")
    rest = rest.rpartition("@")[2]
    form = r"([\w.-]+)(?::\d*)?/([^?#]+).*" if is_url else r"([\w.-]{2,}):([^?#]+).*"
    if scheme == "file" or not (parts := re.fullmatch(form, rest)):
        return ""
    return printable(f"{parts[1]}/{parts[2].strip('/')}".lower().removesuffix(".git"))


def _in_time(folders: set[str], look: Callable[[str], Folder]) -> dict[str, Folder]:
    """What `look` gives for each folder that answers in time.

    No call to a hung mount can be cancelled, so its thread is left behind and another takes over the rest.
    """
    waiting, found = deque(folders - _unanswered), {}

    def work() -> None:
        with suppress(IndexError):
            while True:
                _unanswered.add(folder := waiting.popleft())
                with suppress(OSError, ValueError):
                    found[folder] = look(folder)
                _unanswered.discard(folder)

    threads = []
    while waiting:
        threads.append(threading.Thread(target=work, name="folders", daemon=True))
        threads[-1].start()
        threads[-1].join(_HANDOVER_S)
    deadline = time.monotonic() + _PATIENCE_S
    for thread in threads:
        thread.join(max(0, deadline - time.monotonic()))
    return dict(found)


def _look_at(folder: str, home: Path) -> Folder:
    """A folder's state and repository. A repository at or above home, such as one of dotfiles, does not count."""
    start, too_high = Path(folder), {home, *home.parents}
    if not start.is_absolute() or "\0" in folder:  # on Windows, a path without a drive is another system's
        return Folder(folder, "gone")
    for candidate in (start, *start.parents):
        if candidate in too_high:
            break
        if os.path.exists(candidate / ".git"):
            return _repository(_main_checkout(candidate))
    return Folder(str(start), "plain" if os.path.isdir(start) else "gone")


def _repository(checkout: Path) -> Folder:
    """A checkout with its remote, which is `origin` or else the first."""
    config = _text_of(_git_folder(checkout) / "config")
    urls = re.findall(r'(?im)^\s*\[remote "([^"]*)"\](?:(?!^\s*\[)[\s\S])*?^\s*url\s*=\s*(\S+)', config)
    url = next((url for name, url in urls if name == "origin"), urls[0][1] if urls else "")
    return Folder(str(checkout), "repository", remote_name(url))


def _git_folder(checkout: Path) -> Path:
    """Where git keeps a checkout's data. `.git` is that folder, or a file that names it. A bare repository has none."""
    if pointer := _text_of(checkout / ".git"):
        return Path(os.path.normpath(checkout / pointer.removeprefix("gitdir:").strip()))
    return checkout / ".git" if os.path.exists(checkout / ".git") else checkout


def _main_checkout(checkout: Path) -> Path:
    """The checkout that a linked worktree belongs to. Its git folder is `<the main one>/worktrees/<name>`."""
    own = _git_folder(checkout)
    if own.parent.name != "worktrees":
        return checkout
    shared = own.parent.parent
    return shared.parent if shared.name.startswith(".") else shared


def _text_of(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig", errors="replace") if path.is_file() else ""
    except OSError:
        return ""
