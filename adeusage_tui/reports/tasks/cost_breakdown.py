"""Where the money of a task's calls went."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from operator import attrgetter
from typing import Generic, NamedTuple, TypeVar

from adeusage_tui.query.tally import Tally, add_up, grouped, total_of
from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.tasks.call_rows import FLAGS, CallRow

K = TypeVar("K", bound=Hashable)

KINDS = ("input", "cache read", "cache write", "output")
SEARCHES = "web searches"
CHARGED = "billed by the vendor"
_CHUNK = 1000  # calls


class Share(NamedTuple, Generic[K]):
    """The sum of the calls that have one key, such as a model or a role."""

    key: K
    tally: Tally


class Rebuilds(NamedTuple):
    calls: int = 0
    tokens: int = 0
    cost: int = 0  # beyond a cache hit
    unpriced: int = 0  # calls


class CostBreakdown(NamedTuple):
    """A cost, split in several ways. Each list adds up to the total's cost."""

    total: Tally
    by_model: list[Share[str]]
    by_role: list[Share[str]]
    by_prompt: list[Share[int]]
    by_kind: list[Share[str]]  # of token. A tally here holds its tokens as `input`, and no calls.
    rebuilds: Rebuilds
    flagged: dict[str, list[CallRow]]  # by the names in `FLAGS`


def shares_of(pairs: Iterable[tuple[K, Tally]]) -> list[Share[K]]:
    """The tallies added up by key, most expensive first."""
    groups = defaultdict(list)
    for key, tally in pairs:
        groups[key].append(tally)
    shares = [Share(key, add_up(tallies)) for key, tallies in groups.items()]
    return sorted(shares, key=attrgetter("tally.cost"), reverse=True)


def cost_breakdown(view: LedgerView, rows: list[CallRow], roles: Mapping[str, str]) -> CostBreakdown:
    """The calls' cost, split in several ways. `roles` are by task."""
    # A live task grows at its end, so the sums of its earlier chunks are used again.
    chunks = (rows[start : start + _CHUNK] for start in range(0, len(rows), _CHUNK))
    by_ends = {(chunk[0], chunk[-1], len(chunk)): chunk for chunk in chunks}
    parts = view.memo.for_each("cost breakdowns", by_ends, lambda ends: _breakdown_by_task(by_ends[ends]))
    by_model = shares_of(share for part in parts.values() for share in part.by_model)
    return CostBreakdown(
        total_of(by_model),
        by_model,
        shares_of((roles[task], tally) for part in parts.values() for task, tally in part.by_role),
        shares_of(share for part in parts.values() for share in part.by_prompt),
        shares_of(share for part in parts.values() for share in part.by_kind),
        Rebuilds(*map(sum, zip(*(part.rebuilds for part in parts.values()), strict=True))),
        {flag: [row for part in parts.values() for row in part.flagged[flag]] for flag in FLAGS},
    )


def _breakdown_by_task(rows: list[CallRow]) -> CostBreakdown:
    """A breakdown whose `by_role` is by task, since a task's role may be learned later."""
    groups = list(grouped(rows, attrgetter("task", "model", "prompt", "rates", "charged")).values())
    sums = [(group[0], total_of(group)) for group in groups]
    kinds = (
        share
        for (row, tally), group in zip(sums, groups, strict=True)
        for share in _by_kind(row, tally, sum(member.searches for member in group))
    )
    flagged = {flag: list(filter(applies, rows)) for flag, applies in FLAGS.items()}
    rebuilt = flagged["rebuilt"]
    return CostBreakdown(
        add_up(tally for _, tally in sums),
        shares_of((row.model, tally) for row, tally in sums),
        shares_of((row.task, tally) for row, tally in sums),
        shares_of((row.prompt, tally) for row, tally in sums),
        shares_of(kinds),
        Rebuilds(
            len(rebuilt),
            sum(row.rebuilt for row in rebuilt),
            sum(row.rebuild_cost for row in rebuilt),
            sum(row.rates is None for row in rebuilt),
        ),
        flagged,
    )


def _by_kind(like: CallRow, tally: Tally, searches: int) -> list[tuple[str, Tally]]:
    """Splits a sum of calls that were priced like this one."""
    if like.charged:
        return [(CHARGED, Tally(input=tally.tokens, cost=tally.cost))]
    tokens, costs = (tally.input, tally.cache_read, tally.cache_write, tally.output), (0, 0, 0, 0)
    if rates := like.rates:
        writes = rates.cost(0, 0, tally.cache_write, tally.cache_write_1h, 0, 0)
        costs = (tally.input * rates.input, tally.cache_read * rates.cache_read, writes, tally.output * rates.output)
    shares = [
        (kind, Tally(input=count, cost=cost, unpriced=tally.unpriced))
        for kind, count, cost in zip(KINDS, tokens, costs, strict=True)
        if count
    ]
    fees = Tally(cost=searches * rates.search if rates else 0, unpriced=tally.unpriced)
    return [*shares, (SEARCHES, fees)] if searches else shares
