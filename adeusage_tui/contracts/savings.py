"""What would have saved money."""

from adeusage_tui.contracts.base import Contract
from adeusage_tui.documents.savings import SavingBasis


class SavingDetail(Contract):
    """A part of a change, such as one cause, model or tool, or what another cap would have saved."""

    name: str
    """What it is, in words."""
    low_usd: float
    """The least that it would have saved."""
    high_usd: float
    """The most that it would have saved. It is below 0 for a part that would have cost more."""


class SavingChange(Contract):
    """What to change in one account's CLI."""

    provider: str
    """The CLI."""
    account: str
    """The account's id."""
    person: str | None
    """Whose account it is. Null for the user's own."""
    title: str
    """The change in a few words."""
    low_usd: float
    """The least that it would have saved."""
    high_usd: float
    """The most that it would have saved."""
    low_weekly_share: float | None
    """`lowUsd` as an estimated fraction of the plan's weekly window, per week of a longer period. Null if not known."""
    high_weekly_share: float | None
    """Likewise for `highUsd`."""
    action: str
    """The setting or habit to change. What is to be typed stands between backticks."""
    details: list[SavingDetail]
    """The figures behind it."""


class Saving(Contract):
    """One way in which a period would have cost less, at list prices. Savings overlap, so never add them up."""

    id: str
    """What kind it is, such as `compact-earlier` or `cache-rebuilds`. Each is listed once at most."""
    low_usd: float
    """The least that it would have saved. 0 where only a bound is known."""
    high_usd: float
    """The most that it would have saved. It is at least 1% of the period's cost."""
    basis: SavingBasis
    """`exact` is a cost that was paid, `replay` the same work under another rule, and `upper-bound` the best case."""
    action: str
    """The setting or habit to change, for each CLI concerned."""
    tasks: list[str]
    """The ids of the tasks in which it would have saved, largest first."""
    title: str
    """The saving in a few words."""
    changes: list[SavingChange]
    """Its part in each account, largest first. These do add up to it."""
