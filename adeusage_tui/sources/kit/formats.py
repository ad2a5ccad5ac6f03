"""The three ways in which a CLI keeps its records, and which files are of which.

A pattern matches the end of a path, and its `*` any part of one name: `chats/*.jsonl`. A reader is named as
`acme.reader:Reader`, from `adeusage_tui.sources`, and imported when one of its files has changed.
"""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

if TYPE_CHECKING:
    from adeusage_tui.sources.kit.found import Found


class LineReader(Protocol):
    def feed(self, line: bytes) -> None:
        """Take one whole line. The scanner counts a `BadRecordError` or a msgspec error as a skipped line."""

    def checkpoint(self) -> bytes:
        """Hand over all that is known so far, and return the state from which to go on. Feeding may continue."""


class Checkpoint(NamedTuple):
    """A point in a store up to which the findings can be committed."""

    state: bytes | None
    share_done: float = 1


class LineFormat(NamedTuple):
    """JSON Lines that grow at the end, read from the last offset. `.zst` and `.gz` files are unpacked on the way."""

    patterns: tuple[str, ...]
    reader: str
    expects_calls: bool = True  # new files that hold none then point to a changed format

    def open(self, path: Path, saved: bytes | None, found: "Found") -> LineReader:
        reader: LineReader = load(self.reader)(path, saved, found)
        return reader


class WholeFormat(NamedTuple):
    """A file that is rewritten, and read again whenever it or a companion changes."""

    patterns: tuple[str, ...]
    reader: str  # a function that returns the state to be given next time, if it needs one
    companions: Callable[[Path], Iterable[Path]] | None = None

    def read(self, path: Path, saved: bytes | None, found: "Found") -> Iterator[Checkpoint]:
        yield Checkpoint(load(self.reader)(path, saved, found))


class StoreFormat(NamedTuple):
    """A SQLite store, of which only the new rows are read."""

    patterns: tuple[str, ...]
    reader: str  # a generator of checkpoints

    def companions(self, path: Path) -> list[Path]:
        return [write_ahead_log(path)]

    def read(self, path: Path, saved: bytes | None, found: "Found") -> Iterator[Checkpoint]:
        yield from load(self.reader)(path, saved, found)
        if is_on_share(path) and (log := write_ahead_log(path)).exists() and log.stat().st_size:
            found.skipped.append((1, "on a network share, the newest calls can be read only once their CLI has ended"))


class Ignored(NamedTuple):
    """Files that a later format's pattern would take by mistake."""

    patterns: tuple[str, ...]


ReadFormat = LineFormat | WholeFormat | StoreFormat
Format = ReadFormat | Ignored


def write_ahead_log(store: Path) -> Path:
    """The file that holds a store's newest rows."""
    return store.with_name(f"{store.name}-wal")


def is_on_share(store: Path) -> bool:
    """Whether Windows reaches a store over the network, as it does WSL's files. SQLite can use no lock or log there."""
    return store.resolve().drive.startswith("\\\\")


@cache
def load(name: str) -> Any:
    """Imports what a source names in text, such as `claude.reader:Reader`."""
    module, _, attribute = name.partition(":")
    return getattr(import_module(f"adeusage_tui.sources.{module}"), attribute)


@cache
def matcher(formats: tuple[Format, ...], any_case: bool) -> Callable[[str], ReadFormat | None]:
    """A function from a path to its format. A sweep asks about every file, so the ending is compared first."""
    rules = [
        (pattern.rpartition("*")[2].rpartition("/")[2], _fits(pattern), None if isinstance(format, Ignored) else format)
        for format in formats
        for pattern in format.patterns
    ]

    def format_of(path: str) -> ReadFormat | None:
        path = path.lower() if any_case else path
        for ending, fits, format in rules:
            if path.endswith(ending) and (fits is None or fits(path.replace(os.sep, "/"))):
                return format
        return None

    return format_of


def _fits(pattern: str) -> Callable[[str], object] | None:
    """A test of a path against a pattern, or None where the ending alone decides."""
    if pattern.rfind("*") == 0 and "/" not in pattern:
        return None
    return re.compile("/" + "[^/]*".join(map(re.escape, pattern.split("*"))) + r"\Z").search
