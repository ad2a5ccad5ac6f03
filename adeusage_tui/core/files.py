"""Writing files that only their owner can read."""

import os
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

_READER_WAIT_S = 2


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A private file that takes the place of `path` once it is written whole."""
    handle, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.", suffix=".tmp")
    try:
        with open(handle, "wb") as file:
            yield file
            file.flush()
            os.fsync(handle)
        _replace(draft, path)
    finally:
        Path(draft).unlink(missing_ok=True)


def _replace(draft: str, path: Path) -> None:
    """Windows refuses while any program has the file open, as other panes and virus scanners do for a moment."""
    deadline = time.monotonic() + (_READER_WAIT_S if sys.platform == "win32" else 0)
    while True:
        try:
            return os.replace(draft, path)
        except PermissionError as error:
            if time.monotonic() >= deadline:
                raise PermissionError(error.errno, "it is protected, or open in another program", str(path)) from error
            time.sleep(0.02)
