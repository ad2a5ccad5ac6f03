"""Paths as users write them."""

import os
from pathlib import Path


def from_home(text: str, home: Path) -> str:
    """`text` with the paths that are beneath `home` starting at `~`."""
    return f" {text}".replace(f" {home}{os.sep}", f" ~{os.sep}")[1:]
