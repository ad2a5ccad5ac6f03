"""How much of each plan is left. Times are epoch milliseconds; a missing window is unknown, never empty."""

from typing import Literal

from pydantic import Field

from adeusage_tui.contracts.base import Contract, is_none
from adeusage_tui.core.pace import pace_percent, standing_of


class Pace(Contract):
    percent: int
    """Where the window would stand if it were spent evenly."""
    standing: Literal["ahead", "behind", "even"]
    """`ahead` means that more is used than an even pace would have."""


class Forecast(Contract):
    full_at: int | None
    """When it is expected to be full, in epoch milliseconds. Null if it is expected to last."""
    used_at_reset: float
    """The share expected to be used at the reset. A budget's may pass 1."""


class LimitWindow(Contract):
    id: str
    """Tells it from the account's other windows, such as `5h`, `sonnet:7d`, `spend:limit` or `5h#2`."""
    kind: Literal["session", "weekly", "monthly", "other"]
    """It follows from the window's length."""
    label: str
    """Its name on screen, such as `5 hours`."""
    used: float = Field(ge=0, le=1)
    """The share that is used, from 0 to 1."""
    resets_at: int | None
    """When it resets, in epoch milliseconds. Null when not known."""
    duration_ms: int | None
    """Its length. Null when not known."""
    pace: Pace | None
    """How it compares with even spending. Null without a reset or a length."""
    checked_at: int
    """When the reading was taken, in epoch milliseconds."""
    source: Literal["probe", "event"]
    """`probe` is a question put to the CLI; `event` is a reading that a running turn left."""
    stale: bool = False
    """Whether the reading is over 30 minutes old, so that less may be left."""
    forecast: Forecast | None = None
    """Where it is heading. Null when it is stale or full, or has too few readings."""
    percent_worth_usd: float | None = None
    """An estimate of what one percent of it is worth at API prices. Null until its rises show that."""


class LimitsAccount(Contract):
    id: str
    """A CLI's default account has the CLI's id."""
    label: str
    """Its name on screen."""
    color: str | None = Field(default=None, exclude_if=is_none)
    """As `#rrggbb`. Left out unless the config gives one."""


class SessionCost(Contract):
    session_usd: float
    """The CLI's own figure for the session that last ran a turn."""


class LimitsUnavailable(Contract):
    reason: Literal["not-installed", "no-subscription", "failed"]
    """Why no limits could be read."""
    message: str
    """The same in words, for the user."""


class ExtraUsage(Contract):
    """What was paid beyond the plan in this billing period."""

    spent: float
    """The amount so far."""
    cap: float | None
    """The most that may be spent. Null when there is no cap, or it is not known."""
    currency: str
    """The ISO code of both amounts."""


class ProviderLimits(Contract):
    kind: str
    """The CLI's id, such as `claude`."""
    account: LimitsAccount
    """The account that these limits belong to."""
    plan: str | None
    """The subscription's name as the CLI gives it, if it does."""
    checked_at: int | None
    """The time of the newest reading, else of the last probe. Null when there was neither."""
    source: Literal["probe", "event"]
    """`probe` is a question put to the CLI; `event` is a reading that a running turn left."""
    windows: list[LimitWindow]
    """Its windows, without those whose reset has passed. Earlier ones stay after a failure."""
    cost: SessionCost | None
    """What the CLI itself says a session cost, if it does."""
    unavailable: LimitsUnavailable | None
    """Null unless the limits could not be read."""
    credits: str | None = None
    """A prepaid balance as the CLI writes it, or `unlimited`."""
    extra_usage: ExtraUsage | None = None
    """What was paid beyond the plan, if the CLI says."""


class BudgetUse(Contract):
    """A budget of the config, in its present period."""

    id: str
    """Such as `monthly` or `project:shop:monthly`."""
    kind: Literal["daily", "weekly", "monthly"]
    """Its period."""
    scope: Literal["all", "account", "project", "client"]
    """Whose calls it counts."""
    name: str | None
    """The name of its account, project or client. Null when it counts all calls."""
    limit_usd: float
    """The budget."""
    spent_usd: float
    """What the priced calls have cost so far."""
    used: float
    """The share that is spent. It is above 1 when the budget is overspent."""
    partial: bool
    """Whether some calls have no price or were probably deleted unread, so that more is spent than is given."""
    starts_at: int
    """The start of its period, in epoch milliseconds."""
    resets_at: int
    """The end of its period, in epoch milliseconds."""
    pace: Pace | None
    """How it compares with even spending."""
    forecast: Forecast | None
    """Where it is heading at the recent rate. Null once it is spent."""


class LimitsSnapshot(Contract):
    providers: list[ProviderLimits]
    """One for each CLI and account."""
    budgets: list[BudgetUse] = Field(default_factory=list)
    """The config's budgets, the overall ones first."""


class AccountCheck(Contract):
    account: str
    """The account's id."""
    state: Literal["room", "no-room", "unknown"]
    """The answer for this account's windows and its own budgets."""
    reason: str
    """The same in words, for the user."""
    left_percent: int | None
    """What was left of its fullest window when that was last read. Null without a reading."""
    room_at: int | None
    """When what stops it resets, in epoch milliseconds. Null when nothing does, or that is not known."""


class Check(Contract):
    """Whether more work may start."""

    state: Literal["room", "no-room", "unknown"]
    """The command exits with 0, 3 or 4 for these."""
    reason: str
    """The same in words, for the user."""
    account: str | None
    """The id of the account with the highest percentage left, where there is room."""
    room_at: int | None
    """The first reset that may bring room, in epoch milliseconds. Null when there is room, or it is not known."""
    accounts: list[AccountCheck]
    """The answer for each account that was asked about."""


def even_pace(used: float, resets_at: int | None, duration_ms: int | None, now: int) -> Pace | None:
    """How `used`, from 0 to 1, compares with spending the window evenly. None without a reset or a length."""
    percent = pace_percent(now, resets_at, duration_ms)
    return None if percent is None else Pace(percent=percent, standing=standing_of(used, percent))
