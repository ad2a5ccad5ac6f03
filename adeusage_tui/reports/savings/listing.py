"""What the savings page shows of a period: the savings, where the money went, and the tasks behind either."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from adeusage_tui.query.periods import Resolution
from adeusage_tui.query.request import Request, Selection
from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.context.labels import Label
from adeusage_tui.reports.context.parts import parts_by_bucket, parts_of, sums_of
from adeusage_tui.reports.context.threads import Selected, selected_threads
from adeusage_tui.reports.savings.changes import Amount
from adeusage_tui.reports.savings.groups import PartGroup, group_of, part_groups
from adeusage_tui.reports.savings.replays import replays_of
from adeusage_tui.reports.savings.savings import Savings, savings_in
from adeusage_tui.reports.tasks.nodes import TaskNode
from adeusage_tui.reports.tasks.tree import task_node

_LONGEST_BY_DAY = 92
_LONGEST_BY_WEEK = 550
_MOST_PREPARED_CALLS = 60_000  # which stay in memory
_CALLS_A_STEP = 2_000


class Topic(NamedTuple):
    """What the tasks are listed for: a saving, a group of parts, or one part."""

    saving: str = ""
    group: str = ""
    label: Label | None = None


class TaskBehind(NamedTuple):
    node: TaskNode
    amount: Amount  # saved or spent
    cost: int  # of its own calls in the period


class BucketCosts(NamedTuple):
    start: int
    end: int
    calls: int  # those with a price
    costs: dict[str, int]  # by group


class SavingsListing(NamedTuple):
    found: Savings
    groups: list[PartGroup]
    resolution: Resolution
    buckets: list[BucketCosts]
    topic: Topic | None
    tasks: list[TaskBehind]  # of the topic


def savings_listing(view: LedgerView, request: Request, topic: Topic | None = None) -> SavingsListing:
    _steps_to_prepare(view, []).clear()  # a further step would only push these threads out of the caches
    selection = request.resolve(view)
    selected = selected_threads(view, selection.start, selection.end, selection.filters)
    found, days = savings_in(view, selection, selected), selection.period.days
    resolution: Resolution = (
        "hour" if days == 1 else "day" if days <= _LONGEST_BY_DAY else "week" if days <= _LONGEST_BY_WEEK else "month"
    )
    groups, buckets = part_groups(parts_of(view, selected).parts), _buckets(view, selection, selected, resolution)
    tasks = _tasks_behind(view, found, selected, topic) if topic else []
    return SavingsListing(found, groups, resolution, buckets, topic, tasks)


def prepare_listing(view: LedgerView, request: Request) -> bool:
    """Walks a little more of the period, so as not to hold up other questions. True while some is left."""
    _, start, end, filters = request.resolve(view)
    calls = sum(cell.tally.calls for cell in view.cells(start, end, filters))
    count = calls // _CALLS_A_STEP + 1 if calls <= _MOST_PREPARED_CALLS else 0
    ends = _steps_to_prepare(view, [end - (end - start) * step // count for step in range(count)])
    if ends:
        selected = selected_threads(view, start, ends.pop(), filters)
        sums_of(view, selected)
        replays_of(view, selected)
    return bool(ends)


def _steps_to_prepare(view: LedgerView, at_first: list[int]) -> list[int]:
    return view.memo.kept("savings to prepare", lambda: at_first)


def _buckets(
    view: LedgerView, selection: Selection, selected: Sequence[Selected], resolution: Resolution
) -> list[BucketCosts]:
    starts = [bucket.start for bucket in selection.period.buckets(resolution)]
    calls = [0] * len(starts)
    for cell in view.cells(selection.start, selection.end, selection.filters):
        calls[bisect_right(starts, cell.start) - 1] += max(cell.tally.calls - cell.tally.unpriced, 0)
    costs, across = [Counter[str]() for _ in starts], []
    for one, sums in sums_of(view, selected).items():  # most threads lie in one bucket, and need no second pass
        indexes = {bisect_right(starts, step.answered_at) - 1 for step in one.steps[:1] + one.steps[-1:]}
        if len(indexes) == 1:
            own = costs[indexes.pop()]
            for share, cost in sums.cost.items():
                own[group_of(share.label)] += cost
        else:
            across.append(one)
    for own, parts in zip(costs, parts_by_bucket(view, across, starts), strict=True):
        for part in parts.parts:
            own[group_of(part.label)] += part.cost
    return list(map(BucketCosts, starts, [*starts[1:], selection.period.end], calls, costs))


def _tasks_behind(view: LedgerView, found: Savings, selected: Sequence[Selected], topic: Topic) -> list[TaskBehind]:
    costs: Counter[str] = Counter()
    spent: Counter[str] = Counter()
    for one, sums in sums_of(view, selected).items():
        for share, cost in sums.cost.items():
            costs[one.thread.task] += cost
            if group_of(share.label) == topic.group and topic.label in (None, share.label):
                spent[one.thread.task] += cost
    saved = (saving.tasks for saving in found.savings if saving.id == topic.saving)
    amounts = next(saved, {task: Amount(cost, cost) for task, cost in spent.items() if cost})
    nodes = ((task_node(view, task), amount) for task, amount in amounts.items())
    return [TaskBehind(node, amount, costs[node.id]) for node, amount in nodes if node]
