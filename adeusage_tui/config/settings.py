"""The keys of `config.toml`."""

from decimal import Decimal
from typing import Annotated

from msgspec import Meta, Struct

Name = Annotated[str, Meta(min_length=1)]
Positive = Annotated[float, Meta(gt=0, le=1e9)]


class Section(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class AccountConfig(Section, frozen=True):
    id: Name
    kind: Name
    folder: Name | None = None  # the CLI's default folder when left out
    label: str | None = None
    color: str | None = None
    probe: bool = True
    monthly_price: Positive | None = None  # dollars


class CallLogConfig(Section, frozen=True):
    provider: Name
    folder: Name


class ProjectConfig(Section, frozen=True):
    id: Name
    folders: tuple[Name, ...]
    name: str | None = None


class PriceOverride(Section, frozen=True):
    """Dollars per million tokens."""

    input: Decimal
    output: Decimal
    cache_read: Decimal | None = None
    cache_write: Decimal | None = None
    cache_write_1h: Decimal | None = None
    web_search: Decimal | None = None  # dollars per search


class LimitsConfig(Section, frozen=True):
    probe: bool = True
    working_days: tuple[str, ...] = ()  # "mon" … "sun"
    working_hours: str | None = None  # "09:00-17:30"


class AlertsConfig(Section, frozen=True):
    enabled: bool = True
    thresholds: tuple[Annotated[int, Meta(ge=1, le=100)], ...] = (70, 90, 100)
    forecast: bool = True
    reset: bool = True
    task_cost: Positive | None = None  # dollars
    bell: bool = True
    command: str | None = None


class BudgetsConfig(Section, frozen=True):
    """Dollars."""

    daily: Positive | None = None
    weekly: Positive | None = None
    monthly: Positive | None = None
    billing_day: Annotated[int, Meta(ge=1, le=31)] = 1


class Config(Section, frozen=True):
    time_zone: str | None = None
    currency: str = "USD"
    exchange_rate: Positive | None = None  # units of `currency` per dollar
    offline: bool = False
    titles: bool = True
    theme: str | None = None
    machine: Name | None = None
    sync_folder: Name | None = None
    accounts: tuple[AccountConfig, ...] = ()
    call_logs: tuple[CallLogConfig, ...] = ()
    projects: tuple[ProjectConfig, ...] = ()
    prices: dict[str, PriceOverride] = {}  # noqa: RUF012 - msgspec copies it
    limits: LimitsConfig = LimitsConfig()
    alerts: AlertsConfig = AlertsConfig()
    budgets: BudgetsConfig = BudgetsConfig()
