"""What a gauge means for the rest of the day, in plain words."""

from typing import Literal, NamedTuple

from adeusage_tui.core.clock import DAY_MS, HOUR_MS
from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.limits.gauges import Gauge
from adeusage_tui.reports.limits.working_hours import shifts
from adeusage_tui.text.dates import short_time, when
from adeusage_tui.text.figures import share_text, short_span

Tone = Literal["good", "warn", "bad", "unknown"]


class Verdict(NamedTuple):
    tone: Tone
    text: str
    brief: str  # the same, for a narrow pane
    allowance: str = ""  # what can be spent so that it lasts


def verdict_of(view: LedgerView, gauge: Gauge) -> Verdict:
    window, now = gauge.window, view.now
    if gauge.expired:
        return Verdict("unknown", f"ended {short_span(now - window.ends_at)} ago, with no reading since", "no reading")
    if gauge.is_full:
        return _full(view, gauge)
    if window.stale:
        return Verdict("unknown", "the reading is stale, so there may be less left", "stale reading")
    if not gauge.span:
        return Verdict("unknown", "no forecast without a reset time and a length", "no forecast")
    end, ahead, allowance = gauge.span[1], gauge.forecast, _allowance(view, gauge, gauge.span[1])
    if not ahead:
        return Verdict("unknown", "too few readings for a forecast", "too few readings", allowance)
    if ahead.full_at is not None:
        if ahead.full_at <= now:
            return Verdict("bad", "may be full by now at this rate", "may be full", allowance)
        brief = f"full {when(ahead.full_at, now, view.zone)}"
        return Verdict("warn", f"{brief} at this rate, {short_span(end - ahead.full_at)} early", brief, allowance)
    if gauge.partial:
        return Verdict("unknown", "some calls have no price, so less is left than shown", "prices missing")
    left = amount(view, gauge, max(1 - ahead.at_reset, 0))
    if not ahead.rate:
        return Verdict("good", f"not rising: {left} left at the reset", "not rising", allowance)
    return Verdict("good", f"lasts at this rate, with about {left} left", f"lasts, ≈{left} left", allowance)


def amount(view: LedgerView, gauge: Gauge, share: float) -> str:
    """A part of a gauge: money for a budget, else a percentage."""
    return view.currency.show(share * gauge.budget) if gauge.budget else share_text(share)


def _full(view: LedgerView, gauge: Gauge) -> Verdict:
    window = gauge.window
    if gauge.budget and window.used > 1:
        over = f"over by {view.currency.show((window.used - 1) * gauge.budget, partial=gauge.partial)}"
        return Verdict("bad", over, over)
    if window.resets_at is None:
        return Verdict("bad", "full, and the reset time is not known", "full")
    until = f"full until {short_time(window.resets_at, view.now, view.zone)}"
    return Verdict("bad", f"{until}, {short_span(window.resets_at - view.now)} from now", until)


def _allowance(view: LedgerView, gauge: Gauge, end: int) -> str:
    left_ms, limits = end - view.now, view.config.limits
    if gauge.partial or left_ms < HOUR_MS:
        return ""
    count, unit = (left_ms / DAY_MS, "a day") if left_ms > DAY_MS else (left_ms / HOUR_MS, "an hour")
    if gauge.working_pace is not None and (spans := shifts(view.now, end, limits, view.zone)):
        count, unit = len(spans), "a working day"
    return f"{amount(view, gauge, (1 - gauge.window.used) / count)} {unit} would last"
