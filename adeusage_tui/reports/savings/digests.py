"""What the savings need to know of each task. It is far smaller than the task's steps, and is kept in their place."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

from adeusage_tui.query.filters import Filters
from adeusage_tui.query.origins import Origin, parent_of
from adeusage_tui.query.request import Selection
from adeusage_tui.query.tally import grouped
from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.context.editions import Edition
from adeusage_tui.reports.context.offers import ThreadOffers, thread_offers
from adeusage_tui.reports.context.parts import Sums, sums_by_bucket
from adeusage_tui.reports.context.threads import Selected, Thread, borrowed_threads, editions_of
from adeusage_tui.reports.savings.replays import Replay

_CALLS_A_BATCH = 1_000
_LONGEST_PREPARED = 5_000  # calls of one task, which is walked in one go while keys wait
_MOST_PREPARED = 60_000  # calls


class Digest(NamedTuple):
    """What the savings need of one task's selected calls."""

    replay: Replay
    offers: ThreadOffers
    sums: dict[int, Sums]  # of each bucket, by a moment in it


class _Cut(NamedTuple):
    """Which of a task's calls a digest covers, and where its buckets part them.

    A digest is used again while its cut and the task's edition stay the same, as they do across most periods.
    """

    first_at: int
    last_at: int
    passing: frozenset[tuple[Origin, str]]  # the origins and models that pass the filters
    edges: tuple[int, ...]  # the starts of buckets between its calls
    is_sub_agent: bool
    calls: int


class _Kept(NamedTuple):
    edition: Edition
    cut: _Cut
    digest: Digest


def digests_of(view: LedgerView, selection: Selection, bucket_starts: Sequence[int] = ()) -> list[Digest]:
    """A digest for each task that has a selected call. Only those that are missing or outdated are made."""
    cuts = _cuts(view, selection, bucket_starts)
    for batch in _batches(_missing(view, cuts)):
        _make(view, batch, selection.filters)
    kept = _kept(view)
    return [kept[task].digest for task in cuts]


def prepare_digests(view: LedgerView, selection: Selection, bucket_starts: Sequence[int]) -> bool:
    """Digests a few tasks that never were, so as not to hold up other questions. True while some are left."""
    cuts = _cuts(view, selection, bucket_starts)
    if sum(cut.calls for cut in cuts.values()) > _MOST_PREPARED:
        return False
    kept = _kept(view)
    new = {task: cut for task, cut in cuts.items() if task not in kept and cut.calls <= _LONGEST_PREPARED}
    batches = list(_batches(new))
    for batch in batches[:2]:
        _make(view, batch, selection.filters)
    return len(batches) > 2


def _kept(view: LedgerView) -> dict[str, _Kept]:
    return view.memo.kept("digests", dict)


def _cuts(view: LedgerView, selection: Selection, starts: Sequence[int]) -> dict[str, _Cut]:
    cuts, tasks = {}, view.tasks()
    cells = view.cells(selection.start, selection.end, selection.filters)
    for task, own in grouped(cells, attrgetter("origin.task")).items():
        first_at, last_at = min([cell.first_at for cell in own]), max([cell.last_at for cell in own])
        cuts[task] = _Cut(
            first_at,
            last_at,
            frozenset([(cell.origin, cell.model) for cell in own]),
            tuple(starts[bisect_right(starts, first_at) : bisect_right(starts, last_at)]),
            task in tasks and bool(parent_of(tasks[task])),
            sum([cell.tally.calls for cell in own]),
        )
    return cuts


def _missing(view: LedgerView, cuts: dict[str, _Cut]) -> dict[str, _Cut]:
    kept, editions = _kept(view), editions_of(view)
    return {
        task: cut
        for task, cut in cuts.items()
        if not ((known := kept.get(task)) and known.edition is editions.current(task) and known.cut == cut)
    }


def _batches(cuts: dict[str, _Cut]) -> Iterator[dict[str, _Cut]]:
    batch, calls = {}, 0
    for task, cut in cuts.items():
        batch[task] = cut
        if (calls := calls + cut.calls) >= _CALLS_A_BATCH:
            yield batch
            batch, calls = {}, 0
    if batch:
        yield batch


def _make(view: LedgerView, cuts: dict[str, _Cut], filters: Filters) -> None:
    kept = _kept(view)
    for thread in borrowed_threads(view, cuts):
        cut = cuts[thread.task]
        kept[thread.task] = _Kept(thread.edition, cut, _digest(view, thread, cut, filters))


def _digest(view: LedgerView, thread: Thread, cut: _Cut, filters: Filters) -> Digest:
    first, stop = thread.index_at(cut.first_at), thread.index_at(cut.last_at + 1)
    selected, moments = Selected(thread, filters.keep(thread.steps[first:stop])), (cut.first_at, *cut.edges)
    sums = {moments[index]: own for index, own in sums_by_bucket(selected, cut.edges).items()}
    return Digest(Replay(view.prices, selected, cut.is_sub_agent), thread_offers(thread, sums.values()), sums)
