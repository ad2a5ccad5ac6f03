"""Finds the transcripts beneath a folder, and orders them newest first so that today shows while the past loads."""

import os
import re
import stat
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

from msgspec import Struct

from adeusage_tui.core.clock import HOUR_MS
from adeusage_tui.core.log import cause_of
from adeusage_tui.core.rows import Root
from adeusage_tui.sources.kit.formats import LineFormat, ReadFormat
from adeusage_tui.sources.kit.source import Source


class Transcript(Struct, gc=False, array_like=True):
    """A file that a reader takes, as a sweep found it."""

    path: str
    root: Root
    stamp: str  # changes when the file, a companion of it or its reader does
    size: int
    modified_at: int
    is_call_log: bool = False  # one may bear a CLI's name
    has_companions: bool = False

    def differs_from(self, saved_stamp: str) -> bool:
        """Whether it needs reading. That a newer reader was the last to read it is no reason."""
        if saved_stamp == self.stamp:
            return False
        saved_version, _, saved_file = saved_stamp.partition(":")
        version, _, file = self.stamp.partition(":")
        return saved_file != file or int(saved_version) < int(version)


class ReadFailure(Struct, frozen=True, array_like=True):
    """A file that could not be read this time."""

    root: Root
    message: str


class RootStatus(NamedTuple):
    """How one watched folder fared in the last scan."""

    provider: str
    path: str
    status: Literal["ok", "missing", "failed"]
    message: str | None
    files: int
    root: Root


def look_at(path: str, root: Root, source: Source, format: ReadFormat) -> Transcript | None:
    """A file's size, time and stamp. None for what is no regular file, since reading a FIFO would hang."""
    info = os.stat(path)
    if not stat.S_ISREG(info.st_mode):
        return None
    stamp, modified_ns = f"{source.version}:{info.st_size}:{info.st_mtime_ns}", info.st_mtime_ns
    companions = [] if isinstance(format, LineFormat) or not format.companions else [*format.companions(Path(path))]
    for companion in companions:
        with suppress(OSError):
            extra = companion.stat()
            stamp += f":{extra.st_size}:{extra.st_mtime_ns}"
            modified_ns = max(modified_ns, extra.st_mtime_ns)
    return Transcript(path, root, stamp, info.st_size, modified_ns // 1_000_000, source.is_call_log, bool(companions))


def walk(
    top: str, root: Root, source: Source, depth: int, entered: set[str], failures: list[str]
) -> Iterator[Transcript]:
    """The transcripts beneath `top`. What could not be read is added to `failures`.

    Links are followed, and `entered` keeps them from looping.
    """
    format_of = source.format_of
    if os.path.isfile(top):
        if (format := format_of(top)) and (transcript := look_at(top, root, source, format)):
            yield transcript
        return
    pending = [(top, os.path.realpath(top), depth)]
    while pending:
        folder, real_folder, depth = pending.pop()
        if real_folder in entered:
            continue
        entered.add(real_folder)
        try:
            with os.scandir(folder) as listing:
                entries = list(listing)
        except FileNotFoundError:
            continue
        except OSError as error:
            failures.append(f"{folder}: {cause_of(error)}")
            continue
        for entry in entries:
            try:
                if not entry.is_dir():
                    format = format_of(entry.path)
                    if format and (transcript := look_at(entry.path, root, source, format)):
                        yield transcript
                elif depth <= 0 or entry.name in source.passed_over:
                    continue
                elif entry.is_symlink():
                    target = os.path.realpath(entry.path)
                    if not Path(real_folder).is_relative_to(target):
                        pending.insert(0, (entry.path, target, depth - 1))  # last, so a folder goes by its own name
                else:
                    pending.append((entry.path, real_folder + os.sep + entry.name, depth - 1))
            except OSError as error:
                if os.path.exists(entry.path) or isinstance(error, PermissionError):  # else a dead or looping link
                    failures.append(f"{entry.path}: {cause_of(error)}")


_FEWEST_FILES = 100
_PEEK_BYTES = 1024
_TIME = re.compile(rb'stamp": ?"(20\d\d-\d\d-\d\dT\d\d:\d\d)')


def newest_first(transcripts: list[Transcript]) -> list[Transcript]:
    """Orders transcripts by their files' times.

    In a copied history those are all alike, and the times inside decide.
    """
    ordered = sorted(transcripts, key=lambda transcript: (transcript.modified_at, transcript.path), reverse=True)
    if len(ordered) >= _FEWEST_FILES:
        newer, older = ordered[len(ordered) // 4], ordered[len(ordered) * 3 // 4]
        if newer.modified_at - older.modified_at < HOUR_MS:
            ordered.sort(key=_latest_time, reverse=True)
    return ordered


def _latest_time(transcript: Transcript) -> bytes:
    """The latest timestamp near a file's end, or else near its start, as it is written there."""
    with suppress(OSError), open(transcript.path, "rb", buffering=0) as file:
        for start in (max(transcript.size - _PEEK_BYTES, 0), 0):
            file.seek(start)
            if found := _TIME.findall(file.read(_PEEK_BYTES)):
                return bytes(max(found))
    return b""
