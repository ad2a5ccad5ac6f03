"""JSON Lines that are read whole, because their meaning depends on another file."""

from codecs import BOM_UTF8
from collections.abc import Callable
from pathlib import Path

from msgspec import DecodeError, ValidationError

from adeusage_tui.sources.kit.found import Found
from adeusage_tui.sources.kit.records import records_in, skipping


def feed_lines(path: Path, found: Found, feed: Callable[[bytes], None]) -> None:
    """Feeds each line of a file. Unreadable ones are counted as skipped, except a last one that is being written."""
    with path.open("rb") as file:
        lines = (line for block in file for line in block.removeprefix(BOM_UTF8).splitlines(keepends=True))
        for number, line in enumerate(lines, 1):
            with skipping(found, number):
                if line.strip():
                    _feed_line(line, feed)


def _feed_line(line: bytes, feed: Callable[[bytes], None]) -> None:
    """Feeds a line or, if it is no JSON, the whole records on it."""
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
