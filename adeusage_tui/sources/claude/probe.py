"""Asks Claude Code through the control requests of its stream-json mode."""

import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct, ValidationError, convert

from adeusage_tui.core.clock import Clock
from adeusage_tui.core.money import decimals_of
from adeusage_tui.core.readings import PLAN, ExtraUsage, claude_window
from adeusage_tui.sources.kit.probing import Amount, Channel, Frame, Name, Probe, ProbeError, ProbeResult, cause_in
from adeusage_tui.sources.kit.times import Timestamp

# Without these the CLI saves a session, runs the user's hooks and MCP servers, and deletes old transcripts.
_ARGUMENTS = (
    *("-p", "--input-format", "stream-json", "--output-format", "stream-json", "--verbose"),
    *("--no-session-persistence", "--strict-mcp-config"),
    *("--settings", '{"disableAllHooks":true,"cleanupPeriodDays":36500}'),
)
_CLOUDS = ("BEDROCK", "VERTEX", "FOUNDRY", "MANTLE", "ANTHROPIC_AWS", "ANTHROPIC_GOOGLE_CLOUD")
_KEY_VARIABLES = ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN")


class _Window(Struct):
    utilization: float | None = None
    resets_at: Timestamp = None
    display_name: Name = ""


class _Extra(Struct):
    is_enabled: bool = False
    monthly_limit: Amount | None = None  # in the currency's smallest unit
    used_credits: Amount | None = None
    currency: Name | None = None
    decimal_places: Annotated[int, Meta(ge=0, le=9)] | None = None


class _Account(Struct, rename="camel"):
    api_provider: str | None = None
    api_key_source: Any = None
    email: Any = None
    organization: Any = None


class _Limits(Struct):
    rate_limits_available: bool
    subscription_type: Name | None = None
    rate_limits: dict[Name, Any] | None = None


def _rules_out(folder: Path, env: Mapping[str, str]) -> str:
    """Why the CLI must not be asked, or "".

    On a cloud's API it makes billed calls as it starts, and may run a sign-in.
    """
    return _cause_in_settings([folder / "settings.json"], env)


def _managed_rules_out(shared: Path) -> str:
    files = []
    for folder in (shared / "claude-code", shared / "ClaudeCode"):  # Linux has the first name
        with suppress(OSError):
            files += [folder / "managed-settings.json", *sorted(folder.glob("managed-settings.d/*.json"))]
    return _cause_in_settings(files, {})


def _cause_in_settings(files: list[Path], env: Mapping[str, str]) -> str:
    """The cause `cloud` or `api-key` if the settings show one. A later file outranks an earlier one.

    A file that is not JSON is passed over, as Claude Code does.
    """
    settings: Frame = {}
    variables: Frame = dict(env)
    for file in files:
        with suppress(OSError, ValueError, RecursionError, ValidationError):
            own = convert(json.loads(file.read_bytes()), Frame)
            variables |= convert(own.get("env") or {}, Frame)
            settings |= own
    switches = (str(variables.get(f"CLAUDE_CODE_USE_{cloud}")).strip().lower() for cloud in _CLOUDS)
    if any(switch in ("1", "true", "yes", "on") for switch in switches):
        return "cloud"
    return "api-key" if settings.get("apiKeyHelper") or any(map(variables.get, _KEY_VARIABLES)) else ""


def _ask(channel: Channel, clock: Clock) -> ProbeResult:
    account = convert(_request(channel, "probe-1", {"subtype": "initialize"}).get("account") or {}, _Account)
    if account.api_provider not in (None, "firstParty"):
        raise ProbeError("cloud")
    has_key = account.api_key_source not in (None, "", "none")
    try:
        usage = convert(_request(channel, "probe-2", {"subtype": "get_usage", "skip_behaviors": True}), _Limits)
    except ProbeError as error:
        raise ProbeError("api-key") if has_key and error.cause == "unsupported" else error from None
    if not usage.rate_limits_available:
        raise ProbeError("api-key" if has_key else "signed-out")
    if usage.rate_limits is None:
        raise ProbeError("unreachable")
    answer = ProbeResult(clock())
    answer.add_fact(PLAN, usage.subscription_type)
    answer.add_login(account.email, account.organization)
    extra = _extra_usage(convert(usage.rate_limits.pop("extra_usage", None) or {}, _Extra))
    for window in convert(usage.rate_limits.pop("model_scoped", None) or [], list[_Window]):
        if window.display_name:
            _add(answer, f"seven_day_{window.display_name}", window)
    for key, value in usage.rate_limits.items():
        try:
            _add(answer, key, convert(value or {}, _Window))
        except ValidationError:
            if key in ("five_hour", "seven_day"):  # any other key may be a new one that is no window
                raise
    answer.add_extra_usage(extra)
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
    scope, duration_ms = claude_window(key)
    if window.utilization is not None and duration_ms:  # the other keys are code names for one-time credit
        answer.add_window(window.utilization, window.resets_at, duration_ms, scope, window.display_name)


def _extra_usage(extra: _Extra) -> ExtraUsage | None:
    if not extra.is_enabled or extra.used_credits is None:
        return None
    currency = (extra.currency or "USD").upper()
    unit = 10 ** (decimals_of(currency) if extra.decimal_places is None else extra.decimal_places)
    return ExtraUsage(extra.used_credits / unit, (extra.monthly_limit or 0) / unit or None, currency)


PROBE = Probe(
    _ARGUMENTS,
    _ask,
    env={"DISABLE_AUTOUPDATER": "1"},
    login_variables=("CLAUDE_CODE_OAUTH_TOKEN", *_KEY_VARIABLES),
    unset=("CLAUDECODE",),  # some versions refuse to start inside another session
    traffic_switch="CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
    rules_out=_rules_out,
    managed_rules_out=_managed_rules_out,
)
