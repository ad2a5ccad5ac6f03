"""What the savings page shows of a period: the savings, where the money went, and the tasks behind either."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from adeusage_tui.query.periods import Resolution
from adeusage_tui.query.request import PeriodChoice, Request, Selection
from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.context.groups import PartGroup, group_of, part_groups
from adeusage_tui.reports.context.labels import Label
from adeusage_tui.reports.context.parts import parts_in
from adeusage_tui.reports.savings.changes import Amount
from adeusage_tui.reports.savings.digests import Digest, digests_of, prepare_digests
from adeusage_tui.reports.savings.savings import Savings, savings_in
from adeusage_tui.reports.tasks.nodes import TaskNode
from adeusage_tui.reports.tasks.tree import task_node

_LONGEST_BY_DAY = 92
_LONGEST_BY_WEEK = 550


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
    selection = request.resolve(view)
    resolution, starts = _buckets_of(selection)
    digests = digests_of(view, selection, starts)
    found = savings_in(view, selection, digests)
    groups = part_groups(parts_in(sums for digest in digests for sums in digest.sums.values()).parts)
    tasks = _tasks_behind(view, found, digests, topic) if topic else []
    return SavingsListing(found, groups, resolution, _bucket_costs(view, selection, digests, starts), topic, tasks)


def prepare_listing(view: LedgerView, request: Request) -> bool:
    """Digests a few more tasks of the period, and then of the last 30 days. Returns whether some are left."""
    selections = (one.resolve(view) for one in (request, Request(PeriodChoice("30d"))))
    return any(prepare_digests(view, selection, _buckets_of(selection)[1]) for selection in selections)


def _buckets_of(selection: Selection) -> tuple[Resolution, list[int]]:
    """The resolution that suits the period, and the starts of its buckets."""
    days = selection.period.days
    resolution: Resolution = (
        "hour" if days == 1 else "day" if days <= _LONGEST_BY_DAY else "week" if days <= _LONGEST_BY_WEEK else "month"
    )
    return resolution, [bucket.start for bucket in selection.period.buckets(resolution)]


def _bucket_costs(
    view: LedgerView, selection: Selection, digests: Sequence[Digest], starts: list[int]
) -> list[BucketCosts]:
    calls, costs = [0] * len(starts), [Counter[str]() for _ in starts]
    for cell in view.cells(selection.start, selection.end, selection.filters):
        calls[bisect_right(starts, cell.start) - 1] += max(cell.tally.calls - cell.tally.unpriced, 0)
    for digest in digests:
        for at, sums in digest.sums.items():
            own = costs[bisect_right(starts, at) - 1]
            for attribution, cost in sums.cost.items():
                own[group_of(attribution.label)] += cost
    return list(map(BucketCosts, starts, [*starts[1:], selection.period.end], calls, costs))


def _tasks_behind(view: LedgerView, found: Savings, digests: Sequence[Digest], topic: Topic) -> list[TaskBehind]:
    costs = {digest.replay.task: digest.replay.cost for digest in digests}
    spent: Counter[str] = Counter()
    for digest in digests:
        for attribution, cost in (pair for sums in digest.sums.values() for pair in sums.cost.items()):
            if group_of(attribution.label) == topic.group and topic.label in (None, attribution.label):
                spent[digest.replay.task] += cost
    saved = (saving.tasks for saving in found.savings if saving.id == topic.saving)
    amounts = next(saved, {task: Amount(cost, cost) for task, cost in spent.items() if cost})
    nodes = ((task_node(view, task), amount) for task, amount in amounts.items())
    return [TaskBehind(node, amount, costs[node.id]) for node, amount in nodes if node]
