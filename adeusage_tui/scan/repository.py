"""The git repository that a folder counts toward."""

import os
from pathlib import Path


def repository_of(folder: str, home: Path) -> str:
    """The folder itself when it is in no repository. One at or above home, such as dotfiles, claims nothing."""
    if not os.path.isabs(folder) or "\0" in folder:
        return folder
    start = Path(folder)
    for candidate in (start, *start.parents):
        if home.is_relative_to(candidate):
            break
        if os.path.exists(candidate / ".git"):
            return str(_main_checkout(candidate))
    return str(start)


def _main_checkout(checkout: Path) -> Path:
    """A linked worktree's `.git` is a file that names `<git folder>/worktrees/<name>`."""
    if not (checkout / ".git").is_file():
        return checkout
    try:
        pointer = (checkout / ".git").read_text(encoding="utf-8", errors="replace")
    except OSError:
        return checkout
    own_git_folder = Path(os.path.normpath(checkout / pointer.removeprefix("gitdir:").strip()))
    if own_git_folder.parent.name != "worktrees":
        return checkout
    git_folder = own_git_folder.parent.parent
    return git_folder.parent if git_folder.name.startswith(".") else git_folder
