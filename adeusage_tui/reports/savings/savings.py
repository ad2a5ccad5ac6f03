"""What would have saved money in a period, largest first. Savings overlap, so they are never added up."""

from collections import defaultdict
from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple

from adeusage_tui.core.clock import WEEK_MS
from adeusage_tui.documents.savings import SavingBasis
from adeusage_tui.query.origins import Origin
from adeusage_tui.query.request import Request, Selection
from adeusage_tui.query.tally import Tally, grouped, total_of
from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.context.offers import offers_of
from adeusage_tui.reports.limits.percent_worth import weekly_percent_worth
from adeusage_tui.reports.savings.changes import Amount, Change, changes_for, sum_amounts
from adeusage_tui.reports.savings.digests import Digest, digests_of
from adeusage_tui.reports.savings.replays import RESULT_CAP
from adeusage_tui.sources.registry import SOURCES
from adeusage_tui.text.figures import short_count

SMALLEST_PERCENT = 1  # of the period's cost


class Method(NamedTuple):
    title: str  # where the accounts' changes differ
    basis: SavingBasis
    note: str  # how it was worked out, and what it cannot know


_SAME_TOKENS = "The same tokens at another price. A smaller model may need more of them, or do the work less well."
_NEVER_USED = (
    "What it cost to offer {} that none of these tasks used, estimated from their sizes. Look at a long period "
    "without filters before you turn one off."
)
METHODS = {
    "compact-earlier": Method(
        "Compact earlier",
        "replay",
        "The same calls on shorter contexts, less the cost of each summary and of reading 15K to 40K tokens again. "
        "It cannot know what a lost detail costs.",
    ),
    "cache-rebuilds": Method(
        "Avoid cache rebuilds",
        "upper-bound",
        "All that was paid beyond a cache read to send the same tokens again. Only a part of it can be avoided.",
    ),
    "cache-lifetime": Method(
        "Change the cache lifetime",
        "replay",
        "An hour's cache costs more to write, and outlasts pauses of 5 to 60 minutes. This is the balance.",
    ),
    "standard-speed": Method("Use standard speed", "exact", "What the same calls cost beyond the standard rates."),
    "long-context-rates": Method("Avoid long-context rates", "exact", "What the calls cost beyond the base rates."),
    "smaller-tool-results": Method(
        "Cap tool results",
        "upper-bound",
        f"What each result's tokens beyond {short_count(RESULT_CAP)} cost over its life. The agent may ask for them "
        "anyway.",
    ),
    "unused-mcp-servers": Method("Turn off unused MCP servers", "replay", _NEVER_USED.format("servers")),
    "unused-skills": Method("Turn off unused skills", "replay", _NEVER_USED.format("skills")),
    "cheaper-model": Method("Use a cheaper model", "upper-bound", _SAME_TOKENS),
    "cheaper-sub-agents": Method("Use cheaper sub-agents", "upper-bound", _SAME_TOKENS),
}


class AccountChange(NamedTuple):
    """A change to make in one account's CLI."""

    provider: str
    account: str
    person: str  # empty for the user
    name: str  # of all three, for people
    change: Change
    weekly: tuple[float, float] | None  # the amount as shares of the plan's weekly window, where that is known


class Saving(NamedTuple):
    id: str
    title: str
    basis: SavingBasis
    note: str
    amount: Amount
    changes: list[AccountChange]  # largest first. They are of different calls, so these do add up.
    tasks: dict[str, Amount]  # largest first


class Savings(NamedTuple):
    selection: Selection
    spent: Tally
    savings: list[Saving]


def savings_of(view: LedgerView, request: Request) -> Savings:
    selection = request.resolve(view)
    return savings_in(view, selection, digests_of(view, selection))


def savings_in(view: LedgerView, selection: Selection, digests: Sequence[Digest]) -> Savings:
    spent = total_of(view.cells(selection.start, selection.end, selection.filters))
    offers, all_replays = offers_of([one.offers for one in digests]), [one.replay for one in digests]
    weeks = max((min(selection.end, view.now) - selection.start) / WEEK_MS, 1)
    by_id: dict[str, list[AccountChange]] = defaultdict(list)
    by_account = grouped(all_replays, attrgetter("origin.person", "origin.account", "origin.provider"))
    for (person, account, provider), replays in by_account.items():
        worth, name = None if person else weekly_percent_worth(view, account), _name_of(view, replays[0].origin)
        for change in changes_for(provider, replays, offers):
            weekly = None
            if worth and (provider, change.id) != ("claude", "standard-speed"):  # which is billed beside the plan
                weekly = change.amount.low / (100 * worth * weeks), change.amount.high / (100 * worth * weeks)
            by_id[change.id].append(AccountChange(provider, account, person, name, change, weekly))
    savings = [_saving(id, changes) for id, changes in by_id.items()]
    savings = [saving for saving in savings if 100 * saving.amount.high >= SMALLEST_PERCENT * spent.cost]
    return Savings(selection, spent, sorted(savings, key=lambda saving: (-saving.amount.high, saving.id)))


def _saving(id: str, changes: list[AccountChange]) -> Saving:
    method, titles = METHODS[id], {one.change.title for one in changes}
    tasks = [pair for one in changes for pair in one.change.tasks.items()]
    return Saving(
        id,
        titles.pop() if len(titles) == 1 else method.title,
        method.basis,
        method.note,
        sum_amounts(one.change.amount for one in changes),
        sorted(changes, key=lambda one: (-one.change.amount.high, one.name)),
        dict(sorted(tasks, key=lambda pair: (-pair[1].high, pair[0]))),
    )


def _name_of(view: LedgerView, origin: Origin) -> str:
    cli = SOURCES[origin.provider].label if origin.provider in SOURCES else origin.provider
    account = None if origin.person else view.accounts().get(origin.account)
    own_name = origin.person or (account.label if account and origin.account != origin.provider else "")
    return f"{cli}, {own_name}" if own_name and own_name != cli else cli
