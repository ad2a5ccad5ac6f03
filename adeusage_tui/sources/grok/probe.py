"""Asks Grok through its agent protocol."""

from msgspec import Struct, convert

from adeusage_tui.core.clock import DAY_MS, Clock
from adeusage_tui.core.readings import CREDITS, PLAN, ExtraUsage
from adeusage_tui.sources.kit.probing import Amount, Channel, Name, Probe, ProbeResult
from adeusage_tui.sources.kit.times import Timestamp, epoch_ms_or_zero


class _Cents(Struct):
    val: float = 0  # left out when it is zero


class _Period(Struct):
    start: Timestamp = None
    end: Timestamp = None


class _Config(Struct, rename="camel"):
    credit_usage_percent: Amount | None = None
    current_period: _Period | None = None
    on_demand_cap: _Cents | None = None
    on_demand_used: _Cents | None = None
    prepaid_balance: _Cents | None = None
    # Older servers give these instead of a percentage and a period.
    monthly_limit: _Cents | None = None
    used: _Cents | None = None
    billing_period_start: Timestamp = None
    billing_period_end: Timestamp = None


class _Result(Struct):
    config: _Config | None = None
    subscription_tier: Name | None = None


def _ask(channel: Channel, clock: Clock) -> ProbeResult:
    hello = {"protocolVersion": 1, "clientCapabilities": {}}
    channel.call({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello})
    reply = channel.call({"jsonrpc": "2.0", "id": 2, "method": "_x.ai/billing", "params": {}})
    result, answer = convert(reply, _Result, strict=False), ProbeResult(clock())
    config = result.config or _Config()
    percent = config.credit_usage_percent
    if percent is None and (limit := _dollars(config.monthly_limit)):
        percent = 100 * _dollars(config.used) / limit
    if percent is None and config.current_period:
        percent = 0  # like any zero, it is left out
    if percent is not None:
        period = config.current_period or _Period(config.billing_period_start, config.billing_period_end)
        start, end = epoch_ms_or_zero(period.start), epoch_ms_or_zero(period.end)
        answer.add_window(percent, end, end - start if 0 < end - start <= 366 * DAY_MS else None)
    cap, balance = _dollars(config.on_demand_cap), _dollars(config.prepaid_balance)
    answer.add_fact(PLAN, result.subscription_tier)
    answer.add_extra_usage(ExtraUsage(_dollars(config.on_demand_used), cap) if cap else None)
    answer.add_fact(CREDITS, f"${balance:,.2f}" if balance else None)
    return answer


def _dollars(amount: _Cents | None) -> float:
    return abs(amount.val) / 100 if amount else 0


# A shared leader process would run the user's sign-in command when signed out.
PROBE = Probe(("--no-auto-update", "agent", "--no-leader", "stdio"), _ask)
