"""The plan's limits, which Codex repeats with every count."""

import re
from collections.abc import Iterator
from typing import Annotated
from zlib import crc32

from msgspec import Meta, Raw, Struct
from msgspec.json import Decoder

from adeusage_tui.core.clock import MINUTE_MS, SECOND_MS
from adeusage_tui.core.fields import EARLIEST_MS
from adeusage_tui.core.readings import BLOCKED, CREDITS, LISTED, PLAN, SPARK, SPEND_CAP, Fact, Reading, possible_reading
from adeusage_tui.sources.kit.errors import BadRecordError
from adeusage_tui.sources.kit.found import Found
from adeusage_tui.sources.kit.records import decode_line
from adeusage_tui.sources.kit.resets import reset_in_words
from adeusage_tui.sources.kit.times import Timestamp, epoch_ms, epoch_ms_or_zero, latest_possible_ms

_Span = Annotated[int, Meta(ge=0, le=10**8)]
_REFUSAL = re.compile(r"hit your usage limit(?: for (?P<name>\S{1,60}?)\. )?.*try again (?P<reset>.+)", re.I | re.S)


class _Window(Struct, gc=False):
    used_percent: float
    window_minutes: _Span | None = None
    resets_at: Timestamp = None
    resets_in_seconds: _Span | None = None  # before there was `resets_at`


class _Cap(Struct, gc=False):
    remaining_percent: float | None = None
    resets_at: Timestamp = None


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
    individual_limit: _Cap | None = None
    spend_control_reached: bool | None = None
    rate_limit_reached_type: str | None = None


_LIMITS = Decoder[_Limits | None](_Limits | None, strict=False)


class LimitsState(Struct):
    """What a thread last reported. A count that repeats both checksums followed no answer, and is no reading."""

    limits: int = 0
    counters: int = 0
    full_until: int = 0  # the reset of a full window, which explains any refusal until then


class LimitsReader:
    """Makes readings of the limits on a thread's lines. A run of equal ones gives two: at its start and at its end."""

    def __init__(self, found: Found, state: LimitsState) -> None:
        self._found = found
        self._state = state
        self._latest_ms = latest_possible_ms()
        self._limits: _Limits | None = None
        self._model = ""
        self._repeated_at: Timestamp = None

    def see(self, raw: Raw, timestamp: Timestamp, counters: Raw, model: str) -> None:
        """Takes the limits that came with a token count."""
        state, limits_sum, counters_sum = self._state, crc32(raw), crc32(counters)
        answered, repeated = counters_sum != state.counters and len(counters) > len("null"), limits_sum == state.limits
        state.limits, state.counters = limits_sum, counters_sum
        if repeated and (self._limits or not answered):
            self._repeated_at = timestamp if answered else self._repeated_at
            return
        self.flush()
        self._limits = None
        self._limits, self._model = decode_line(_LIMITS, bytes(raw)) if raw else None, model
        if self._limits and not self._report(self._limits, epoch_ms(timestamp), answered):
            raise BadRecordError("impossible time")

    def see_error(self, message: object, timestamp: Timestamp) -> None:
        """Makes a reading of a refusal, which names its reset in the machine's own zone, but not its window."""
        at, refusal = epoch_ms_or_zero(timestamp), _REFUSAL.search(str(message)[:1000])
        if refusal and self._state.full_until < at <= self._latest_ms and (end := reset_in_words(refusal["reset"], at)):
            self.flush()
            name = refusal["name"] or ""
            self._found.readings.append(Reading(at, 1.0, end, None, name.lower() or BLOCKED, name))

    def flush(self) -> None:
        """Reports the end of the present run of equal limits."""
        if self._limits and self._repeated_at:
            self._report(self._limits, epoch_ms_or_zero(self._repeated_at), True)
        self._repeated_at = None

    def _report(self, limits: _Limits, at: int, answered: bool) -> bool:
        """Adds the readings and facts of one moment. False if that moment is impossible."""
        if not EARLIEST_MS <= at <= self._latest_ms:
            return False
        scope, name = _scope_of(limits, self._model)
        listed = list(_windows(limits, at, scope, name))
        if listed and all(reading and (reading.resets_at or at) >= at for reading in listed):
            self._found.facts.append(Fact(LISTED + scope, "", at))
        if (cap := limits.individual_limit) and cap.remaining_percent is not None:
            percent = 100 - cap.remaining_percent
            listed.append(possible_reading(at, percent, epoch_ms_or_zero(cap.resets_at), None, SPEND_CAP))
        readings = [reading for reading in listed if reading and (reading.resets_at or at) >= at]
        if readings:
            self._state.full_until = max(reading.resets_at or at if reading.used >= 1 else 0 for reading in readings)
        if not (limits.spend_control_reached or limits.rate_limit_reached_type):
            self._found.facts += [Fact(LISTED + BLOCKED, "", at)] * answered
        elif self._state.full_until < at:
            readings.append(Reading(at, 1.0, None, None, BLOCKED))
        self._found.readings += readings
        if limits.plan_type:
            self._found.facts.append(Fact(PLAN, limits.plan_type, at))
        if (credits := limits.credits) and (credits.unlimited or credits.balance is not None):
            self._found.facts.append(Fact(CREDITS, "unlimited" if credits.unlimited else str(credits.balance), at))
        return True


def _scope_of(limits: _Limits, model: str) -> tuple[str, str]:
    """The scope and its name. Some versions report a side model's own windows under the main limit's id."""
    if (limit_id := (limits.limit_id or "codex").lower()) != "codex":
        return limit_id, limits.limit_name or limit_id
    return (SPARK, model) if "spark" in model.lower() else ("", "")


def _windows(limits: _Limits, at: int, scope: str, name: str) -> Iterator[Reading | None]:
    for window in filter(None, (limits.primary, limits.secondary)):
        resets_at = epoch_ms_or_zero(window.resets_at) if window.resets_at else None
        if not resets_at and window.resets_in_seconds is not None:
            resets_at = at + window.resets_in_seconds * SECOND_MS
        duration_ms = (window.window_minutes or 0) * MINUTE_MS
        yield possible_reading(at, window.used_percent, resets_at, duration_ms, scope, name)
