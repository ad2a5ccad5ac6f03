"""What `adeusage doctor --json` prints. Times are epoch milliseconds."""

from typing import Literal

from adeusage_tui.contracts.base import Contract
from adeusage_tui.contracts.summary import ExchangeRate, PricingInfo


class RootReport(Contract):
    """A CLI's folder, or a call log's."""

    provider: str
    account: str
    machine: str
    path: str
    status: Literal["ok", "missing", "failed", "pending", "kept", "imported"]
    """`pending` is not scanned yet, `kept` is no longer read, and `imported` is on another machine."""
    message: str | None
    files: int
    calls: int
    summed_calls: int
    """Of `calls`, those that the CLI recorded only as part of a sum."""
    files_without_calls: int
    """The newest files that should hold calls and do not: a sign that the format has changed."""
    last_call_at: int | None


class Suggestion(Contract):
    """A folder that is worth naming as an account."""

    provider: str
    path: str
    reason: str
    config: str
    """To paste into config.toml."""


class SkippedLine(Contract):
    path: str
    line: int
    reason: str


class ModelReport(Contract):
    model: str
    calls: int
    tokens: int
    priced_as: str | None
    config: str | None
    """An override to fill in and paste into config.toml. Null for calls that name no model."""


class PriceReport(PricingInfo):
    offline: bool
    problem: str | None
    """Why the last download failed."""


class RateReport(ExchangeRate):
    problem: str | None
    """Why the last download failed."""


class Paths(Contract):
    config: str
    ledger: str
    backups: str
    log: str


class SyncReport(Contract):
    folder: str
    written_at: int | None
    merged_at: int | None
    machines: list[str]
    """The others that have files there."""
    refused: list[str]
    """Why some of their files were not merged."""


class Doctor(Contract):
    version: str
    at: int
    machine: str
    problems: list[str]
    """Reasons why the figures may be short of the truth."""
    roots: list[RootReport]
    suggestions: list[Suggestion]
    skipped_lines: int
    skipped: list[SkippedLine]
    """At most 100 of a file, and 1,000 in all."""
    unpriced: list[ModelReport]
    estimated: list[ModelReport]
    """Models with calls whose price basis is `family`."""
    pricing: PriceReport
    rate: RateReport | None
    paths: Paths
    has_config: bool
    ledger_bytes: int
    backups: list[int]
    """When each was made, newest first."""
    sync: SyncReport | None
