"""How much of each plan is left. Times are epoch milliseconds; a missing window is unknown, never empty."""

from typing import Literal

from pydantic import Field

from adeusage_tui.contracts.base import Contract, is_none
from adeusage_tui.core.pace import pace_percent, standing_of


class Pace(Contract):
    percent: int
    """Where the window would stand if it were spent evenly."""
    standing: Literal["ahead", "behind", "even"]


class LimitWindow(Contract):
    id: str
    kind: Literal["session", "weekly", "monthly", "other"]
    label: str
    used: float = Field(ge=0, le=1)
    resets_at: int | None
    duration_ms: int | None
    pace: Pace | None
    checked_at: int
    source: Literal["probe", "event"]


class LimitsAccount(Contract):
    id: str
    label: str
    color: str | None = Field(default=None, exclude_if=is_none)


class SessionCost(Contract):
    session_usd: float
    """The CLI's own figure for the session that last ran a turn."""


class LimitsUnavailable(Contract):
    reason: Literal["not-installed", "no-subscription", "failed"]
    message: str


class ExtraUsage(Contract):
    """What was paid beyond the plan in this billing period."""

    spent: float
    cap: float | None
    currency: str


class ProviderLimits(Contract):
    kind: str
    account: LimitsAccount
    plan: str | None
    checked_at: int | None
    """Of the newest reading, else of the last probe. Null when there was neither."""
    source: Literal["probe", "event"]
    """`probe` is a question put to the CLI; `event` is a reading that a running turn left."""
    windows: list[LimitWindow]
    """Without those whose reset has passed. Earlier ones stay after a failure."""
    cost: SessionCost | None
    unavailable: LimitsUnavailable | None
    credits: str | None = None
    """A prepaid balance as the CLI writes it, or `unlimited`."""
    extra_usage: ExtraUsage | None = None


class LimitsSnapshot(Contract):
    providers: list[ProviderLimits]
    """One for each CLI and account."""


def even_pace(used: float, resets_at: int | None, duration_ms: int | None, now: int) -> Pace | None:
    """How `used`, from 0 to 1, compares with spending the window evenly. None without a reset or a length."""
    percent = pace_percent(now, resets_at, duration_ms)
    return None if percent is None else Pace(percent=percent, standing=standing_of(used, percent))
