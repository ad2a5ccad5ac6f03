"""The skills and MCP servers that were on offer, what offering them cost, and whether they were used."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from adeusage_tui.core.items import tool_entry
from adeusage_tui.reports.context.labels import Kind, Label
from adeusage_tui.reports.context.parts import Sums
from adeusage_tui.reports.context.threads import Thread


class Offer(NamedTuple):
    kind: Kind  # "skill" or "mcp"
    name: str
    provider: str
    tasks: dict[str, int]  # what it cost in each
    cost: int  # of its lines in lists, its instructions and its definitions, without rebuilds
    used: bool  # in any of the calls' threads


class ThreadOffers(NamedTuple):
    task: str
    provider: str
    costs: dict[Label, int]  # of what was on offer
    used: frozenset[Label]


def thread_offers(thread: Thread, all_sums: Iterable[Sums]) -> ThreadOffers:
    """`all_sums` are of the calls that count. What the others used counts as used too."""
    costs: dict[Label, int] = {}
    for sums in all_sums:
        for share, cost in sums.cost.items():
            if share.offer and share.offer.name:
                costs[share.offer] = costs.get(share.offer, 0) + cost
    shares = {one.share for step in thread.steps for one in step.added}
    used = frozenset(_alike(share.label) for share in shares if share.label.kind in ("skill", "mcp"))
    return ThreadOffers(thread.task, thread.provider, costs, used)


def offers_of(threads: Sequence[ThreadOffers]) -> list[Offer]:
    """Most expensive first. Those whose names were withheld are left out, since their use cannot be told."""
    costs: dict[tuple[str, Label], dict[str, int]] = defaultdict(dict)
    for thread in threads:
        for label, cost in thread.costs.items():
            costs[thread.provider, label][thread.task] = cost
    used = {(thread.provider, label) for thread in threads for label in thread.used}
    offers = [
        Offer(label.kind, label.name, provider, tasks, sum(tasks.values()), (provider, _alike(label)) in used)
        for (provider, label), tasks in costs.items()
    ]
    return sorted(offers, key=lambda offer: (-offer.cost, offer.name))


def _alike(label: Label) -> Label:
    """What a list's spelling of a name shares with a call's. A plugin's skill may be called without its plugin."""
    kind, name = label
    if name.startswith("mcp__"):  # a server's prompt, run as a command
        kind, name = "mcp", tool_entry(name)[1]
    return Label(kind, name.rpartition(":")[2].replace("-", "_").casefold())
