"""Failed requests as a status and a kind, and a used-up plan as a reading."""

import re

from adeusage_tui.core.readings import Reading, claude_window
from adeusage_tui.sources.claude.lines import Quota, SyntheticLine
from adeusage_tui.sources.kit.times import epoch_ms_or_zero

_KINDS = {
    400: "invalid_request_error",
    401: "authentication_error",
    402: "billing_error",
    403: "permission_error",
    404: "not_found_error",
    413: "request_too_large",
    429: "rate_limit_error",
    500: "api_error",
    504: "timeout_error",
    529: "overloaded_error",
}
_OUTPUT_LIMIT_IN_VERSION_1 = "API Error: Claude's response exceeded"
_is_name = re.compile(r"[a-z_]{1,40}").fullmatch
_status_in = re.compile(r"API Error:? \(?(\d{3})\b").match


def retry_error(error: object) -> str:
    """For a `system` line about an attempt that was repeated."""
    if not isinstance(error, dict):
        return "error"
    if error.get("connection"):
        return "connection_error"
    return _describe(error.get("status"), next((kind for kind in _KINDS.values() if f'"{kind}"' in str(error)), None))


def final_error(line: SyntheticLine) -> str:
    """For the line that ends a turn. Older versions have the status only in its text."""
    status = line.api_error_status
    if status is None and (match := _status_in(line.message.text)):
        status = int(match[1])
    return _describe(status, line.api_error_type, line.error)


def reports_output_limit(line: SyntheticLine) -> bool:
    """Such a line is worded as an error, but tells of an answer that came and was cut off."""
    return line.api_error == "max_output_tokens" or line.message.text.startswith(_OUTPUT_LIMIT_IN_VERSION_1)


def limit_reading(quota: Quota | None, at: int) -> Reading | None:
    if quota is None or quota.status != "rejected" or not quota.rate_limit_type:
        return None
    scope, duration_ms = claude_window(quota.rate_limit_type)
    return Reading(at, 1.0, epoch_ms_or_zero(quota.resets_at) or None, duration_ms, scope)


def _describe(status: object, kind: object, vague_kind: object = None) -> str:
    """Only a plain name passes as the kind, so that no words of the server's get through."""
    code = status if isinstance(status, int) and 100 <= status <= 599 else 0
    names = (kind, _KINDS.get(code), vague_kind)
    name = next((name for name in names if isinstance(name, str) and name != "unknown" and _is_name(name)), "error")
    return f"{code} {name}" if code else name
