"""Each account's windows as a table."""

from adeusage_tui.cli.tables import Column, print_table, stdout_console
from adeusage_tui.core.safe_text import printable
from adeusage_tui.core.windows import figure_of
from adeusage_tui.reports.limits.planning import Card, LimitsAnswer, RatedGauge
from adeusage_tui.text.dates import short_time
from adeusage_tui.text.figures import short_span
from adeusage_tui.text.money import Locale

_METER_WIDTH = 16
_COLUMNS = (
    Column("Window", is_name=True),
    Column("Used"),
    Column("", drop_order=2),
    Column("Pace", drop_order=1),
    Column("Resets"),
    Column("Read", drop_order=3),
)
_SIGNS = {"good": "✓", "warn": "▲", "bad": "✕", "unknown": "?"}
_STYLES = {"good": "green", "warn": "yellow", "bad": "red", "unknown": "dim"}


def print_limits(answer: LimitsAnswer) -> None:
    console, advice = stdout_console(), answer.advice
    console.print(printable(f"{_SIGNS[advice.tone]} {advice.headline}"), style=f"bold {_STYLES[advice.tone]}")
    console.print(printable(f"  {' · '.join(advice.reasons)}"))
    for card in answer.cards:
        plan_name = card.limits and card.limits.plan
        console.print(f"\n{card.title}" + (f" · {plan_name}" if plan_name else ""), style="bold cyan")
        if card.rows:
            print_table(console, _COLUMNS, [_row(row, answer.locale) for row in card.rows])
        for gauge, verdict in card.rows:
            words = " · ".join(filter(None, (verdict.text, verdict.allowance)))
            console.print(f"{_SIGNS[verdict.tone]} {gauge.window.label}: {words}", style=_STYLES[verdict.tone])
        for note in _notes(card):
            console.print(printable(note))


def _row(row: RatedGauge, locale: Locale) -> list[str]:
    gauge, window = row.gauge, row.gauge.window
    read = "" if gauge.budget else f"{short_span(locale.now - window.checked_at)} ago, {window.source}"
    if gauge.expired:
        return [window.label, "?", "╱" * _METER_WIDTH, "", "has reset", read]
    filled = min(round(window.used * _METER_WIDTH), _METER_WIDTH)
    meter = ("█" * filled).ljust(_METER_WIDTH, "░" if gauge.is_sure else "╱")
    pace = ""
    if window.pace is not None and gauge.is_sure:
        pace = "even" if window.standing == "even" else f"{abs(window.percent - window.pace)} {window.standing}"
    resets = "unknown"
    if end := window.resets_at:
        resets = f"in {short_span(end - locale.now)}, {short_time(end, locale.now, locale.zone)}"
    return [window.label, "≥" * gauge.partial + figure_of(window.percent, window.stale), meter, pace, resets, read]


def _notes(card: Card) -> list[str]:
    if not (limits := card.limits):
        return []
    notes = []
    if limits.unavailable:
        notes.append(f"{limits.unavailable.reason.replace('-', ' ').capitalize()}. {limits.unavailable.message}")
    elif not card.rows:
        notes.append("No reading yet.")
    if limits.extra_usage:
        notes.append(f"Extra usage: {limits.extra_usage.shown()}")
    if limits.credits:
        notes.append(f"Credits: {limits.credits}")
    return notes
