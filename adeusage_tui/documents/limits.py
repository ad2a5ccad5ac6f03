"""What `adeusage limits` and `adeusage check` print with `--json`."""

from typing import Literal

from adeusage_tui.core.pace import Standing
from adeusage_tui.core.windows import WindowKind
from adeusage_tui.documents.base import Document

ReadingSource = Literal["probe", "event"]
BudgetScope = Literal["all", "account", "project", "client"]
CheckState = Literal["room", "no-room", "unknown"]


class Pace(Document):
    percent: int
    standing: Standing


class Forecast(Document):
    full_at: int | None
    used_at_reset: float


class LimitWindow(Document):
    id: str
    kind: WindowKind
    label: str
    used: float
    resets_at: int | None
    duration_ms: int | None
    pace: Pace | None
    checked_at: int
    source: ReadingSource
    stale: bool
    forecast: Forecast | None
    percent_worth_usd: float | None


class LimitsAccount(Document):
    id: str
    label: str
    color: str | None = None


class SessionCost(Document):
    session_usd: float


class LimitsUnavailable(Document):
    reason: Literal["not-installed", "no-subscription", "failed"]
    message: str


class ExtraUsage(Document):
    spent: float
    cap: float | None
    currency: str


class ProviderLimits(Document):
    kind: str
    account: LimitsAccount
    plan: str | None
    checked_at: int | None
    source: ReadingSource
    windows: list[LimitWindow]
    cost: SessionCost | None
    unavailable: LimitsUnavailable | None
    credits: str | None
    extra_usage: ExtraUsage | None


class BudgetUse(Document):
    id: str
    kind: Literal["daily", "weekly", "monthly"]
    scope: BudgetScope
    name: str | None
    limit_usd: float
    spent_usd: float
    used: float
    partial: bool
    starts_at: int
    resets_at: int
    pace: Pace | None
    forecast: Forecast | None


class LimitsSnapshot(Document):
    providers: list[ProviderLimits]
    budgets: list[BudgetUse]


class AccountCheck(Document):
    account: str
    state: CheckState
    reason: str
    left_percent: int | None
    room_at: int | None


class Check(Document):
    state: CheckState
    reason: str
    account: str | None
    room_at: int | None
    accounts: list[AccountCheck]
