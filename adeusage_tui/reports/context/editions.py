"""Which of the tasks that were walked have changed since, and from when."""

from bisect import bisect_left
from typing import NamedTuple

from msgspec import Struct

from adeusage_tui.core.clock import END_OF_TIME
from adeusage_tui.ledger import calls as stored_calls
from adeusage_tui.ledger.threads import tasks_in_quarters
from adeusage_tui.query.memo import Changes
from adeusage_tui.query.view import LedgerView


class Fork(NamedTuple):
    named: str  # the origin that its task names
    origin: str  # the task whose conversation it goes on with, or ""
    at: int  # it holds the origin's calls up to this moment at most


class Edition(Struct, eq=False):
    """Stands for a task's calls as they were walked. It outlives the steps, so what follows from them can be kept."""

    fork: Fork
    quarter_starts: list[int]  # of the quarters of an hour with a call, in order


class Editions:
    def __init__(self) -> None:
        self._latest: dict[str, Edition] = {}
        self.stale: dict[str, int] = {}  # from when

    def current(self, task: str) -> Edition | None:
        """None if the task was never walked, or has changed since."""
        return None if task in self.stale else self._latest.get(task)

    def keep(self, task: str, edition: Edition) -> None:
        self._latest[task] = edition
        self.stale.pop(task, None)

    def expire(self, view: LedgerView, changes: Changes) -> None:
        if changes.since_revision == view.revision:
            return
        starts, latest = changes.quarter_starts, self._latest
        changed, touched = tasks_in_quarters(view.db, starts), set(starts)
        for task, edition in latest.items():  # a call may also have left a task
            if starts and (own := edition.quarter_starts) and own[-1] >= starts[0]:
                first = next((start for start in own[bisect_left(own, starts[0]) :] if start in touched), END_OF_TIME)
                changed[task] = min(changed.get(task, END_OF_TIME), first)
        for row in stored_calls.select_tasks(view.db, "revision > ?", (changes.since_revision,)):
            if row.id in latest and latest[row.id].fork.named != row.forked_from:
                changed[row.id] = 0
        forks = {task: edition.fork for task, edition in latest.items() if edition.fork.origin}
        while moved := [task for task, fork in forks.items() if changed.get(fork.origin, END_OF_TIME) <= fork.at]:
            for task in moved:
                changed[task] = 0
                del forks[task]
        for task in changed.keys() & latest.keys():
            if changed[task] < self.stale.get(task, END_OF_TIME):
                self.stale[task] = changed[task]
