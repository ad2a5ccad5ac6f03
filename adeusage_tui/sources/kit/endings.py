"""Finds a session's transcript and follows its end, at a cost that does not grow with the file."""

import os
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, Protocol, TypeVar

from adeusage_tui.sources.kit.errors import UNREADABLE

_END_SIZES = (2**15, 2**18, 2**21, 2**24)  # bytes: how much of a file's end is tried, in turn
_MARK_BYTES = 256
_REMEMBERED_FILES = 500


class Ending(Protocol):
    """What the last lines of a transcript say. It is fed lines in order, from anywhere in the file."""

    @property
    def is_enough(self) -> bool:
        """Whether earlier lines would add nothing."""

    def feed(self, raw: bytes) -> None: ...


E = TypeVar("E", bound=Ending)


class FileStamp(NamedTuple):
    modified_ns: int
    size: int
    inode: int


class _Followed(NamedTuple):
    """How far a file's end has been read, and what it said."""

    stamp: FileStamp
    offset: int  # of the next line
    mark: int  # a hash of what stands before that, which tells a file that grew from one that was written anew
    ending: Any


_lock = threading.Lock()
_followed: dict[Path, _Followed] = {}
_found: dict[tuple[Path, str], Path] = {}


def stamp_of(path: str) -> FileStamp | None:
    try:
        stat = os.stat(path)
    except OSError:
        return None
    return FileStamp(stat.st_mtime_ns, stat.st_size, stat.st_ino)


def ending_of(path: Path, stamp: FileStamp, start: Callable[[], E]) -> E:
    """What a file's last lines say. A file that has grown is read on from where it was left.

    `start` makes an ending that has been fed nothing.
    """
    with _lock:
        followed = _followed.pop(path, None)
        if not followed or followed.stamp != stamp:
            try:
                with path.open("rb") as file:
                    followed = _read_on(file, stamp, followed, start)
            except OSError:
                return start()
        _remember(_followed, path, followed)
    ending: E = followed.ending
    return ending


def find_transcript(folder: Path, session: str, patterns: Iterable[str]) -> Path | None:
    """A session's file: the newest that the first fitting pattern matches. An id that is no plain name has none."""
    if not session.replace("-", "").replace("_", "").isalnum():
        return None
    if (path := _found.get((folder, session))) and os.path.exists(path):
        return path
    for pattern in patterns:
        with suppress(OSError):
            if path := max(filter(Path.is_file, folder.glob(pattern)), key=os.path.getmtime, default=None):
                with _lock:
                    _remember(_found, (folder, session), path)
                return path
    return None


def _read_on(file: BinaryIO, stamp: FileStamp, before: _Followed | None, start: Callable[[], Ending]) -> _Followed:
    """Feeds the new lines of a file that grew. Of any other, it tries ever more of the end until that is enough."""
    if before and 0 < stamp.size - before.stamp.size < _END_SIZES[-1] and _mark(file, before.offset) == before.mark:
        offset = _feed(ending := before.ending, file, before.offset)
    else:
        for size in _END_SIZES:
            offset = _feed(ending := start(), file, max(stamp.size - size, 0))
            if ending.is_enough or size >= stamp.size:
                break
    return _Followed(stamp, offset, _mark(file, offset), ending)


def _feed(ending: Ending, file: BinaryIO, offset: int) -> int:
    """Feeds the lines from `offset` on, and returns where the next one will start.

    Unreadable lines are passed over: the first may be cut, and the scanner counts the others.
    """
    file.seek(offset)
    for raw in file:
        with suppress(*UNREADABLE):
            ending.feed(raw)
        if raw.endswith(b"\n"):
            offset += len(raw)
    return offset


def _mark(file: BinaryIO, offset: int) -> int:
    file.seek(max(offset - _MARK_BYTES, 0))
    return hash(file.read(min(offset, _MARK_BYTES)))


def _remember(known: dict[Any, Any], key: object, value: object) -> None:
    known[key] = value
    if len(known) > _REMEMBERED_FILES:
        del known[next(iter(known))]
