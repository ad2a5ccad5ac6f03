"""The skills and MCP servers that were on offer, what offering them cost, and whether they were used."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from adeusage_tui.core.items import tool_label
from adeusage_tui.documents.context import PartKind
from adeusage_tui.reports.context.labels import Label
from adeusage_tui.reports.context.parts import Sums
from adeusage_tui.reports.context.threads import Thread


class Offer(NamedTuple):
    """A skill or an MCP server that the model was told of."""

    kind: PartKind  # "skill" or "mcp"
    name: str
    provider: str
    tasks: dict[str, int]  # what it cost in each
    cost: int  # of its lines in lists, its instructions and its definitions, without rebuilds
    used: bool  # in any of the calls' threads


class ThreadOffers(NamedTuple):
    """What one thread had on offer, and what it used."""

    task: str
    provider: str
    costs: dict[Label, int]  # of what was on offer
    used: frozenset[Label]


def thread_offers(thread: Thread, all_sums: Iterable[Sums]) -> ThreadOffers:
    """What a thread's offers cost in the calls of `all_sums`. An offer is used if any call of the thread used it."""
    costs: dict[Label, int] = {}
    for sums in all_sums:
        for attribution, cost in sums.cost.items():
            if attribution.offer and attribution.offer.name:
                costs[attribution.offer] = costs.get(attribution.offer, 0) + cost
    attributions = {one.attribution for step in thread.steps for one in step.added}
    used = frozenset(
        _alike(attribution.label) for attribution in attributions if attribution.label.kind in ("skill", "mcp")
    )
    return ThreadOffers(thread.task, thread.provider, costs, used)


def offers_of(threads: Sequence[ThreadOffers]) -> list[Offer]:
    """The offers of these threads, most expensive first.

    Those whose names were withheld are left out, since their use cannot be told.
    """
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
    """A label in the form in which an offer and its use can be compared.

    Lists and calls spell a name differently, and a plugin's skill may be called without its plugin.
    """
    kind, name = label
    if name.startswith("mcp__"):  # a server's prompt, run as a command
        kind, name = "mcp", tool_label(name)[1]
    return Label(kind, name.rpartition(":")[2].replace("-", "_").casefold())
