"""Where the CLIs and the common managers put worktrees. Once one is removed, only its path tells its repository."""

import re
from typing import NamedTuple

from adeusage_tui.query.folder_paths import is_home_or_above


class Worktree(NamedTuple):
    folder: str  # stands for the repository if no better one is known
    name: str = ""  # the repository's, where the path does not say where that is
    is_certain: bool = True  # else it is a worktree only if that repository is known


def _layout(pattern: str) -> re.Pattern[str]:
    """In a pattern, `/` is either slash, `*` is a folder's name and `NAME` is the repository's."""
    pattern = pattern.replace("/", r"[/\\]").replace("NAME", "(?P<name>*)").replace("*", r"[^/\\]+")
    return re.compile(rf"{pattern}(?=$|[/\\])", re.IGNORECASE)


_MANAGERS = "cursor|windsurf|superset|t3|grok|gemini|qwen|claude|factory|emdash|superpowers|copilot"
# A folder for each worktree, and the repository's name beneath that.
_NAME_LAST = _layout(r"(?P<top>/(?:\.codex(?:-*)?|\.cline|\.?vibe-kanban(?:-dev)?)/worktrees/)*/NAME")
_NAME_FIRST = _layout(
    r"/(?:conductor/workspaces|orca/workspaces|\.mux/src|\.claude-worktrees|copilot-worktrees"
    rf"|\.?(?:{_MANAGERS})/worktrees)/NAME/*"
)
_INSIDE = _layout(r"/(?:\.(?:*)/worktrees|\.(?:git-)?worktrees?|\.trees|\.conductor)/*")
_BESIDE = _layout(r"(?<=\w)(?:\.|-|__?)worktrees/*")
_BY_HAND = _layout(r"/\.?(?:worktrees?|wt|trees)/NAME/*")


def worktree_at(folder: str, home: str) -> Worktree | None:
    """What the path says, if the folder is a worktree or lies in one."""

    def is_checkout(above: str) -> bool:
        """A manager keeps its worktrees straight beneath home or `~/.config`, and those are no repository."""
        return not is_home_or_above(re.sub(r"[/\\]\.config$", "", above), home)

    if match := _NAME_LAST.search(folder):
        return Worktree(folder[: match.end("top")] + match["name"], match["name"])
    inside, managed = _INSIDE.search(folder), _NAME_FIRST.search(folder)
    if managed and not (inside and inside.start() <= managed.start() and is_checkout(folder[: inside.start()])):
        return Worktree(folder[: managed.end("name")], managed["name"])
    if (match := inside or _BESIDE.search(folder)) and is_checkout(folder[: match.start()]):
        return Worktree(folder[: match.start()])
    if match := _BY_HAND.search(folder):
        return Worktree(folder[: match.end("name")], match["name"], is_certain=False)
    return None
