"""What no line of a rollout states outright: a call's start and duration, and the kind of a failure."""

import re

from msgspec import Struct

from adeusage_tui.core.rows import Call
from adeusage_tui.sources.codex.records import TurnError
from adeusage_tui.sources.kit.errors import failure, is_plain_kind
from adeusage_tui.sources.kit.times import Timestamp, epoch_ms_or_zero


class Stopwatch(Struct, gc=False, omit_defaults=True):
    """Times calls. A request goes out just after the last input that was written before the model's first item."""

    input_at: Timestamp = None  # the latest prompt or tool output that no answer has followed
    started_at: Timestamp = None  # of the answer under way
    answered_at: Timestamp = None  # that answer's latest item

    def restart(self, timestamp: Timestamp) -> None:
        self.input_at, self.started_at = timestamp, None

    def note_answer(self, timestamp: Timestamp) -> None:
        if self.started_at is None:
            self.started_at = self.input_at
        self.input_at, self.answered_at = None, timestamp

    def stop(self, call: Call) -> None:
        """Gives a call that was just counted its start and duration."""
        end = call.at
        if self.started_at is None:
            start = epoch_ms_or_zero(self.input_at)
            self.input_at = None
        else:
            start = epoch_ms_or_zero(self.started_at)
            self.started_at = None
            if self.input_at is not None:  # the count waited for the call's tool to finish
                end = epoch_ms_or_zero(self.answered_at)
        if 0 < start <= end:
            call.requested_at, call.duration_ms = start, end - start


_status_in = re.compile(r"(?:unexpected status|exceeded retry limit, last status:) ([1-5]\d\d)\b").match
_api_kind_in = re.compile(r'"type": ?"((?:invalid_request|authentication|permission|rate_limit|server)_error)"').search


def hit_output_limit(error: TurnError) -> bool:
    return (error.message or "").endswith("max_output_tokens")


def describe_error(error: TurnError) -> str:
    """Words a turn's error. Its message may quote the server, so only a status and a known kind are taken from it."""
    message, kind, status = error.message or "", error.codex_error_info, None
    if isinstance(kind, dict) and kind:
        kind, details = next(iter(kind.items()))
        status = details.get("http_status_code") if isinstance(details, dict) else None
    if not isinstance(status, int):
        status = int(match[1]) if (match := _status_in(message)) else 0
    if hit_output_limit(error):
        kind = "max_output_tokens"
    elif not isinstance(kind, str) or kind == "other" or not is_plain_kind(kind):
        kind = match[1] if (match := _api_kind_in(message)) else "error"
    return failure(status, kind)
