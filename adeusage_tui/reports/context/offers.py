"""The skills and MCP servers that were on offer, what offering them cost, and whether they were used."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from adeusage_tui.core.items import tool_entry
from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.context.labels import Kind, Label
from adeusage_tui.reports.context.parts import sums_of
from adeusage_tui.reports.context.threads import Selected


class Offer(NamedTuple):
    kind: Kind  # "skill" or "mcp"
    name: str
    provider: str
    tasks: dict[str, int]  # what it cost in each
    cost: int  # of its lines in lists, its instructions and its definitions, without rebuilds
    used: bool  # in any of the calls' threads


def offers_of(view: LedgerView, selected: Sequence[Selected]) -> list[Offer]:
    """Most expensive first. Those whose names were withheld are left out, since their use cannot be told."""
    costs: dict[tuple[str, Label], dict[str, int]] = defaultdict(lambda: defaultdict(int))
    for one, sums in sums_of(view, selected).items():
        for share, cost in sums.cost.items():
            if share.offer and share.offer.name:
                costs[one.thread.provider, share.offer][one.thread.task] += cost
    uses = view.memo.for_each("offers used", selected if costs else (), _used)
    used = {(one.thread.provider, label) for one, labels in uses.items() for label in labels}
    offers = [
        Offer(label.kind, label.name, provider, dict(tasks), sum(tasks.values()), (provider, _alike(label)) in used)
        for (provider, label), tasks in costs.items()
    ]
    return sorted(offers, key=lambda offer: (-offer.cost, offer.name))


def _used(selected: Selected) -> set[Label]:
    shares = {one.share for step in selected.thread.steps for one in step.added}
    return {_alike(share.label) for share in shares if share.label.kind in ("skill", "mcp")}


def _alike(label: Label) -> Label:
    """What a list's spelling of a name shares with a call's. A plugin's skill may be called without its plugin."""
    kind, name = label
    if name.startswith("mcp__"):  # a server's prompt, run as a command
        kind, name = "mcp", tool_entry(name)[1]
    return Label(kind, name.rpartition(":")[2].replace("-", "_").casefold())
