"""A failed turn as a status and a kind."""

import re

from adeusage_tui.sources.codex.lines import TurnError

_is_name = re.compile(r"[a-z_]{1,40}").fullmatch
_status_in = re.compile(r"(?:unexpected status|exceeded retry limit, last status:) ([1-5]\d\d)\b").match
_api_kind_in = re.compile(r'"type": ?"((?:invalid_request|authentication|permission|rate_limit|server)_error)"').search


def hit_output_limit(error: TurnError) -> bool:
    return (error.message or "").endswith("max_output_tokens")


def describe_error(error: TurnError) -> str:
    """The message may quote the server, so only a status and a known kind are taken from it."""
    message, kind, status = error.message or "", error.codex_error_info, None
    if isinstance(kind, dict) and kind:
        kind, details = next(iter(kind.items()))
        status = details.get("http_status_code") if isinstance(details, dict) else None
    if not isinstance(status, int):
        status = int(match[1]) if (match := _status_in(message)) else 0
    if hit_output_limit(error):
        kind = "max_output_tokens"
    elif not isinstance(kind, str) or kind == "other" or not _is_name(kind):
        kind = match[1] if (match := _api_kind_in(message)) else "error"
    return f"{status} {kind}" if 100 <= status <= 599 else kind
