"""What `adeusage doctor --json` prints. Times are epoch milliseconds."""

from typing import Literal

from adeusage_tui.contracts.base import Contract
from adeusage_tui.contracts.summary import ExchangeRate, PricingInfo, UnknownSpan


class RootReport(Contract):
    """A CLI's folder, or a call log's."""

    provider: str
    """The CLI's id, such as `claude`."""
    account: str
    """The id of the account that its calls count toward."""
    machine: str
    """The name of the machine that it is on."""
    path: str
    """The folder."""
    status: Literal["ok", "missing", "failed", "pending", "kept", "imported"]
    """`pending` is not scanned yet, `kept` is no longer read, and `imported` is on another machine."""
    message: str | None
    """Why it is missing or could not be read."""
    files: int
    """How many transcript files the last scan found in it."""
    calls: int
    """How many of the ledger's calls came from it."""
    summed_calls: int
    """Of `calls`, those that the CLI recorded only as part of a sum."""
    files_without_calls: int
    """The newest files that should hold calls and do not: a sign that the format has changed."""
    last_call_at: int | None
    """The time of its newest call, in epoch milliseconds."""
    person: str | None
    """The teammate from whom it was imported. Null for the user's own."""
    unused: bool
    """Whether this is the default folder of a CLI that the user does not seem to have."""


class Suggestion(Contract):
    """A folder that is worth naming as an account."""

    provider: str
    """The CLI's id, such as `claude`."""
    path: str
    """The folder."""
    reason: str
    """Why it is suggested, in words that follow its path."""
    config: str
    """The lines to paste into config.toml."""


class SkippedLine(Contract):
    path: str
    """The file."""
    line: int
    """The line's number, from 1. It is 0 where no line can be named."""
    reason: str
    """What was wrong with it."""


class ModelReport(Contract):
    model: str
    """Its name; empty when the files name none."""
    calls: int
    """How many calls this is about."""
    tokens: int
    """Their input, cache reads, cache writes and output together."""
    priced_as: str | None
    """The entry of the price table that stands in for it, if any."""
    config: str | None
    """An override to fill in and paste into config.toml. Null for calls that name no model."""


class InexactCalls(Contract):
    provider: str
    """The CLI that made them."""
    calls: int
    """How many there are."""
    first_at: int
    """The time of the first, in epoch milliseconds."""
    last_at: int
    """The time of the last, in epoch milliseconds."""
    reason: str
    """What their files lack, as a sentence."""


class PriceReport(PricingInfo):
    offline: bool
    """Whether downloads are turned off."""
    problem: str | None
    """Why the last download failed."""


class RateReport(ExchangeRate):
    problem: str | None
    """Why the last download failed."""


class Paths(Contract):
    config: str
    """The config file, which need not exist."""
    ledger: str
    """The ledger's file."""
    backups: str
    """The folder of the ledger's backups."""
    log: str
    """The file in which errors are logged."""


class SyncReport(Contract):
    folder: str
    """The sync folder."""
    written_at: int | None
    """When this machine last wrote there, in epoch milliseconds."""
    merged_at: int | None
    """When another machine's files were last merged, in epoch milliseconds."""
    machines: list[str]
    """The other machines that have files there."""
    refused: list[str]
    """Why some of their files were not merged."""


class DeletingFolder(Contract):
    """A CLI's folder from which it deletes old transcripts."""

    label: str
    """The CLI's name."""
    kept_days: float
    """For how long it keeps a session that is no longer written to."""
    setting: str
    """The CLI's setting that changes this."""
    settings_file: str
    """The file that holds the setting."""


class HistoryReport(Contract):
    at_risk: bool
    """Whether a CLI deletes transcripts, and nothing has lately collected them unasked."""
    deleting: list[DeletingFolder]
    """The folders in use whose transcripts are kept for less than a year."""
    scheduler: str | None
    """What `collect --install` has set up, if anything."""
    scheduled_run_at: int | None
    """When a scheduler last ran `collect`, in epoch milliseconds."""
    background_scan_at: int | None
    """When `status` or `statusline` last had a scan made, in epoch milliseconds."""
    unknown: list[UnknownSpan]
    """What is probably lost already."""


class UnmatchedFolder(Contract):
    project: str
    """The project's id in the config."""
    folder: str
    """Its folder or pattern in which no call was made."""


class UnmatchedClientFolder(Contract):
    client: str
    """The client's name in the config."""
    folder: str
    """Its folder or pattern in which no call was made."""


class Doctor(Contract):
    version: str
    """The version of adeusage."""
    at: int
    """When this report was made, in epoch milliseconds."""
    machine: str
    """This machine's name."""
    problems: list[str]
    """Reasons why the figures may be short of the truth."""
    roots: list[RootReport]
    """The folders that are read, and then those of which the ledger only has history."""
    suggestions: list[Suggestion]
    """Folders that are worth naming as accounts."""
    skipped_lines: int
    """How many lines of transcripts could not be understood."""
    skipped: list[SkippedLine]
    """Some of the skipped lines: at most 100 of a file, and 1,000 in all."""
    unpriced: list[ModelReport]
    """Models with calls that have no price, most tokens first."""
    estimated: list[ModelReport]
    """Models with calls whose price basis is `family`."""
    lower_bounds: list[InexactCalls]
    """Calls of which the files hold too few tokens, by CLI and reason."""
    approximate_dates: list[InexactCalls]
    """Calls for which the files have no time, by CLI."""
    pricing: PriceReport
    """The price table, and how its downloads go."""
    rate: RateReport | None
    """The exchange rate. Null when the currency is dollars."""
    paths: Paths
    """Where adeusage keeps its own files."""
    has_config: bool
    """Whether the config file exists."""
    ledger_bytes: int
    """The ledger's size on disk."""
    backups: list[int]
    """When each backup was made, newest first."""
    sync: SyncReport | None
    """How syncing goes. Null when it is off."""
    dismissed: list[str]
    """Those of `problems` that the user has dismissed."""
    dismissible: list[str]
    """Those of `problems` that `doctor --dismiss` would dismiss."""
    history: HistoryReport
    """Whether history is being kept."""
    unmatched_client_folders: list[UnmatchedClientFolder]
    """The entries of clients' `folders` in the config that take in no call."""
    unmatched_folders: list[UnmatchedFolder]
    """The folders and patterns of the config's projects that match nothing."""
