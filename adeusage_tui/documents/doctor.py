"""What `adeusage doctor --json` prints."""

from typing import Literal

from adeusage_tui.documents.base import Document, PriceSource
from adeusage_tui.documents.summary import UnknownSpan

Status = Literal["ok", "missing", "failed", "pending", "kept", "imported"]


class Suggestion(Document):
    provider: str
    path: str
    reason: str
    config: str


class RootReport(Document):
    provider: str
    account: str
    machine: str
    path: str
    status: Status
    message: str | None
    files: int
    calls: int
    summed_calls: int
    files_without_calls: int
    last_call_at: int | None
    person: str | None
    unused: bool


class SkippedLine(Document):
    path: str
    line: int
    reason: str


class ModelReport(Document):
    model: str
    calls: int
    tokens: int
    priced_as: str | None
    config: str | None


class InexactCalls(Document):
    provider: str
    calls: int
    first_at: int
    last_at: int
    reason: str


class PriceReport(Document):
    source: PriceSource
    fetched_at: int
    models: int
    offline: bool
    problem: str | None


class RateReport(Document):
    currency: str
    rate: float
    date: str | None
    fetched_at: int | None
    problem: str | None


class Paths(Document):
    config: str
    ledger: str
    backups: str
    log: str


class SyncReport(Document):
    folder: str
    written_at: int | None
    merged_at: int | None
    machines: list[str]
    refused: list[str]


class DeletingFolder(Document):
    label: str
    kept_days: float
    setting: str
    settings_file: str


class HistoryReport(Document):
    at_risk: bool
    deleting: list[DeletingFolder]
    scheduler: str | None
    scheduled_run_at: int | None
    background_scan_at: int | None
    unknown: list[UnknownSpan]


class UnmatchedFolder(Document):
    project: str
    folder: str


class UnmatchedClientFolder(Document):
    client: str
    folder: str


class Checkup(Document):
    version: str
    at: int
    machine: str
    problems: list[str]
    roots: list[RootReport]
    suggestions: list[Suggestion]
    skipped_lines: int
    skipped: list[SkippedLine]
    unpriced: list[ModelReport]
    estimated: list[ModelReport]
    lower_bounds: list[InexactCalls]
    approximate_dates: list[InexactCalls]
    pricing: PriceReport
    rate: RateReport | None
    paths: Paths
    has_config: bool
    ledger_bytes: int
    backups: list[int]
    sync: SyncReport | None
    dismissed: list[str]
    dismissible: list[str]
    history: HistoryReport
    unmatched_folders: list[UnmatchedFolder]
    unmatched_client_folders: list[UnmatchedClientFolder]
