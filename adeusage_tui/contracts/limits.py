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


class LimitWindow(Contract):
    id: str
    """Tells it from the account's other windows, such as `5h` or `sonnet:7d`."""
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


class LimitsSnapshot(Contract):
    providers: list[ProviderLimits]
    """One for each CLI and account."""


def even_pace(used: float, resets_at: int | None, duration_ms: int | None, now: int) -> Pace | None:
    """How `used`, from 0 to 1, compares with spending the window evenly. None without a reset or a length."""
    percent = pace_percent(now, resets_at, duration_ms)
    return None if percent is None else Pace(percent=percent, standing=standing_of(used, percent))
