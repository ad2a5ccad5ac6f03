"""Tasks' calls as steps, kept in memory. After a change only a thread's latest calls are walked again."""

from bisect import bisect_left
from collections import deque
from collections.abc import Collection, Iterable
from itertools import takewhile
from operator import attrgetter

from msgspec import Struct

from adeusage_tui.core import items
from adeusage_tui.core.clock import HOUR_MS, MINUTE_MS, QUARTER_MS
from adeusage_tui.ledger import calls as stored_calls
from adeusage_tui.ledger.threads import ThreadCall, tasks_answered_at, thread_calls
from adeusage_tui.query.filters import NO_FILTERS, Filters
from adeusage_tui.query.memo import Changes
from adeusage_tui.query.origins import provider_of
from adeusage_tui.query.tally import grouped
from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.context.editions import Edition, Editions, Fork
from adeusage_tui.reports.context.steps import Step, contexts
from adeusage_tui.reports.context.walk import Walk

_KEPT_STEPS = 60_000  # in memory, besides those in use
_IN_USE_MS = 5 * MINUTE_MS  # since they were last asked for
_LIVE_MS = HOUR_MS  # since its last call
_TASKS_PER_QUERY = 200
_MOST_FORKS = 50  # of forks, in a row


class Thread(Struct, eq=False):
    """A task's own calls, in the order of their answers. When they change, a new thread takes its place."""

    task: str
    provider: str
    steps: list[Step]
    edition: Edition
    settled: Walk  # the walk just before `unsettled_from`, from which it resumes when later calls change
    unsettled_from: int  # the start of the last call's quarter of an hour
    asked_at: int = 0
    selected: "tuple[object, Selected] | None" = None  # the last selection of its steps, after what chose them

    def index_at(self, moment: int) -> int:
        """The index of its first step that was answered at or after this moment."""
        return bisect_left(self.steps, moment, key=attrgetter("answered_at"))


class Selected(Struct, eq=False):
    """The steps of a thread that a request keeps. It stays the same object while they do, so it can be a cache key."""

    thread: Thread
    steps: list[Step]


def threads_of(view: LedgerView, tasks: Collection[str]) -> list[Thread]:
    return _kept(view).get(view, tasks)


def borrowed_threads(view: LedgerView, tasks: Collection[str]) -> list[Thread]:
    """Like `threads_of`, for a single use. A thread that had to be loaded is kept only if it had a call lately."""
    return _kept(view).borrow(view, tasks)


def editions_of(view: LedgerView) -> Editions:
    return _kept(view).editions


def _kept(view: LedgerView) -> "_Threads":
    def catch_up(kept: _Threads, changes: Changes) -> _Threads:
        kept.editions.expire(view, changes)
        return kept

    return view.memo.kept("threads", _Threads, catch_up)


def whole_threads(view: LedgerView, tasks: Collection[str]) -> list[Selected]:
    """Every call of these tasks."""
    return [_selected(thread, 0, len(thread.steps), None, NO_FILTERS) for thread in threads_of(view, tasks)]


def selected_threads(view: LedgerView, start: int, end: int, filters: Filters = NO_FILTERS) -> list[Selected]:
    """The calls from `start` up to `end` that pass the filters, by thread."""
    cells = grouped(view.cells(start, end, filters), attrgetter("origin.task"))
    selected = []
    for thread in threads_of(view, cells):
        first, stop = thread.index_at(start), thread.index_at(end)
        passing = None if filters == NO_FILTERS else {(cell.origin, cell.model) for cell in cells[thread.task]}
        selected.append(_selected(thread, first, stop, passing, filters))
    return selected


def _selected(thread: Thread, first: int, stop: int, passing: object, filters: Filters) -> Selected:
    """The steps from `first` up to `stop` that pass the filters, as the same object as last time if nothing changed.

    `passing` is the set of origins and models that the filters let through. It is compared too, since an origin's
    project can change while the filters do not.
    """
    choice = (first, stop, passing)
    if thread.selected is None or thread.selected[0] != choice:
        thread.selected = choice, Selected(thread, filters.keep(thread.steps[first:stop]))
    return thread.selected[1]


class _Threads:
    """The threads in memory, of which those that were not asked for lately are dropped."""

    def __init__(self) -> None:
        self._threads: dict[str, Thread] = {}  # the one last asked for comes last
        self.editions = Editions()

    def borrow(self, view: LedgerView, tasks: Collection[str]) -> list[Thread]:
        before, threads = set(self._threads), self.get(view, tasks)
        for task in self._threads.keys() - before:
            if self._threads[task].unsettled_from < view.now - _LIVE_MS:
                del self._threads[task]
        return threads

    def get(self, view: LedgerView, tasks: Collection[str], depth: int = 0) -> list[Thread]:
        """The threads of these tasks. `depth` counts the forks through which they were reached."""
        threads, editions = self._threads, self.editions
        for task in editions.stale.keys() & tasks:  # where only the last quarter changed, resume from there
            if (old := threads.pop(task, None)) and editions.stale[task] >= old.unsettled_from > 0:
                earlier = old.steps[: old.index_at(old.unsettled_from)]
                if earlier and (latest := _read(view, [task], old.unsettled_from).get(task)):
                    edition = Edition(old.edition.fork, old.edition.quarter_starts[:-1] + _quarter_starts(latest))
                    threads[task] = _walked(task, edition, old.settled.copy(), earlier, latest)
                    editions.keep(task, edition)
        missing = [task for task in tasks if task not in threads]
        for first in range(0, len(missing), _TASKS_PER_QUERY):
            batch = missing[first : first + _TASKS_PER_QUERY]
            calls = _read(view, batch, 0)
            parents = {row.id: row.forked_from for row in stored_calls.tasks_by_id(view.db, batch)}
            for task in batch:
                own, named = calls[task], parents.get(task, "")
                fork = Fork(named, *_fork_point(view, task, named, own))
                walk = Walk(is_fork=bool(fork.origin))
                if fork.origin and own and depth < _MOST_FORKS:
                    origin = self.get(view, [fork.origin], depth + 1)[0]
                    walk = _forked(origin, fork.at, (step for _, step in own)) or walk
                edition = Edition(fork, _quarter_starts(own))
                if (known := editions.current(task)) and known.fork == fork:
                    edition = known
                threads[task] = _walked(task, edition, walk, [], own)
                editions.keep(task, edition)
        for task in tasks:
            thread = threads[task] = threads.pop(task)
            thread.asked_at = view.now
        if not depth:
            self._trim(view.now)
        return [threads[task] for task in tasks]

    def _trim(self, now: int) -> None:
        others = list(takewhile(lambda thread: thread.asked_at < now - _IN_USE_MS, self._threads.values()))
        excess = sum(len(thread.steps) for thread in others) - _KEPT_STEPS
        for thread in others:
            if excess <= 0:
                break
            excess -= len(self._threads.pop(thread.task).steps)


def _read(view: LedgerView, tasks: list[str], since: int) -> dict[str, list[tuple[ThreadCall, Step]]]:
    """Each task's calls, with steps that are yet to be filled in."""
    ids = set(stored_calls.origins_of_tasks(view.db, tasks))
    origins, types, rates_of = view.origins(ids), stored_calls.call_types(view.db), view.prices.rates
    by_task: dict[str, list[tuple[ThreadCall, Step]]] = {task: [] for task in tasks}
    for call in thread_calls(view.db, ids, since):
        if not view.config.titles:
            call.item_names = ""  # they may have been stored before the config said so
        origin, call_type, at = origins[call.origin], types[call.call_type], call.at
        context = call.input + call.cache_read + call.cache_write
        largest = call.largest_prompt or (context if call.calls == 1 else 0)
        rates = rates_of(origin.provider, call_type.model, at, largest, call_type.speed, call_type.tier, call_type.geo)
        counts = call.input, call.cache_read, call.cache_write, call.cache_write_1h, call.output
        by_task[origin.task].append(
            (call, Step(origin, call_type.model, call_type, rates, call.requested_at or at, at, *counts, context))
        )
    return by_task


def _quarter_starts(calls: list[tuple[ThreadCall, Step]]) -> list[int]:
    return [quarter * QUARTER_MS for quarter in sorted({call.at // QUARTER_MS for call, _ in calls})]


def _walked(task: str, edition: Edition, walk: Walk, steps: list[Step], calls: list[tuple[ThreadCall, Step]]) -> Thread:
    """A thread of the finished `steps` and then of `calls`. `walk` must stand at the end of `steps`."""
    unsettled_from = edition.quarter_starts[-1] if calls else 0
    settled = None
    for call, step in calls:
        if settled is None and call.at >= unsettled_from:
            settled = walk.copy()
        walk.take(call, step)
        steps.append(step)
    return Thread(task, provider_of(task), steps, edition, settled or walk, unsettled_from)


def _fork_point(view: LedgerView, task: str, named: str, calls: list[tuple[ThreadCall, Step]]) -> tuple[str, int]:
    """The task that this one was forked from, or "", and the time of the last call that they share at the latest.

    `named` is the origin that the task itself names. Claude Desktop names none, but a fork's first call tells when the
    call before it was answered, which finds the origin.
    """
    if (first := next((call for call, step in calls if step.context), None)) is None:
        return "", 0
    for letter, at, _ in (items.FOLLOWS in first.items and items.unpacked(first.items, "")) or ():
        if letter == items.FOLLOWS and at < first.at and len(found := tasks_answered_at(view.db, at)) == 1:
            return ("", 0) if found[0] == task else (found[0], at)
    return "" if named == task else named, first.at - 1


def _forked(origin: Thread, at: int, own: Iterable[Step]) -> Walk | None:
    """The walk with which a fork begins.

    It goes on from its origin's last call up to `at` whose prompt is no larger than the fork's first.
    """
    size = next(step.context for step in own if step.context)
    for index in reversed(range(origin.index_at(at + 1))):
        if not (step := origin.steps[index]).aside and step.context <= size:
            return Walk.forking(step, deque(contexts(origin.steps[: index + 1]), maxlen=1)[0])
    return None
