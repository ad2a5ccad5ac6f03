"""Gauges as lines: a name, a meter with its pace markers, the percentage, the pace and the reset."""

from collections.abc import Callable, Sequence

from adeusage_tui.core.windows import SIGNS, Level
from adeusage_tui.reports.limits.gauges import Gauge
from adeusage_tui.reports.limits.planning import Card, RatedGauge
from adeusage_tui.reports.limits.verdict import Tone
from adeusage_tui.text.dates import short_time, when
from adeusage_tui.text.figures import short_span, terse_span
from adeusage_tui.text.money import Locale
from adeusage_tui.ui.drawing.inks import SeriesInks
from adeusage_tui.ui.drawing.lines import Line, Span, first_fitting, fitted, joined, merged, shortened, width_of

PACE_MARK, WORK_MARK = "┃", "◆"
TONES: dict[Tone, Span] = {
    "good": Span("✓", "good"),
    "warn": Span("▲", "warn"),
    "bad": Span("✕", "bad"),
    "unknown": Span("?", "muted"),
}
_LEVEL_INKS: dict[Level, str] = {"ok": "good", "amber": "warn", "red": "bad"}
_UNAVAILABLE = {
    "not-installed": Span("Not installed", "bold"),
    "no-subscription": Span("No subscription", "bold"),
    "failed": Span("⚠ Probe failed", "bad bold"),
}
_SHORT_NAME = 10
_GOOD_METER, _LEAST_METER = 18, 8

_Field = Callable[[Gauge, Locale], Line]


def ink_of(gauge: Gauge) -> str:
    """The gauge's colour, never green unless the reading vouches for the room."""
    level = gauge.window.level
    return "muted" if gauge.expired or (level == "ok" and not gauge.is_sure) else _LEVEL_INKS[level]


def card_ink(card: Card, inks: SeriesInks) -> str:
    return (card.limits.account.color or inks.of_provider(card.limits.account.provider)) if card.limits else "accent"


def why_no_gauge(card: Card) -> Span | None:
    if card.limits and card.limits.unavailable:
        return _UNAVAILABLE[card.limits.unavailable.reason]
    return None if card.rows else Span("No reading yet", "bold")


def short_label(card: Card, gauge: Gauge | None, ink: str) -> Line:
    """The account and window, for a line that stands outside its card."""
    unavailable = card.limits and card.limits.unavailable
    failed = [Span("⚠ ", "warn")] if gauge and unavailable and unavailable.reason == "failed" else []
    name = [*failed, Span(shortened(card.name, _SHORT_NAME - width_of(failed)), ink)]
    return [*name, Span(f" {gauge.window.short}")] if gauge else name


def meter(gauge: Gauge, width: int) -> Line:
    """The gauge's bar. What may or may not be left is hatched."""
    if gauge.expired:
        return [Span("╱" * width, "faint")]
    used = gauge.window.used
    filled = width if gauge.is_full else min(max(round(used * width), int(used > 0)), width - 1)
    rest = Span("━", "track") if gauge.is_sure else Span("╱", "faint")
    cells = [Span("■", ink_of(gauge))] * filled + [rest] * (width - filled)
    for percent, mark in ((gauge.working_pace, Span(WORK_MARK, "accent")), (gauge.window.pace, Span(PACE_MARK))):
        if percent is not None:
            cells[min(percent * width // 100, width - 1)] = mark
    return merged(cells)


def figure(gauge: Gauge) -> Line:
    if gauge.expired or (gauge.partial and not gauge.window.used):
        return [Span("?", "muted bold")]
    doubt = "≥" if gauge.partial else "~" if gauge.window.stale else ""
    return [Span(f"{doubt}{gauge.window.percent}%", f"{ink_of(gauge)} bold")]


def gauge_lines(named: Sequence[tuple[Line, Gauge]], width: int, at: Locale) -> list[Line]:
    """A line for each gauge, in columns that line up, with the longest wordings that leave a meter worth looking at."""
    if not named:
        return []
    gauges = [gauge for _, gauge in named]
    signs = [[Span("" if gauge.expired else SIGNS[gauge.window.level], ink_of(gauge))] for gauge in gauges]
    figures = [own + sign for own, sign in zip(_column(list(map(figure, gauges)), True), _column(signs), strict=True)]
    name_width = min(max(width_of(name) for name, _ in named), max(width // 3, 14))
    for least, fields in _WORDINGS:
        columns = [figures, *(_column([field(gauge, at) for gauge in gauges]) for field in fields)]
        gap = "  " if least == _GOOD_METER else " "
        tails = [joined(parts, gap) for parts in zip(*columns, strict=True)]
        if (room := width - name_width - width_of(tails[0]) - 2 * len(gap)) >= least:
            break
    return [
        joined((fitted(name, name_width), meter(gauge, max(room, 1)), tail), gap)
        for (name, gauge), tail in zip(named, tails, strict=True)
    ]


def _column(cells: list[Line], right: bool = False) -> list[Line]:
    width = max(map(width_of, cells))
    return [fitted(cell, width, right) if width else [] for cell in cells]


def _lead(gauge: Gauge) -> int | None:
    pace = gauge.window.pace
    return None if pace is None or not gauge.is_sure or gauge.is_full else gauge.window.percent - pace


def _pace(gauge: Gauge, at: Locale) -> Line:
    if (lead := _lead(gauge)) is None:
        return []
    return [Span(f"{lead:2} ahead", "warn") if lead > 0 else Span(f"{-lead:2} behind" if lead else "on pace", "muted")]


def _short_pace(gauge: Gauge, at: Locale) -> Line:
    if (lead := _lead(gauge)) is None:
        return []
    return [Span(f"▲{lead}", "warn") if lead > 0 else Span(f"▼{-lead}" if lead else "=", "muted")]


def _reset(word: Callable[[int, Locale], Line], ended: str, unknown: str) -> _Field:
    def field(gauge: Gauge, at: Locale) -> Line:
        if gauge.expired or gauge.window.resets_at is None:
            return [Span(ended if gauge.expired else unknown, "muted")]
        return word(gauge.window.resets_at, at)

    return field


def _in_full(end: int, at: Locale) -> Line:
    return [
        Span("resets in ", "muted"),
        Span(short_span(end - at.now)),
        Span(f", {when(end, at.now, at.zone)}", "muted"),
    ]


def _countdown(end: int, at: Locale) -> Line:
    return [
        Span("↻ ", "muted"),
        Span(terse_span(end - at.now)),
    ]


def _countdown_and_time(end: int, at: Locale) -> Line:
    return [*_countdown(end, at), Span(f" · {short_time(end, at.now, at.zone)}", "muted")]


_WORDINGS: tuple[tuple[int, tuple[_Field, ...]], ...] = (
    (_GOOD_METER, (_pace, _reset(_in_full, "has reset", "reset time unknown"))),
    (_GOOD_METER, (_pace, _reset(_countdown_and_time, "has reset", "↻ unknown"))),
    (_LEAST_METER + 4, (_short_pace, _reset(_countdown_and_time, "has reset", "↻ unknown"))),
    (_LEAST_METER + 4, (_short_pace, _reset(_countdown, "ended", "↻ ?"))),
    (_LEAST_METER - 1, (_reset(_countdown, "ended", "↻ ?"),)),
    (0, ()),
)


def account_chip(accounts: Sequence[str] | None) -> Line:
    """The account filter of a page without the period bar. A click removes it."""
    return [Span(f" {', '.join(accounts)} ✕ ", "chosen", "remove_filter('accounts')")] if accounts else []


def verdict_line(row: RatedGauge, at: Locale, width: int, indent: int = 0) -> Line:
    gauge, verdict = row
    sign = TONES[verdict.tone]
    ink = sign.ink if verdict.tone in ("warn", "bad") else "muted"
    lead = [Span(" " * indent), sign, Span(" ")]
    if gauge.budget:
        spent = at.currency.show(gauge.window.used * gauge.budget, partial=gauge.partial)
        lead += [Span(f"{spent} of {at.currency.show(gauge.budget)}"), Span(" · ", "muted")]
    elif gauge.window.stale and not gauge.expired and not gauge.is_full:
        lead.append(Span(f"read {short_span(at.now - gauge.window.checked_at)} ago · ", "muted"))
    allowance = [Span(f" · {verdict.allowance}", "muted")] if verdict.allowance else []
    text, brief = [*lead, Span(verdict.text, ink)], [*lead, Span(verdict.brief, ink)]
    return first_fitting(width, text + allowance, brief + allowance, text, brief)
