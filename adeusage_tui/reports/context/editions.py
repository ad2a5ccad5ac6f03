"""Tracks which tasks' calls have changed since their threads were built, and from what time on."""

from bisect import bisect_left
from typing import NamedTuple

from msgspec import Struct

from adeusage_tui.core.clock import END_OF_TIME
from adeusage_tui.ledger import calls as stored_calls
from adeusage_tui.ledger.threads import tasks_in_quarters
from adeusage_tui.query.memo import Changes
from adeusage_tui.query.view import LedgerView


class Fork(NamedTuple):
    """Where a task branched off from another."""

    named: str  # the origin that its task names
    origin: str  # the task whose conversation it goes on with, or ""
    at: int  # it holds the origin's calls up to this moment at most


class Edition(Struct, eq=False):
    """One version of a task's calls. A new edition takes its place whenever they change.

    A result that was worked out from the calls holds as long as their edition is the current one. An edition is small,
    so it stays in memory after the thread's steps have been dropped.
    """

    fork: Fork
    quarter_starts: list[int]  # of the quarters of an hour with a call, in order


class Editions:
    """The latest edition of every task whose thread has been built."""

    def __init__(self) -> None:
        self._latest: dict[str, Edition] = {}
        self.stale: dict[str, int] = {}  # for each task that has changed, the time of the earliest change

    def current(self, task: str) -> Edition | None:
        """A task's edition. None if its thread was never built, or its calls have changed since."""
        return None if task in self.stale else self._latest.get(task)

    def keep(self, task: str, edition: Edition) -> None:
        self._latest[task] = edition
        self.stale.pop(task, None)

    def expire(self, view: LedgerView, changes: Changes) -> None:
        """Marks the tasks as stale whose calls have changed, and the forks that began with those calls."""
        if changes.since_revision == view.revision:
            return
        starts, latest = changes.quarter_starts, self._latest
        changed, touched = tasks_in_quarters(view.db, starts), set(starts)
        for task, edition in latest.items():  # a call may also have left a task
            if starts and (own := edition.quarter_starts) and own[-1] >= starts[0]:
                first = next((start for start in own[bisect_left(own, starts[0]) :] if start in touched), END_OF_TIME)
                changed[task] = min(changed.get(task, END_OF_TIME), first)
        for row in stored_calls.changed_tasks(view.db, changes.since_revision):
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
