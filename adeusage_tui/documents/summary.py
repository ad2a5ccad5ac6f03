"""What `adeusage summary --json` prints."""

from typing import Literal

from msgspec import field

from adeusage_tui.documents.base import Document, PriceSource, Totals

SummaryResolution = Literal["hour", "day"]


class Bucket(Document, kw_only=True):
    slot: str
    provider: str
    model: str
    account: str | None = None
    totals: Totals
    cost_usd: float | None
    cache_savings_usd: float | None
    sessions: int
    lower_bound_calls: int = 0


class ModelUsage(Document, kw_only=True):
    provider: str
    model: str
    account: str | None = None
    totals: Totals
    cost_usd: float | None
    price_basis: Literal["exact", "family", "override", "unknown"]
    priced_as: str | None
    lower_bound_calls: int = 0


class ProviderShare(Document):
    cost_usd: float
    tokens: int


class ProjectUsage(Document):
    folder: str
    name: str
    project_id: str | None
    by_provider: dict[str, ProviderShare]
    totals: Totals
    cost_usd: float
    unpriced_calls: int
    client: str | None
    lower_bound_calls: int = 0


class Total(Document):
    totals: Totals
    cost_usd: float | None
    unpriced_calls: int
    lower_bound_calls: int = 0


class GroupUsage(Document):
    names: dict[str, str]
    totals: Totals
    cost_usd: float | None
    unpriced_calls: int
    sessions: int
    lower_bound_calls: int = 0


class ScanInfo(Document):
    at: int | None
    files: int
    changed_files: int
    duration_ms: int
    running: bool
    failed: bool
    skipped_lines: int


class PricingInfo(Document):
    source: PriceSource
    fetched_at: int | None
    models: int


class RootInfo(Document):
    provider: str
    path: str
    status: Literal["ok", "missing", "failed"]
    message: str | None


class ExchangeRate(Document):
    currency: str
    rate: float
    date: str | None
    fetched_at: int | None


class AccountInfo(Document, kw_only=True):
    id: str
    label: str
    color: str | None = None
    kind: str


class UnknownSpan(Document):
    account: str
    first: str | None
    last: str


class Summary(Document):
    from_: str = field(name="from")
    to: str
    resolution: SummaryResolution
    time_zone: str
    buckets: list[Bucket]
    models: list[ModelUsage]
    projects: list[ProjectUsage]
    sessions: int
    scan: ScanInfo
    pricing: PricingInfo
    roots: list[RootInfo]
    rate: ExchangeRate | None
    accounts: list[AccountInfo]
    total: Total | None
    unknown: list[UnknownSpan]
    groups: list[GroupUsage] | None = None
