"""The keys of `config.toml`."""

from collections.abc import Callable
from decimal import Decimal
from typing import Annotated, Any

from msgspec import Meta, Struct, field

from adeusage_tui.config import spellings


def _tidied(tidy: Callable[[Any], object]) -> Meta:
    """Names the function with which `load_config` checks a value and brings it to one spelling."""
    return Meta(extra={"tidy": tidy})


Name = Annotated[str, _tidied(spellings.name)]
Keyword = Annotated[str, _tidied(spellings.keyword)]
Folder = Annotated[str, _tidied(spellings.folder)]
Color = Annotated[str, _tidied(spellings.color)]
Zone = Annotated[str, _tidied(spellings.zone)]
CurrencyCode = Annotated[str, _tidied(spellings.currency_code)]
Days = Annotated[tuple[str, ...], _tidied(spellings.days)]
Hours = Annotated[str, _tidied(spellings.hours)]
Price = Annotated[Decimal, Meta(description="a number of dollars, such as 1.25"), _tidied(spellings.price)]
Positive = Annotated[float, Meta(gt=0, le=1e9, description="a number above 0, such as 12.5")]
Percent = Annotated[int, Meta(ge=1, le=100, description="a whole percentage from 1 to 100")]
DayOfMonth = Annotated[int, Meta(ge=1, le=31, description="a whole number from 1 to 31")]


class Section(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class AccountConfig(Section, frozen=True):
    id: Name
    kind: Keyword
    folder: Folder | None = None  # the CLI's default folder when left out
    label: str | None = None
    color: Color | None = None  # "#rrggbb"
    probe: bool = True
    monthly_price: Positive | None = None  # dollars


class CallLogConfig(Section, frozen=True):
    provider: Keyword
    folder: Folder


class ProjectConfig(Section, frozen=True):
    id: Name
    folders: tuple[Folder, ...]  # may hold `*`
    name: str | None = None
    client: Name | None = None


class ClientConfig(Section, frozen=True):
    name: Name
    folders: tuple[Folder, ...]  # of its projects, which stay apart; may hold `*`


class PriceOverride(Section, frozen=True):
    """Dollars per million tokens, or the model whose price this one has."""

    input: Price | None = None
    output: Price | None = None
    cache_read: Price | None = None
    cache_write: Price | None = None
    cache_write_1h: Price | None = None
    web_search: Price | None = None  # dollars per search
    same_as: Name | None = field(default=None, name="as")


class LimitsConfig(Section, frozen=True):
    probe: bool = True
    working_days: Days = ()  # "mon" … "sun"
    working_hours: Hours | None = None  # "09:00-17:30"


class AlertsConfig(Section, frozen=True):
    enabled: bool = True
    thresholds: tuple[Percent, ...] = (70, 90, 100)
    forecast: bool = True
    reset: bool = True
    task_cost: Positive | None = None  # dollars
    agent_waiting: Positive | None = None  # minutes
    agent_stopped: bool = False
    agent_context: Percent | None = None
    bell: bool = True
    command: str | None = None


class ScopedBudget(Section, frozen=True):
    """Dollars, for one account, project or client."""

    daily: Positive | None = None
    weekly: Positive | None = None
    monthly: Positive | None = None
    billing_day: DayOfMonth | None = None  # that of all budgets when left out


class BudgetsConfig(Section, frozen=True):
    """Dollars."""

    daily: Positive | None = None
    weekly: Positive | None = None
    monthly: Positive | None = None
    billing_day: DayOfMonth = 1
    accounts: dict[str, ScopedBudget] = {}  # these three are by a name that the filter of their kind takes
    projects: dict[str, ScopedBudget] = {}
    clients: dict[str, ScopedBudget] = {}


class Config(Section, frozen=True):
    time_zone: Zone | None = None
    currency: CurrencyCode = "USD"
    exchange_rate: Positive | None = None  # units of `currency` per dollar
    offline: bool = False
    titles: bool = True
    background_scan: bool = True
    theme: Keyword | None = None
    machine: Name | None = None
    person: Name | None = None
    sync_folder: Folder | None = None
    accounts: tuple[AccountConfig, ...] = ()
    call_logs: tuple[CallLogConfig, ...] = ()
    projects: tuple[ProjectConfig, ...] = ()
    clients: tuple[ClientConfig, ...] = ()
    prices: dict[str, PriceOverride] = {}
    limits: LimitsConfig = LimitsConfig()
    alerts: AlertsConfig = AlertsConfig()
    budgets: BudgetsConfig = BudgetsConfig()
