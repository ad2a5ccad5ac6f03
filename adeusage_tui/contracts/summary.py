"""The summary of a period. Times are epoch milliseconds; a null cost is unknown, never free."""

from typing import Literal

from pydantic import Field

from adeusage_tui.contracts.base import Contract, is_none
from adeusage_tui.contracts.totals import Totals


class SummaryRequest(Contract):
    """Dates and the zone are checked when the summary is made."""

    from_: str
    to: str
    """Included, like `from`."""
    resolution: Literal["hour", "day"] = "day"
    time_zone: str | None = None
    accounts: list[str] | None = Field(default=None, exclude_if=is_none)
    """Keeps only these, and splits buckets and models by account."""
    machines: list[str] | None = Field(default=None, exclude_if=is_none)


class Bucket(Contract):
    slot: str
    """A date, or an hour's ISO start with the zone's offset."""
    provider: str
    model: str
    account: str | None = Field(default=None, exclude_if=is_none)
    totals: Totals
    cost_usd: float | None
    cache_savings_usd: float | None
    sessions: int


class ModelUsage(Contract):
    provider: str
    model: str
    account: str | None = Field(default=None, exclude_if=is_none)
    totals: Totals
    cost_usd: float | None
    price_basis: Literal["exact", "family", "override", "unknown"]
    priced_as: str | None


class ProviderShare(Contract):
    cost_usd: float
    tokens: int


class ProjectUsage(Contract):
    folder: str
    name: str
    project_id: str | None
    """Set for a project that the config names."""
    by_provider: dict[str, ProviderShare]
    totals: Totals
    cost_usd: float
    """Of the priced calls."""
    unpriced_calls: int


class ScanInfo(Contract):
    at: int | None
    files: int
    changed_files: int
    duration_ms: int
    running: bool
    failed: bool
    skipped_lines: int = 0


class PricingInfo(Contract):
    source: Literal["litellm", "snapshot", "none"]
    fetched_at: int | None
    models: int


class RootInfo(Contract):
    provider: str
    path: str
    status: Literal["ok", "missing", "failed"]
    message: str | None


class ExchangeRate(Contract):
    currency: str
    rate: float
    """Units of the currency per dollar."""
    date: str | None
    """Null for a rate fixed in the config."""
    fetched_at: int | None


class AccountInfo(Contract):
    id: str
    kind: str
    label: str
    color: str | None = Field(default=None, exclude_if=is_none)


class Summary(Contract):
    from_: str
    to: str
    resolution: Literal["hour", "day"]
    time_zone: str
    buckets: list[Bucket]
    models: list[ModelUsage]
    projects: list[ProjectUsage]
    sessions: int
    """Distinct over the whole period, so the buckets' counts do not add up to it."""
    scan: ScanInfo
    pricing: PricingInfo
    roots: list[RootInfo]
    rate: ExchangeRate | None
    accounts: list[AccountInfo]
