"""The names that `adeusage_tui` offers. Each is promised to every later release."""

from adeusage_tui.api.usage import USAGE_PROVIDERS, Usage
from adeusage_tui.contracts.agents import Agent, ToolRun
from adeusage_tui.contracts.context import Context, ContextPart
from adeusage_tui.contracts.limits import (
    BudgetUse,
    ExtraUsage,
    Forecast,
    LimitsAccount,
    LimitsSnapshot,
    LimitsUnavailable,
    LimitWindow,
    Pace,
    ProviderLimits,
    SessionCost,
    even_pace,
)
from adeusage_tui.contracts.savings import Saving, SavingChange, SavingDetail
from adeusage_tui.contracts.summary import (
    AccountInfo,
    Bucket,
    ExchangeRate,
    ModelUsage,
    PricingInfo,
    ProjectUsage,
    ProviderShare,
    RootInfo,
    ScanInfo,
    Summary,
    SummaryRequest,
)
from adeusage_tui.contracts.tasks import Call, Task, TaskSums
from adeusage_tui.contracts.totals import EMPTY_TOTALS, Totals, add_totals, total_tokens_of
from adeusage_tui.core.errors import AdeusageError, InputError

__all__ = [
    "EMPTY_TOTALS",
    "USAGE_PROVIDERS",
    "AccountInfo",
    "AdeusageError",
    "Agent",
    "Bucket",
    "BudgetUse",
    "Call",
    "Context",
    "ContextPart",
    "ExchangeRate",
    "ExtraUsage",
    "Forecast",
    "InputError",
    "LimitWindow",
    "LimitsAccount",
    "LimitsSnapshot",
    "LimitsUnavailable",
    "ModelUsage",
    "Pace",
    "PricingInfo",
    "ProjectUsage",
    "ProviderLimits",
    "ProviderShare",
    "RootInfo",
    "Saving",
    "SavingChange",
    "SavingDetail",
    "ScanInfo",
    "SessionCost",
    "Summary",
    "SummaryRequest",
    "Task",
    "TaskSums",
    "ToolRun",
    "Totals",
    "Usage",
    "add_totals",
    "even_pace",
    "total_tokens_of",
]
