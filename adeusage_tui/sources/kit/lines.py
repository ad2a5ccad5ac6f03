"""JSON Lines that are read whole, because their meaning depends on another file."""

from codecs import BOM_UTF8
from collections.abc import Callable
from pathlib import Path

from msgspec import DecodeError, ValidationError

from adeusage_tui.sources.kit.found import Found
from adeusage_tui.sources.kit.records import records_in, skipping


def feed_lines(path: Path, found: Found, feed: Callable[[bytes], None]) -> None:
    """Counts the unreadable lines, but not a last one that is still being written."""
    with path.open("rb") as file:
        lines = (line for block in file for line in block.removeprefix(BOM_UTF8).splitlines(keepends=True))
        for number, line in enumerate(lines, 1):
            with skipping(found, number):
                if line.strip():
                    _feed_line(line, feed)


def _feed_line(line: bytes, feed: Callable[[bytes], None]) -> None:
    try:
        feed(line)
    except ValidationError:
        raise
    except DecodeError:
        records, is_all = records_in(line)
        for record in records:
            feed(record)
        if not is_all and line.endswith((b"\n", b"\r")):
            raise
