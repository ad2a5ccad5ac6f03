"""What a gauge means, in a few plain words."""

from typing import Literal, NamedTuple

from adeusage_tui.core.clock import HOUR_MS
from adeusage_tui.core.pace import used_percent
from adeusage_tui.core.windows import Level, level_of
from adeusage_tui.reports.limits.gauges import Gauge
from adeusage_tui.text.dates import short_time, when
from adeusage_tui.text.figures import share_text, short_span
from adeusage_tui.text.money import Locale

Tone = Literal["good", "warn", "bad", "unknown"]

TONE_SIGNS: dict[Tone, str] = {"good": "✓", "warn": "▲", "bad": "✕", "unknown": "?"}
_NEAR_MS = 3 * HOUR_MS
_TONES: dict[Level, Tone] = {"ok": "good", "amber": "warn", "red": "bad"}


class Verdict(NamedTuple):
    tone: Tone
    text: str  # at most some 25 characters, so that a narrow pane can keep it


def verdict_of(locale: Locale, gauge: Gauge) -> Verdict:
    window, ahead = gauge.window, gauge.forecast
    if gauge.expired:
        return Verdict("unknown", "not read since reset")
    if gauge.is_full:
        return Verdict("warn" if window.stops == "nothing" else "bad", _full(locale, gauge))
    if window.stale:
        tone = "unknown" if window.level == "ok" else _TONES[window.level]
        return Verdict(tone, f"as of {short_span(locale.now - window.checked_at)} ago")
    if ahead and ahead.full_at is not None:
        word = "spent" if gauge.budget else "full"
        if ahead.full_at <= locale.now:
            return Verdict("bad", f"may be {word} by now")
        is_near = window.level == "red" or ahead.full_at - locale.now < _NEAR_MS
        return Verdict("bad" if is_near else "warn", f"{word} {when(ahead.full_at, locale.now, locale.zone)}")
    if gauge.partial:
        lack = "some days unknown" if gauge.has_unknown_days else "some calls unpriced"
        return Verdict("unknown" if window.level == "ok" else _TONES[window.level], lack)
    if not ahead:
        return Verdict(_TONES[window.level], f"{gauge_amount(locale, gauge, gauge.left)} left")
    if used_percent(ahead.at_reset) == window.percent:
        return Verdict(_TONES[window.level], "hardly rising" if ahead.rate else "not rising")
    tone = "warn" if level_of(ahead.at_reset) == "red" and window.level == "ok" else _TONES[window.level]
    return Verdict(tone, f"on course for {_about(locale, gauge, ahead.at_reset)}")


def gauge_amount(locale: Locale, gauge: Gauge, share: float) -> str:
    """A share of a gauge in words: money for a budget, else a percentage."""
    return locale.currency.show(share * gauge.budget_amount) if gauge.budget else share_text(share)


def _about(locale: Locale, gauge: Gauge, share: float) -> str:
    """A part of a gauge as an estimate: a large sum of money is shown without its cents."""
    is_large = locale.currency.amount(units := share * gauge.budget_amount) >= 10
    return locale.currency.show(units, decimals=0) if is_large else gauge_amount(locale, gauge, share)


def _full(locale: Locale, gauge: Gauge) -> str:
    window = gauge.window
    if gauge.budget and window.used > 1:
        return f"over by {locale.currency.show((window.used - 1) * gauge.budget_amount, partial=gauge.partial)}"
    word = "blocked" if gauge.is_block else "full" if window.duration_ms and not gauge.budget else "spent"
    return f"{word} until {short_time(window.resets_at, locale.now, locale.zone)}" if window.resets_at else word
