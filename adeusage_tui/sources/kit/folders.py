"""For the `watched` functions of CLIs that have several places, of which a user may have any."""

import os
from pathlib import Path


def existing(folders: list[Path]) -> list[Path]:
    """Those that are there, or else the first, which is then reported as missing."""
    return list(filter(os.path.lexists, folders)) or folders[:1]
