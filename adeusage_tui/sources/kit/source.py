"""What a reader must offer, and where it puts what it finds."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated, Protocol

from msgspec import Meta, Struct

from adeusage_tui.core.clock import DAY_MS, now_ms
from adeusage_tui.core.places import Places
from adeusage_tui.core.readings import Fact, Reading
from adeusage_tui.core.rows import Call, Root, Task

MAX_COUNT = 10**11
EARLIEST_MS = 1_577_836_800_000  # 2020, before any coding agent
_RELEASED_MS = 1_798_156_800_000  # so that a clock set back rejects nothing real

Count = Annotated[int, Meta(ge=0, le=MAX_COUNT)]


def latest_possible_ms() -> int:
    return max(now_ms(), _RELEASED_MS) + 366 * DAY_MS


class BadRecordError(ValueError):
    """A line or row that cannot be read. The message is stored and shown, so it never quotes the input."""


class Found:
    """Collects what a reader finds in one file between two commits."""

    def __init__(self, root: Root, version: int, keeps_titles: bool = True) -> None:
        self.root = root
        self.version = version
        self.keeps_titles = keeps_titles  # if not, a reader keeps them out of its state too
        self.calls: list[Call] = []
        self.tasks: list[Task] = []
        self.readings: list[Reading] = []
        self.facts: list[Fact] = []
        self.rejected: list[int] = []  # keys that an earlier version of the reader wrongly took for calls
        self.skipped: list[tuple[int, str]] = []  # a line or row number, and the reason
        self._latest_ms = latest_possible_ms()

    def add_call(self, call: Call) -> None:
        """The same key may come again, or the call be changed until the next commit: the ledger merges."""
        if not EARLIEST_MS <= call.at <= self._latest_ms:
            raise BadRecordError("impossible time")
        if call.input < 0 or call.cache_write_1h > call.cache_write or call.reasoning > call.output:
            raise BadRecordError("token counts contradict each other")
        call.root = self.root
        call.version = call.placed_version = self.version
        self.calls.append(call)

    def add_task(self, task: Task) -> None:
        if not EARLIEST_MS <= task.started_at <= self._latest_ms:
            task.started_at = 0
        if not self.keeps_titles:
            task.title, task.title_order = "", 0
        task.root = self.root
        self.tasks.append(task)

    def take(self) -> "Found":
        """Moves the findings out. The lists stay the same objects, since a reader may hold on to them."""
        taken = Found(self.root, self.version)
        for name in ("calls", "tasks", "readings", "facts", "rejected", "skipped"):
            getattr(taken, name).extend(getattr(self, name))
            getattr(self, name).clear()
        return taken


class LineReader(Protocol):
    def feed(self, line: bytes) -> None:
        """Take one whole line. The scanner counts a `BadRecordError` or a msgspec error as a skipped line."""

    def checkpoint(self) -> bytes:
        """Hand over all that is known so far, and return the state from which to go on. Feeding may continue."""


class LineFormat(Struct, frozen=True):
    """JSON Lines that grow at the end, read from the last offset. `.zst` files are unpacked on the way."""

    open: Callable[[Path, bytes | None, Found], LineReader]  # the path, the saved state, where results go
    expects_calls: bool = True  # new files that hold none then point to a changed format


class WholeFormat(Struct, frozen=True):
    """A file or store that changes in place, read again whenever it or a companion changes."""

    read: Callable[[Path, bytes | None, Found], bytes | None]  # gets the state that it last returned
    companions: Callable[[Path], Iterable[Path]] | None = None


class Source(Struct, frozen=True):
    provider: str
    label: str
    version: int  # raising it reads all files again, and lets the new counts win
    default_folder: str  # the CLI's folder, relative to home
    moved_folder: Callable[[Places], Path | None]  # where the CLI's own variables put it instead
    # The folders, or single files, to watch, given the CLI's. Only the first is reported when it is missing.
    transcript_folders: Callable[[Path, Places], list[Path]]
    format_of: Callable[[str], LineFormat | WholeFormat | None]  # by a file's path; asked on every sweep
    max_depth: int = 12  # of the folders entered beneath a transcript folder
    resume_command: tuple[str, ...] = ()  # takes a session id as its last argument
    folder_variable: str = ""  # the variable that points the CLI at another folder


def named_by(variable: str, suffix: str = "") -> Callable[[Places], Path | None]:
    """A `moved_folder` for a CLI that has one variable for it."""
    return lambda places: places.expand(value) / suffix if (value := places.env.get(variable)) else None
