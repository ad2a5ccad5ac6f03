"""Asks GitHub Copilot CLI through its headless server."""

from contextlib import suppress
from datetime import UTC, datetime, timedelta

from msgspec import Struct, ValidationError, convert

from adeusage_tui.core.clock import DAY_MS, HOUR_MS, Clock
from adeusage_tui.sources.kit.probing import Channel, Frame, Name, Probe, ProbeError, ProbeResult, cause_in
from adeusage_tui.sources.kit.times import Timestamp, epoch_ms_or_zero

_MAIN_KINDS = ("premium_interactions", "chat")  # the free plan has only the second


class _Quota(Struct, rename="camel"):
    remaining_percentage: float  # below 0 in overage
    entitlement_requests: float | None = None
    is_unlimited_entitlement: bool = False
    reset_date: Timestamp = None


class _Result(Struct, rename="camel"):
    quota_snapshots: dict[Name, _Quota | None]


class _Auth(Struct, rename="camel"):
    auth_errors: list[str] = []


def _ask(channel: Channel, clock: Clock) -> ProbeResult:
    try:
        result = convert(channel.call(_request(1, "account.getQuota")), _Result)
    except ProbeError as error:
        raise ProbeError(_why_signed_out(channel)) if error.cause == "signed-out" else error from None
    now = clock()
    answer = ProbeResult(_fetched_at(result, now))
    quotas = {
        kind: quota
        for kind, quota in result.quota_snapshots.items()
        # An entitlement of -1 is unlimited, and one of 0 is not part of the plan.
        if quota and not quota.is_unlimited_entitlement and quota.entitlement_requests not in (-1, 0)
    }
    main = next((kind for kind in _MAIN_KINDS if kind in quotas), None)
    for kind, quota in quotas.items():
        resets_at, percent = _reset_of(quota, now), 100 - max(quota.remaining_percentage, 0)
        answer.add_window(percent, resets_at, _month_before(resets_at), "" if kind == main else kind)
    return answer


def _request(number: int, method: str) -> Frame:
    return {"jsonrpc": "2.0", "id": number, "method": method, "params": {}}


def _why_signed_out(channel: Channel) -> str:
    """The true cause. The CLI also calls itself signed out when the server could not confirm its login."""
    with suppress(ProbeError, ValidationError):
        if errors := convert(channel.call(_request(2, "account.getCurrentAuth")), _Auth).auth_errors:
            return cause_in(" ".join(errors))
    return "signed-out"


def _fetched_at(result: _Result, now: int) -> int:
    """When the quotas were fetched.

    The CLI answers from a cache for about an hour, and may give that time as the reset.
    """
    dates = (epoch_ms_or_zero(quota.reset_date) for quota in result.quota_snapshots.values() if quota)
    return max((date for date in dates if now - 2 * HOUR_MS < date < now and date % DAY_MS), default=now)


def _reset_of(quota: _Quota, now: int) -> int:
    """A quota's reset. Where the server names none, the CLI gives the time of its fetch, and the 1st (UTC) is taken."""
    if now + HOUR_MS < (named := epoch_ms_or_zero(quota.reset_date)) <= now + 32 * DAY_MS:
        return named
    first = datetime.fromtimestamp(now // 1000, UTC).replace(day=1, hour=0, minute=0, second=0)
    return int((first + timedelta(days=31)).replace(day=1).timestamp()) * 1000


def _month_before(resets_at: int) -> int:
    last_day = datetime.fromtimestamp(resets_at // 1000, UTC).replace(day=1) - timedelta(days=1)
    return last_day.day * DAY_MS


PROBE = Probe(
    ("--headless", "--stdio", "--no-auto-update"),
    _ask,
    headers=True,
    login_variables=("COPILOT_GITHUB_TOKEN", "GH_TOKEN", "GITHUB_TOKEN"),
)
