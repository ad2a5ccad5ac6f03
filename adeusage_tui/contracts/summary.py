"""The summary of a period. Times are epoch milliseconds; a null cost is unknown, never free."""

from typing import Literal

from pydantic import Field

from adeusage_tui.contracts.base import Contract, is_none
from adeusage_tui.contracts.totals import Totals


class SummaryRequest(Contract):
    """What to summarise. Dates and the zone are checked when the summary is made."""

    from_: str
    """The first day, as `YYYY-MM-DD`."""
    to: str
    """The last day, which is included."""
    resolution: Literal["hour", "day"] = "day"
    """The length of a bucket."""
    time_zone: str | None = None
    """The IANA zone in which days are read. Null for the user's own."""
    accounts: list[str] | None = Field(default=None, exclude_if=is_none)
    """Keeps only these accounts, and splits buckets and models by account."""
    machines: list[str] | None = Field(default=None, exclude_if=is_none)
    """Keeps only the machines with these names."""
    projects: list[str] | None = Field(default=None, exclude_if=is_none)
    """Keeps only the projects with these names, ids or folders. In every filter, `*` stands for any text."""
    branches: list[str] | None = Field(default=None, exclude_if=is_none)
    """Keeps only these git branches."""
    models: list[str] | None = Field(default=None, exclude_if=is_none)
    """Keeps only these models."""
    providers: list[str] | None = Field(default=None, exclude_if=is_none)
    """Keeps only these CLIs."""
    clients: list[str] | None = Field(default=None, exclude_if=is_none)
    """Keeps only the projects of these clients."""
    people: list[str] | None = Field(default=None, exclude_if=is_none)
    """Keeps only the calls of these people. `me` stands for the user."""


class Bucket(Contract):
    slot: str
    """A date, or an hour's ISO start with the zone's offset."""
    provider: str
    """The CLI's id, such as `claude`."""
    model: str
    """The model that answered; empty when the files name none."""
    account: str | None = Field(default=None, exclude_if=is_none)
    """The account's id. Left out unless the request names accounts."""
    totals: Totals
    """Its calls and tokens."""
    cost_usd: float | None
    """Dollars at list prices. Null when a call has no price."""
    cache_savings_usd: float | None
    """The dollars that cache reads saved, against uncached input. Null when a call has no price."""
    sessions: int
    """How many sessions had a call in it."""
    lower_bound_calls: int = Field(default=0, exclude_if=lambda count: not count)
    """The calls of which the files hold too few tokens, so that the sums are too low. Left out if there is none."""


class ModelUsage(Contract):
    provider: str
    """The CLI's id, such as `claude`."""
    model: str
    """The model that answered; empty when the files name none."""
    account: str | None = Field(default=None, exclude_if=is_none)
    """The account's id. Left out unless the request names accounts."""
    totals: Totals
    """Its calls and tokens."""
    cost_usd: float | None
    """Dollars at list prices. Null when a call has no price."""
    price_basis: Literal["exact", "family", "override", "unknown"]
    """The least certain way in which its calls were priced. `family` is an estimate; `override` is the config's."""
    priced_as: str | None
    """The entry of the price table that matched, if any."""
    lower_bound_calls: int = Field(default=0, exclude_if=lambda count: not count)
    """The calls of which the files hold too few tokens, so that the sums are too low. Left out if there is none."""


class ProviderShare(Contract):
    cost_usd: float
    """Dollars of the priced calls."""
    tokens: int
    """Input, cache reads, cache writes and output together."""


class ProjectUsage(Contract):
    folder: str
    """The folder that tells it from every other project."""
    name: str
    """Its name in the config, or else the end of its folder."""
    project_id: str | None
    """Its id in the config. Null for a project that the config does not name."""
    by_provider: dict[str, ProviderShare]
    """What each CLI spent on it, by the CLI's id."""
    totals: Totals
    """Its calls and tokens."""
    cost_usd: float
    """Dollars of the priced calls."""
    unpriced_calls: int
    """The calls that `costUsd` lacks, because their price is unknown."""
    client: str | None = None
    """The client that the config gives it, if any."""
    lower_bound_calls: int = Field(default=0, exclude_if=lambda count: not count)
    """The calls of which the files hold too few tokens, so that the sums are too low. Left out if there is none."""


class Total(Contract):
    totals: Totals
    """The calls and tokens of the period and filters."""
    cost_usd: float | None
    """Dollars of the priced calls. Null when no call with usage has a price."""
    unpriced_calls: int
    """The calls that `costUsd` lacks, because their price is unknown."""
    lower_bound_calls: int = Field(default=0, exclude_if=lambda count: not count)
    """The calls of which the files hold too few tokens, so that the sums are too low. Left out if there is none."""


class GroupUsage(Contract):
    names: dict[str, str]
    """What its calls share, such as `branch` and `month`. The keys are the first columns of the same CSV."""
    totals: Totals
    """Its calls and tokens."""
    cost_usd: float | None
    """Dollars of the priced calls. Null when no call with usage has a price."""
    unpriced_calls: int
    """The calls that `costUsd` lacks, because their price is unknown."""
    sessions: int
    """How many sessions had a call in it."""
    lower_bound_calls: int = Field(default=0, exclude_if=lambda count: not count)
    """The calls of which the files hold too few tokens, so that the sums are too low. Left out if there is none."""


class ScanInfo(Contract):
    at: int | None
    """When the last scan ended, in epoch milliseconds. Null before the first."""
    files: int
    """How many transcript files it found."""
    changed_files: int
    """How many of them were new or had changed."""
    duration_ms: int
    """How long it took."""
    running: bool
    """Whether a scan is under way."""
    failed: bool
    """Whether a folder could not be read, or the ledger not written."""
    skipped_lines: int = 0
    """Lines of transcripts that could not be understood, in all scans."""


class PricingInfo(Contract):
    source: Literal["litellm", "snapshot", "none"]
    """`litellm` is a downloaded table, and `snapshot` the bundled one."""
    fetched_at: int | None
    """When the table was downloaded or made, in epoch milliseconds."""
    models: int
    """How many models it prices."""


class RootInfo(Contract):
    provider: str
    """The CLI's id, such as `claude`."""
    path: str
    """A folder in which transcripts are looked for."""
    status: Literal["ok", "missing", "failed"]
    """Whether it could be read."""
    message: str | None
    """Why it could not, if that is known."""


class ExchangeRate(Contract):
    currency: str
    """Its ISO code, such as `EUR`."""
    rate: float
    """Units of the currency per dollar."""
    date: str | None
    """The day that the rate is for. Null for a rate fixed in the config."""
    fetched_at: int | None
    """When the rate was downloaded, in epoch milliseconds. Null for a fixed rate."""


class AccountInfo(Contract):
    id: str
    """A CLI's default account has the CLI's id."""
    kind: str
    """The CLI's id, such as `claude`."""
    label: str
    """Its name on screen."""
    color: str | None = Field(default=None, exclude_if=is_none)
    """As `#rrggbb`. Left out unless the config gives one."""


class UnknownSpan(Contract):
    """Days whose transcripts were probably deleted before they were read. Their figures may be too low."""

    account: str
    """The account's id."""
    first: str | None
    """The first day, as YYYY-MM-DD. Null for all the time before `last`."""
    last: str
    """The last day."""


class Summary(Contract):
    from_: str
    """The first day, as `YYYY-MM-DD`."""
    to: str
    """The last day, which is included."""
    resolution: Literal["hour", "day"]
    """The length of a bucket."""
    time_zone: str
    """The IANA zone in which days were read."""
    buckets: list[Bucket]
    """One for each hour or day, CLI and model that has usage, in order of time."""
    models: list[ModelUsage]
    """One for each CLI and model, most expensive first."""
    projects: list[ProjectUsage]
    """One for each project, most expensive first."""
    sessions: int
    """How many sessions had a call in the period. The buckets' counts do not add up to it."""
    scan: ScanInfo
    """How the last scan of the transcripts went."""
    pricing: PricingInfo
    """The price table that was used."""
    roots: list[RootInfo]
    """The folders in which transcripts were looked for."""
    rate: ExchangeRate | None
    """From dollars to the chosen currency. Null when that is dollars."""
    accounts: list[AccountInfo]
    """Every account that a call in the ledger names, removed ones too."""
    total: Total | None = None
    """What the buckets add up to, as do the models and the projects. Null only in a document of an older release."""
    unknown: list[UnknownSpan] = Field(default_factory=list)
    """The days of the period for which a missing bucket does not mean that nothing was spent."""
    groups: list[GroupUsage] | None = Field(default=None, exclude_if=is_none)
    """The rows that `--by` asks for. Left out without it."""
