"""Gauges as lines: a name, a meter with its pace markers, the percentage, the verdict and the reset."""

from collections.abc import Callable, Sequence

from adeusage_tui.core.windows import LEVEL_SIGNS
from adeusage_tui.reports.limits.gauges import Gauge
from adeusage_tui.reports.limits.planning import Card, RatedGauge
from adeusage_tui.reports.limits.verdict import TONE_SIGNS
from adeusage_tui.text.dates import short_time
from adeusage_tui.text.figures import short_span
from adeusage_tui.text.money import Locale
from adeusage_tui.ui.drawing.inks import SeriesInks
from adeusage_tui.ui.drawing.lines import Line, Span, fitted, joined, merged_spans, shortened, width_of

PACE_MARK, WORK_MARK = "┃", "◆"
TONES = {tone: Span(sign, "muted" if tone == "unknown" else tone) for tone, sign in TONE_SIGNS.items()}
LEVEL_INKS = {"ok": "heat-2", "amber": "warn", "red": "bad"}  # of the bars and areas in a gauge's charts
_UNAVAILABLE = {
    "not-installed": Span("Not installed", "bold"),
    "no-subscription": Span("No subscription", "bold"),
    "failed": Span("⚠ Probe failed", "bad bold"),
}
PACE_LEGEND = f"{PACE_MARK} even pace"
_SHORT_NAME = 10
_MOST_ROOM = Span("★ most room", "good")

_Field = Callable[[RatedGauge, Locale], Line]


def ink_of(row: RatedGauge) -> str:
    """The gauge's colour, which is its verdict's."""
    return TONES[row.verdict.tone].ink


def shows_pace(row: RatedGauge) -> bool:
    return row.gauge.window.pace is not None and not row.gauge.expired


def card_ink(card: Card, inks: SeriesInks) -> str:
    return (card.limits.account.color or inks.of_provider(card.limits.account.provider)) if card.limits else "accent"


def why_no_gauge(card: Card) -> Span | None:
    if card.limits and card.limits.has_no_plan:
        return Span("No plan limits", "bold")
    if card.limits and card.limits.unavailable:
        return _UNAVAILABLE[card.limits.unavailable.reason]
    return None if card.rows else Span("No reading yet", "bold")


def short_label(card: Card, gauge: Gauge | None, ink: str) -> Line:
    """The account and window, for a line that stands outside its card."""
    unavailable = card.limits and card.limits.unavailable
    failed = [Span("⚠ ", "warn")] if gauge and unavailable and unavailable.reason == "failed" else []
    name = [*failed, Span(shortened(card.name, _SHORT_NAME - width_of(failed)), ink)]
    return [*name, Span(f" {gauge.window.short}")] if gauge else name


def answer_lines(cards: Sequence[Card], width: int, inks: SeriesInks) -> list[Line]:
    """A line for each card that says whether work can start, with as much of its sentence as fits."""
    names = _column([short_label(card, None, f"{card_ink(card, inks)} bold") for card in cards])
    lines = []
    for card, name in zip(cards, names, strict=True):
        answer, sign = card.answer, TONES[card.answer.tone]
        word = Span(f"{answer.word}: ", "bold" if answer.tone == "unknown" else f"{sign.ink} bold")
        line = [
            Span(answer.sign, sign.ink),
            Span(" "),
            *name,
            Span(" " if width < 50 else "  "),
            word,
            Span(answer.reason),
        ]
        star = [Span("  "), _MOST_ROOM] if card.has_most_room else []
        if width_of(line + star) > width:
            star = [Span(" ★", "good")] * card.has_most_room
        for part in answer.more:
            if width_of([*line, Span(part), *star]) > width:
                break
            line.append(Span(part))
        lines.append(fitted(line + star, width))
    return lines


def meter(row: RatedGauge, width: int) -> Line:
    """The gauge's bar. What may or may not be left is hatched."""
    gauge = row.gauge
    if gauge.expired:
        return [Span("╱" * width, "faint")]
    used = gauge.window.used
    filled = width if gauge.is_full else min(max(round(used * width), int(used > 0)), width - 1)
    rest = Span("━", "track") if gauge.is_sure else Span("╱", "faint")
    cells = [Span("■", ink_of(row))] * filled + [rest] * (width - filled)
    for percent, mark in ((gauge.working_pace, Span(WORK_MARK, "accent")), (gauge.window.pace, Span(PACE_MARK))):
        if percent is not None:
            cells[min(percent * width // 100, width - 1)] = mark
    return merged_spans(cells)


def gauge_lines(named: Sequence[tuple[Line, RatedGauge]], width: int, locale: Locale) -> list[Line]:
    """A line for each gauge, in columns that line up. As room runs short, the verdict is the last to go."""
    if not named:
        return []
    rows = [row for _, row in named]
    verdicts = _column([[Span(row.verdict.text, ink_of(row))] for row in rows])
    longest_name = min(max(width_of(name) for name, _ in named), max(width // 3, 14))
    figures = _column([_figure(row) for row in rows], right=True)
    for least_meter, gap, after_figure, after_verdict in _LAYOUTS:
        extras, resets = (_column([field(row, locale) for row in rows]) for field in (after_figure, after_verdict))
        columns = zip(figures, extras, verdicts, resets, strict=True)
        tails = [joined((figure + extra, verdict, reset), gap) for figure, extra, verdict, reset in columns]
        if (room := width - longest_name - width_of(tails[0]) - 2 * len(gap)) >= least_meter:
            return [
                joined((fitted(name, longest_name), meter(row, room), tail), gap)
                for (name, _), row, tail in zip(named, rows, tails, strict=True)
            ]
    room = width - width_of(verdicts[0]) - 1
    if room - width_of(figures[0]) > longest_name:
        pairs = zip(named, figures, strict=True)
        names = [[*fitted(name, longest_name), Span(" "), *figure] for (name, _), figure in pairs]
    else:
        names = [fitted(name, min(longest_name, room)) if room > 2 else [] for name, _ in named]
    return [fitted(joined(parts, " "), width) for parts in zip(names, verdicts, strict=True)]


def _column(cells: list[Line], right: bool = False) -> list[Line]:
    width = max(map(width_of, cells), default=0)
    return [fitted(cell, width, right) if width else [] for cell in cells]


def _figure(row: RatedGauge) -> Line:
    gauge = row.gauge
    if gauge.expired or (gauge.partial and not gauge.window.used):
        return [Span("?", "muted bold")]
    if gauge.is_block:
        return [Span("✕", f"{ink_of(row)} bold")]
    doubt = "≥" if gauge.partial else "~" if gauge.window.stale else ""
    return [Span(f"{doubt}{gauge.window.percent}%", f"{ink_of(row)} bold")]


def _sign(row: RatedGauge, locale: Locale) -> Line:
    """The `!` or `!!` after a figure, which tells the levels apart where there is no colour."""
    gauge = row.gauge
    return [Span("" if gauge.expired or gauge.is_block else LEVEL_SIGNS[gauge.window.level], ink_of(row))]


def _used(row: RatedGauge, locale: Locale) -> Line:
    gauge = row.gauge
    if gauge.expired or gauge.is_block:
        return []
    return [Span(f" of {locale.currency.show(gauge.budget_amount)}" if gauge.budget else " used", "muted")]


def _reset(row: RatedGauge, locale: Locale) -> Line:
    gauge, end = row.gauge, row.gauge.window.resets_at
    if gauge.expired or end is None:
        return []
    if gauge.is_full and not (gauge.budget and gauge.window.used > 1):  # its verdict names the time
        return [Span(f"resets in {short_span(end - locale.now)}", "muted")]
    return [Span(f"resets {short_time(end, locale.now, locale.zone)}", "muted")]


def _nothing(row: RatedGauge, locale: Locale) -> Line:
    return []


# The least meter, the gap, and what follows the figure and the verdict; the roomiest first.
_LAYOUTS: tuple[tuple[int, str, _Field, _Field], ...] = (
    (12, "  ", _used, _reset),
    (10, "  ", _sign, _reset),
    (10, "  ", _used, _nothing),
    (4, " ", _sign, _nothing),
)
