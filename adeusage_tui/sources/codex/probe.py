"""Asks Codex through its app server."""

from typing import Annotated

from msgspec import Meta, Struct, convert

from adeusage_tui import __version__
from adeusage_tui.core.clock import MINUTE_MS, Clock
from adeusage_tui.core.readings import BLOCKED, CREDITS, PLAN, SPEND_CAP
from adeusage_tui.sources.kit.probing import Channel, Name, Probe, ProbeResult
from adeusage_tui.sources.kit.times import Timestamp

_MAIN = "codex"


class _Window(Struct, rename="camel"):
    used_percent: float
    window_duration_mins: Annotated[int, Meta(ge=0, le=10**8)] | None = None
    resets_at: Timestamp = None


class _Credits(Struct):
    unlimited: bool | None = None
    balance: Name | float | None = None

    def text(self) -> str | None:
        return "unlimited" if self.unlimited else None if self.balance is None else str(self.balance)


class _Cap(Struct, rename="camel"):
    remaining_percent: float | None = None
    resets_at: Timestamp = None


class _Limit(Struct, rename="camel"):
    limit_id: Name | None = None
    limit_name: Name | None = None
    primary: _Window | None = None
    secondary: _Window | None = None
    credits: _Credits | None = None
    plan_type: Name | None = None
    individual_limit: _Cap | None = None
    spend_control_reached: bool | None = None
    rate_limit_reached_type: Name | None = None


class _Result(Struct, rename="camel"):
    rate_limits: _Limit
    rate_limits_by_limit_id: dict[Name, _Limit] | None = None
    ordinary_usage_allowed: bool | None = None
    account_id: str | None = None


def _ask(channel: Channel, clock: Clock) -> ProbeResult:
    client = {"name": "adeusage", "version": __version__}
    channel.call({"id": 1, "method": "initialize", "params": {"clientInfo": client}})
    channel.send({"method": "initialized"})
    result = convert(channel.call({"id": 2, "method": "account/rateLimits/read"}), _Result)  # 0.120 rejects params
    answer, main = ProbeResult(clock()), result.rate_limits
    for limit_id, limit in {main.limit_id or _MAIN: main, **(result.rate_limits_by_limit_id or {})}.items():
        scope, name = ("", "") if limit_id.lower() == _MAIN else (limit_id, limit.limit_name or limit_id)
        for window in filter(None, (limit.primary, limit.secondary)):
            duration_ms = (window.window_duration_mins or 0) * MINUTE_MS
            answer.add_window(window.used_percent, window.resets_at, duration_ms, scope, name)
    if (cap := main.individual_limit) and cap.remaining_percent is not None:
        answer.add_window(100 - cap.remaining_percent, cap.resets_at, None, SPEND_CAP)
    refused = main.spend_control_reached or main.rate_limit_reached_type or result.ordinary_usage_allowed is False
    if refused and not any(reading.used >= 1 and reading.scope in ("", SPEND_CAP) for reading in answer.readings):
        answer.add_window(100, None, None, BLOCKED)
    answer.add_login(result.account_id)
    if main.plan_type:
        answer.add_fact(PLAN, main.plan_type)
    answer.add_fact(CREDITS, main.credits.text() if main.credits else None)
    return answer


# With plugins on, the server lists them and may reach GitHub. `--disable` would be fatal where the name is unknown.
PROBE = Probe(("-c", "features.plugins=false", "app-server"), _ask)
