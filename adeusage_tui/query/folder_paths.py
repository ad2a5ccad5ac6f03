"""Folders' paths as text. They come from any system, so nothing here asks the disk."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache

PathKey = tuple[str, ...]  # equal for all spellings of one folder

_LONG_PREFIX = "\\\\?\\"  # with which Windows' own functions return a path
USUAL_HOME = r"(?i:/root|(?:/var|/mnt/[a-z]|/[a-z]:)?/(?:home|users)/[^/]+)"  # with a slash before each name
_HOME = re.compile(r"/*|/root|(?:/var|/mnt/[a-z]|[a-z]:)?/(?:home|users)(?:/[^/]+)?|[a-z]:", re.IGNORECASE)


def parts_of(folder: str) -> tuple[str, ...]:
    """The names in a path. Either kind of slash separates."""
    path = folder.removeprefix(f"{_LONG_PREFIX}UNC").removeprefix(_LONG_PREFIX)
    return tuple(part for part in re.split(r"[/\\]", path) if part)


def is_windows(folder: str) -> bool:
    return bool(re.match(r"[A-Za-z]:|\\\\|//[^/]", folder))


@cache
def path_key(folder: str) -> PathKey:
    return parts_of(folder.lower() if is_windows(folder) else folder)


def is_beneath(folder: str, above: str) -> bool:
    inner, outer = path_key(folder), path_key(above)
    return len(inner) > len(outer) and inner[: len(outer)] == outer


def is_home_or_above(folder: str, home: str) -> bool:
    """The user's own home, or any that lies where Linux, macOS and Windows keep them."""
    if path_key(home)[: len(path_key(folder))] == path_key(folder):
        return True
    return bool(_HOME.fullmatch(re.sub(r"^/([A-Za-z]:)", r"\1", "/" + "/".join(parts_of(folder)))))


def distinct_names(folders: Iterable[str]) -> dict[str, str]:
    """Each folder's last part, with as many before it as tell it from the others."""
    parts = {folder: parts_of(folder) for folder in folders}
    tails = Counter(own[-length:] for own in parts.values() for length in range(1, len(own) + 1))
    names = {}
    for folder, own in parts.items():
        unique = (own[-length:] for length in range(1, len(own) + 1) if tails[own[-length:]] == 1)
        names[folder] = "/".join(next(unique, ())) or folder or "(no folder)"
    return names
