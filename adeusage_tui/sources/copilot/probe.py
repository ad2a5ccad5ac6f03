"""Asks GitHub Copilot CLI through its headless server."""

from datetime import UTC, datetime, timedelta

from msgspec import Struct, convert

from adeusage_tui.core.clock import DAY_MS, Clock
from adeusage_tui.core.fields import EARLIEST_MS
from adeusage_tui.sources.kit.probing import Channel, Name, Probe, ProbeResult
from adeusage_tui.sources.kit.times import Stamp, epoch_ms_or_zero, latest_possible_ms

_MAIN = "premium_interactions"


class _Quota(Struct, rename="camel"):
    remaining_percentage: float  # below 0 in overage
    entitlement_requests: float | None = None
    is_unlimited_entitlement: bool = False
    reset_date: Stamp = None


class _Result(Struct, rename="camel"):
    quota_snapshots: dict[Name, _Quota | None]


def _ask(channel: Channel, clock: Clock) -> ProbeResult:
    result = convert(channel.call({"jsonrpc": "2.0", "id": 1, "method": "account.getQuota", "params": {}}), _Result)
    answer = ProbeResult(clock())
    for kind, quota in result.quota_snapshots.items():
        # An entitlement of -1 is unlimited, and one of 0 is not part of the plan.
        if quota and not quota.is_unlimited_entitlement and quota.entitlement_requests not in (-1, 0):
            resets_at = epoch_ms_or_zero(quota.reset_date)
            if not max(answer.at, EARLIEST_MS) < resets_at <= latest_possible_ms():
                resets_at = 0  # the figure is current, whatever date comes with it
            scope = "" if kind == _MAIN else kind
            answer.add_window(100 - quota.remaining_percentage, resets_at, _month_before(resets_at), scope)
    return answer


def _month_before(resets_at: int) -> int:
    last_day = datetime.fromtimestamp(resets_at // 1000, UTC).replace(day=1) - timedelta(days=1)
    return last_day.day * DAY_MS


PROBE = Probe(
    ("--headless", "--stdio", "--no-auto-update"),
    _ask,
    headers=True,
    login_variables=("COPILOT_GITHUB_TOKEN", "GH_TOKEN", "GITHUB_TOKEN"),
)
