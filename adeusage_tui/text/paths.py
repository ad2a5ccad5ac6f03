"""Paths and names, shortened for people."""

import os
from pathlib import Path


def from_home(text: str, home: Path) -> str:
    """`text` with the paths that are beneath `home` starting at `~`."""
    return f" {text}".replace(f" {home}{os.sep}", f" ~{os.sep}")[1:]


def short_path(path: Path, home: Path) -> str:
    """One path, starting at `~` if it lies in `home`."""
    return str("~" / path.relative_to(home) if path.is_relative_to(home) else path)


def shared_length(one: str, other: str) -> int:
    """How many characters two names have in common at their start."""
    return next((at for at, letter in enumerate(one) if letter != other[at : at + 1]), len(one))
