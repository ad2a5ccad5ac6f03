"""The lines of a JSON Lines file that is read whole, because its meaning depends on another file."""

from codecs import BOM_UTF8
from collections.abc import Iterator
from pathlib import Path


def lines_of(path: Path) -> Iterator[bytes]:
    """A last line that is still being written is left out."""
    with path.open("rb") as file:
        for line in file:
            if line.endswith((b"\n", b"}")):
                yield line.removeprefix(BOM_UTF8)
