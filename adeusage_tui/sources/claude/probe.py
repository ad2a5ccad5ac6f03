"""Asks Claude Code through the control requests of its stream-json mode."""

from typing import Any

from msgspec import Struct, ValidationError, convert

from adeusage_tui.core.clock import Clock
from adeusage_tui.core.readings import EXTRA_USAGE, PLAN, ExtraUsage, claude_window
from adeusage_tui.sources.kit.probing import Amount, Channel, Frame, Name, Probe, ProbeError, ProbeResult, cause_in
from adeusage_tui.sources.kit.times import Stamp

# Without these the CLI saves a session, runs the user's hooks and MCP servers, and deletes old transcripts.
_ARGUMENTS = (
    *("-p", "--input-format", "stream-json", "--output-format", "stream-json", "--verbose"),
    *("--no-session-persistence", "--strict-mcp-config"),
    *("--settings", '{"disableAllHooks":true,"cleanupPeriodDays":36500}'),
)


class _Window(Struct):
    utilization: Amount | None = None
    resets_at: Stamp = None
    display_name: Name = ""


class _Extra(Struct):
    is_enabled: bool = False
    monthly_limit: Amount | None = None  # cents
    used_credits: Amount | None = None
    currency: Name | None = None


class _Limits(Struct):
    rate_limits_available: bool
    subscription_type: Name | None = None
    rate_limits: dict[Name, Any] | None = None


def _ask(channel: Channel, clock: Clock) -> ProbeResult:
    account = _request(channel, "probe-1", {"subtype": "initialize"}).get("account")
    usage = convert(_request(channel, "probe-2", {"subtype": "get_usage", "skip_behaviors": True}), _Limits)
    if not usage.rate_limits_available:
        raise ProbeError("api-key" if isinstance(account, dict) and account.get("apiKeySource") else "signed-out")
    if usage.rate_limits is None:
        raise ProbeError("unreachable")
    answer = ProbeResult(clock())
    answer.add_fact(PLAN, usage.subscription_type)
    answer.add_fact(EXTRA_USAGE, _extra_usage(convert(usage.rate_limits.pop("extra_usage", None) or {}, _Extra)))
    for window in convert(usage.rate_limits.pop("model_scoped", None) or [], list[_Window]):
        if window.display_name:
            _add(answer, f"seven_day_{window.display_name}", window)
    for key, value in usage.rate_limits.items():
        try:
            _add(answer, key, convert(value or {}, _Window))
        except ValidationError:
            if key in ("five_hour", "seven_day"):  # any other key may be a new one that is no window
                raise
    return answer


def _request(channel: Channel, request_id: str, request: Frame) -> Frame:
    def is_reply(frame: Frame) -> bool:
        return isinstance(reply := frame.get("response"), dict) and reply.get("request_id") == request_id

    channel.send({"type": "control_request", "request_id": request_id, "request": request})
    reply = channel.wait_for(is_reply)["response"]
    if reply.get("subtype") == "error":
        raise ProbeError(cause_in(str(reply.get("error"))))
    return convert(reply.get("response"), Frame)


def _add(answer: ProbeResult, key: str, window: _Window) -> None:
    if window.utilization is not None:
        scope, duration_ms = claude_window(key)
        answer.add_window(window.utilization, window.resets_at, duration_ms, scope, window.display_name)


def _extra_usage(extra: _Extra) -> str | None:
    if not extra.is_enabled or extra.used_credits is None:
        return None
    return ExtraUsage(extra.used_credits / 100, (extra.monthly_limit or 0) / 100, extra.currency or "USD").to_text()


PROBE = Probe(
    _ARGUMENTS,
    _ask,
    env={"DISABLE_AUTOUPDATER": "1"},
    login_variables=("CLAUDE_CODE_OAUTH_TOKEN", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"),
    unset=("CLAUDECODE",),  # some versions refuse to start inside another session
    traffic_switch="CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
)
