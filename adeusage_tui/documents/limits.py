"""What `adeusage limits --json` prints."""

from typing import Literal

from adeusage_tui.core.pace import Standing
from adeusage_tui.core.windows import Kind
from adeusage_tui.documents.base import Document

ReadingSource = Literal["probe", "event"]


class Pace(Document):
    percent: int
    standing: Standing


class LimitWindow(Document):
    id: str
    kind: Kind
    label: str
    used: float
    resets_at: int | None
    duration_ms: int | None
    pace: Pace | None
    checked_at: int
    source: ReadingSource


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


class LimitsSnapshot(Document):
    providers: list[ProviderLimits]
