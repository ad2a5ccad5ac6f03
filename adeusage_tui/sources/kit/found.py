"""Where a reader puts what it finds."""

from collections.abc import Iterable

from adeusage_tui.core.fields import EARLIEST_MS
from adeusage_tui.core.readings import Fact, Reading
from adeusage_tui.core.rows import Call, Root, Sum, Task, Tombstone
from adeusage_tui.sources.kit.errors import BadRecordError
from adeusage_tui.sources.kit.times import latest_possible_ms


class Found:
    """Collects what a reader finds in one file between two commits."""

    def __init__(self, root: Root, version: int, keeps_titles: bool = True, home: str = "~") -> None:
        self.root = root
        self.provider = root.provider  # a reader that relatives share makes its keys with this
        self.version = version
        self.keeps_titles = keeps_titles  # if not, a reader keeps them out of its state too
        self.home = home  # for a CLI that writes `~` in its place
        self.calls: list[Call] = []
        self.sums: list[Sum] = []
        self.tasks: list[Task] = []
        self.readings: list[Reading] = []
        self.facts: list[Fact] = []
        self.remotes: list[tuple[str, str]] = []  # a folder and its git URL, which is stored without credentials
        self.rejected: list[Tombstone] = []
        self.skipped: list[tuple[int, str]] = []  # a line or row number, and the reason
        self._latest_ms = latest_possible_ms()

    def add_call(self, call: Call) -> None:
        """Adds a sighting. Its key may come again, and it may be changed until the next commit: the ledger merges.

        Counts marked `provisional` give way whole to a sighting that is not.
        """
        if not EARLIEST_MS <= call.at <= self._latest_ms:
            raise BadRecordError("impossible time")
        if call.input < 0 or call.cache_write_1h > call.cache_write or call.reasoning > call.output:
            raise BadRecordError("token counts contradict each other")
        if not self.keeps_titles:
            call.item_names = ""
        call.root = self.root
        call.version = call.placed_version = self.version
        self.calls.append(call)

    def add_sum(self, total: Call, times: Iterable[int] = ()) -> None:
        """Adds a sum that its CLI revises in place, as it stands now. `times` are those of its calls, where known."""
        self.add_call(total)
        self.sums.append(Sum(self.calls.pop(), [at for at in times if EARLIEST_MS <= at <= self._latest_ms]))

    def reject(self, key: int) -> None:
        """Withdraws a call. Only a reader of a higher version can bring it back."""
        self.rejected.append(Tombstone(key, "rejected", self.version))

    def add_task(self, task: Task) -> None:
        if not EARLIEST_MS <= task.started_at <= self._latest_ms:
            task.started_at = 0
        if not self.keeps_titles:
            task.title, task.title_order = "", 0
        task.root, task.version = self.root, self.version
        self.tasks.append(task)

    def take(self) -> "Found":
        """Moves the findings out. The lists stay the same objects, since a reader may hold on to them."""
        taken = Found(self.root, self.version)
        for name in ("calls", "sums", "tasks", "readings", "facts", "remotes", "rejected", "skipped"):
            getattr(taken, name).extend(getattr(self, name))
            getattr(self, name).clear()
        return taken
