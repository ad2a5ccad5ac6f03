"""The plan's limits, which Codex repeats with every count."""

from typing import Annotated

from msgspec import Meta, Raw, Struct
from msgspec.json import Decoder

from adeusage_tui.core.clock import MINUTE_MS, SECOND_MS
from adeusage_tui.core.fields import EARLIEST_MS
from adeusage_tui.core.readings import CREDITS, PLAN, Fact, Reading
from adeusage_tui.sources.kit.errors import BadRecordError
from adeusage_tui.sources.kit.found import Found
from adeusage_tui.sources.kit.records import decode_line
from adeusage_tui.sources.kit.times import Stamp, epoch_ms, epoch_ms_or_zero, latest_possible_ms

_Span = Annotated[int, Meta(ge=0, le=10**8)]


class _Window(Struct, gc=False):
    used_percent: Annotated[float, Meta(ge=0, le=10_000)]
    window_minutes: _Span | None = None
    resets_at: Stamp = None
    resets_in_seconds: _Span | None = None  # before there was `resets_at`


class _Credits(Struct, gc=False):
    unlimited: bool | None = None
    balance: str | float | None = None


class _Limits(Struct, gc=False):
    limit_id: str | None = None
    limit_name: str | None = None
    primary: _Window | None = None
    secondary: _Window | None = None
    credits: _Credits | None = None
    plan_type: str | None = None


_LIMITS = Decoder[_Limits | None](_Limits | None, strict=False)


class LimitsReader:
    """Reports a run of equal limits at its first and at its latest time."""

    def __init__(self, found: Found) -> None:
        self._found = found
        self._latest_ms = latest_possible_ms()
        self._raw = Raw()
        self._limits: _Limits | None = None
        self._repeated_at: Stamp = None

    def see(self, raw: Raw, timestamp: Stamp) -> None:
        if raw == self._raw:
            self._repeated_at = timestamp
            return
        self.flush()
        limits = decode_line(_LIMITS, bytes(raw)) if raw else None
        self._raw, self._limits = raw, limits
        if limits and not self._report(limits, epoch_ms(timestamp)):
            raise BadRecordError("impossible time")

    def flush(self) -> None:
        if self._limits and self._repeated_at:
            self._report(self._limits, epoch_ms_or_zero(self._repeated_at))
        self._repeated_at = None

    def _report(self, limits: _Limits, at: int) -> bool:
        if not EARLIEST_MS <= at <= self._latest_ms:
            return False
        scope = (limits.limit_id or "").lower()
        scope, name = ("", "") if scope in ("", "codex") else (scope, limits.limit_name or "")
        for window in (limits.primary, limits.secondary):
            if window:
                resets_at = epoch_ms_or_zero(window.resets_at) if window.resets_at else None
                if not resets_at and window.resets_in_seconds is not None:
                    resets_at = at + window.resets_in_seconds * SECOND_MS
                duration_ms = window.window_minutes * MINUTE_MS if window.window_minutes else None
                used = min(window.used_percent / 100, 1.0)
                self._found.readings.append(Reading(at, used, resets_at or None, duration_ms, scope, name))
        if limits.plan_type:
            self._found.facts.append(Fact(PLAN, limits.plan_type, at))
        if (credits := limits.credits) and (credits.unlimited or credits.balance is not None):
            self._found.facts.append(Fact(CREDITS, "unlimited" if credits.unlimited else str(credits.balance), at))
        return True
