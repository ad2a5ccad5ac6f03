"""Counts and spans of time, short enough to take in at a glance."""

from adeusage_tui.core.clock import DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS
from adeusage_tui.core.pace import used_percent


def short_count(count: float) -> str:
    """A count to three significant digits: 987, 12.3K, 1.24B."""
    for suffix in ("", "K", "M", "B"):
        if abs(count) < 999.5:
            return f"{count:.3g}{suffix}"
        count /= 1000
    return f"{count:,.3g}T" if count < 999.5 else f"{count:,.0f}T"


def short_span(ms: int) -> str:
    """A span of time in at most two units: 40 s, 38 min, 1 h 46 min, 3 d 4 h."""
    ms = max(ms, 0)
    if ms < MINUTE_MS:
        return f"{ms // SECOND_MS} s"
    if ms < HOUR_MS:
        return f"{ms // MINUTE_MS} min"
    if ms < DAY_MS:
        hours, minutes = divmod(ms // MINUTE_MS, 60)
        return f"{hours} h {minutes} min" if minutes else f"{hours} h"
    days, hours = divmod(ms // HOUR_MS, 24)
    return f"{days} d {hours} h" if hours and days < 10 else f"{days} d"


def terse_span(ms: int) -> str:
    """A span of time for a status bar: 1h 46m."""
    return short_span(ms).replace(" min", "m").replace(" h", "h").replace(" d", "d").replace(" s", "s")


def age_text(age_ms: int) -> str:
    return "just now" if age_ms < MINUTE_MS else f"{short_span(age_ms)} ago"


def roughly(figure: str) -> str:
    """The figure marked as an estimate, unless it is a bound or unknown already."""
    return figure if figure.startswith(("≥", "<", "?")) else f"≈{figure}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def share_text(share: float) -> str:
    """A share from 0 to 1 as a percentage, with decimals only below 1%."""
    if 0 < share < 0.0005:
        return "<0.1%"
    return f"{100 * share:.2g}%" if 0.0005 <= share < 0.01 else f"{used_percent(share):,}%"


def price_basis_text(basis: str) -> str:
    """How sure a model's price is, in plainer words than the JSON's."""
    return {"family": "estimate", "override": "your own"}.get(basis, basis)


def basis_text(basis: str) -> str:
    """How a saving or a part of a context is known, in plainer words than the JSON's."""
    words = {"exact": "measured", "split": "divided up", "replay": "simulated", "upper-bound": "best case"}
    return words.get(basis, basis)


def duration_text(ms: int | None) -> str:
    """How long a call took: 12.3 s."""
    if ms is None:
        return "–"
    return f"{ms / SECOND_MS:.1f} s" if ms < 10 * MINUTE_MS else short_span(ms)
