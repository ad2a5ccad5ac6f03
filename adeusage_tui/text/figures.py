"""Counts and spans of time, short enough to take in at a glance."""

from adeusage_tui.core.clock import DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS


def short_count(count: float) -> str:
    """Three significant digits: 987, 12.3K, 1.24B."""
    for suffix in ("", "K", "M", "B"):
        if abs(count) < 999.5:
            return f"{count:.3g}{suffix}"
        count /= 1000
    return f"{count:,.3g}T" if count < 999.5 else f"{count:,.0f}T"


def short_span(ms: int) -> str:
    """At most two units: 40 s, 38 min, 1 h 46 min, 3 d 4 h."""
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
    """1h 46m."""
    return short_span(ms).replace(" min", "m").replace(" h", "h").replace(" d", "d").replace(" s", "s")


def roughly(figure: str, sign: str = "≈") -> str:
    """Unless it is a bound or unknown already."""
    return figure if figure.startswith(("≥", "<", "?")) else sign + figure


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
