"""The changes that would have saved one account money, each with the tasks and figures behind it."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeVar

from adeusage_tui.query.tally import grouped
from adeusage_tui.reports.context.labels import CAUSES, MCP_PREFIX, Label
from adeusage_tui.reports.context.offers import Offer
from adeusage_tui.reports.savings.advice import advice, long_context_advice, rebuild_advice
from adeusage_tui.reports.savings.replays import CAPS, Replay
from adeusage_tui.text.figures import short_count

K = TypeVar("K", bound=Hashable)

_HIGHEST_CAP_ADVISED = 200_000
_WORTHWHILE = 10  # a cap is advised once it saves one part in this many
_MAIN_CAUSE = 5  # a cause of rebuilds gets advice from one part in this many
_CHEAPER = {False: ("cheaper-model", "Use a cheaper model"), True: ("cheaper-sub-agents", "Use cheaper sub-agents")}


class Amount(NamedTuple):
    """A range of money, in units. Its ends are equal where it is one figure, and `low` is 0 for a bound."""

    low: int
    high: int


class Detail(NamedTuple):
    """A part of a saving, or what another choice would have saved."""

    what: str | Label  # a label's name is private
    amount: Amount


class Change(NamedTuple):
    """One change to one account, with what it would have saved."""

    id: str  # of its saving
    title: str
    action: str
    amount: Amount
    tasks: dict[str, Amount]  # only those in which it saves
    details: list[Detail]


def changes_for(provider: str, replays: Sequence[Replay], offers: Sequence[Offer]) -> list[Change]:
    """The changes that would have saved anything, given the replays of one account's threads."""
    changes = [
        *_compacting(provider, replays),
        *_rebuilds(replays),
        *_lifetimes(provider, replays),
        *_other_rates(provider, replays),
        *_cheaper_models(provider, replays),
        *_large_results(provider, replays),
        *_unused(provider, {replay.task for replay in replays}, offers),
    ]
    return [change for change in changes if change.amount.high > 0]


def sum_amounts(amounts: Iterable[Amount]) -> Amount:
    return Amount(*map(sum, zip(Amount(0, 0), *amounts, strict=True)))


def _compacting(provider: str, replays: Sequence[Replay]) -> Iterator[Change]:
    """The cap on the context to advise.

    Every compaction loses detail, so it is the mildest cap that is worthwhile, or else the one that saves most.
    """
    totals = {
        cap: Amount(*sorted(sum_amounts(Amount(*one.compacting[cap]) for one in replays if cap in one.compacting)))
        for cap in CAPS
    }
    cost, caps = sum(one.cost for one in replays), [cap for cap in CAPS if cap <= _HIGHEST_CAP_ADVISED]
    best = max(caps, key=lambda cap: totals[cap].low)
    cap = next((cap for cap in caps if _WORTHWHILE * totals[cap].low >= cost), best)
    if totals[cap].low > 0:
        tasks = {one.task: Amount(*sorted(one.compacting[cap])) for one in replays if cap in one.compacting}
        details = [Detail(f"At {short_count(other)}", total) for other, total in totals.items() if total.low > 0]
        title, action = f"Compact at {short_count(cap)}", advice(provider, "compact", cap=cap)
        yield Change("compact-earlier", title, action, totals[cap], _saving(tasks), details)


def _rebuilds(replays: Sequence[Replay]) -> Iterator[Change]:
    causes, tasks = _summed(replays, lambda one: one.rebuilds)
    avoidable = [(cause, cost) for cause, cost in causes if cause != "tail"]
    in_reach, spent = sum(cost for _, cost in avoidable), sum(one.cost for one in replays)
    if avoidable and (2 * in_reach >= sum(tasks.values()) or 100 * in_reach >= spent):  # else hardly any is avoidable
        main = [cause for cause, cost in avoidable if _MAIN_CAUSE * cost >= avoidable[0][1]][:3]
        details = [(CAUSES[cause].capitalize(), cost) for cause, cost in causes]
        yield _change("cache-rebuilds", "Avoid cache rebuilds", rebuild_advice(main), tasks, details, is_bound=True)


def _lifetimes(provider: str, replays: Sequence[Replay]) -> Iterator[Change]:
    """The better cache lifetime.

    Claude Code's main threads and sub-agents pause differently, and have a setting each.
    """
    for for_sub_agents, own in grouped(replays, lambda one: one.is_sub_agent and provider == "claude").items():
        an_hour = {one.task: one.lifetimes.an_hour for one in own}
        five_minutes = {one.task: one.lifetimes.five_minutes for one in own}
        is_longer = sum(an_hour.values()) > sum(five_minutes.values())
        title = f"Keep the cache for {'an hour' if is_longer else '5 minutes'}"
        action = advice(provider, "1h" if is_longer else "5m", for_sub_agents=for_sub_agents)
        tasks = an_hour if is_longer else five_minutes
        gain, loss = (sum(saved for saved in tasks.values() if sign * saved > 0) for sign in (1, -1))
        details = [("In tasks that gain", gain), ("In tasks that lose", loss)]
        yield _change("cache-lifetime", title, action, tasks, details if loss else [])


def _other_rates(provider: str, replays: Sequence[Replay]) -> Iterator[Change]:
    models, tasks = _summed(replays, lambda one: one.repriced.standard_speed)
    yield _change("standard-speed", "Use standard speed", advice(provider, "speed"), tasks, models)
    bands, tasks = _summed(replays, lambda one: one.repriced.short_context)
    if bands:
        details = [(f"{model} above {short_count(threshold)}", saved) for (model, threshold), saved in bands]
        action = long_context_advice(provider, min(threshold for (_, threshold), _ in bands))
        yield _change("long-context-rates", "Avoid long-context rates", action, tasks, details)


def _cheaper_models(provider: str, replays: Sequence[Replay]) -> Iterator[Change]:
    for are_sub_agents, own in grouped(replays, lambda one: one.is_sub_agent).items():
        pairs, tasks = _summed(own, lambda one: one.repriced.cheaper_model)
        if pairs:
            (_, best), _ = pairs[0]
            action = advice(provider, "sub-agent model" if are_sub_agents else "model", model=best)
            details = [(f"{cheaper} instead of {model}", saved) for (model, cheaper), saved in pairs]
            id, title = _CHEAPER[are_sub_agents]
            yield _change(id, title, action, tasks, details, is_bound=True)


def _large_results(provider: str, replays: Sequence[Replay]) -> Iterator[Change]:
    tools, tasks = _summed(replays, lambda one: one.large_results)
    yield _change("smaller-tool-results", "Cap tool results", advice(provider, "results"), tasks, tools, is_bound=True)


def _unused(provider: str, own_tasks: set[str], offers: Sequence[Offer]) -> Iterator[Change]:
    for kind, id, noun in (("mcp", "unused-mcp-servers", "MCP servers"), ("skill", "unused-skills", "skills")):
        names: Counter[Label] = Counter()
        tasks: Counter[str] = Counter()
        for offer in offers:
            if offer.kind == kind and not offer.used:
                label = Label("base", MCP_PREFIX + offer.name) if kind == "mcp" else Label("skill", offer.name)
                for task in own_tasks & offer.tasks.keys():
                    names[label] += offer.tasks[task]
                    tasks[task] += offer.tasks[task]
        yield _change(id, f"Turn off unused {noun}", advice(provider, kind), tasks, names.most_common())


def _summed(
    replays: Sequence[Replay], saved_in: Callable[[Replay], Counter[K]]
) -> tuple[list[tuple[K, int]], dict[str, int]]:
    """Amounts added up by their keys, largest first, and by task."""
    total: Counter[K] = Counter()
    tasks = {}
    for replay in replays:
        if saved := saved_in(replay):
            tasks[replay.task] = saved.total()
            total.update(saved)
    return (+total).most_common(), tasks


def _change(
    id: str,
    title: str,
    action: str,
    tasks: Mapping[str, int],
    details: Iterable[tuple[str | Label, int]],
    *,
    is_bound: bool = False,
) -> Change:
    def amount(saved: int) -> Amount:
        return Amount(0 if is_bound else saved, saved)

    own = _saving({task: amount(saved) for task, saved in tasks.items()})
    return Change(id, title, action, amount(sum(tasks.values())), own, [Detail(what, amount(n)) for what, n in details])


def _saving(tasks: Mapping[str, Amount]) -> dict[str, Amount]:
    """The tasks in which the amount is above nothing."""
    return {task: amount for task, amount in tasks.items() if amount.high > 0}
