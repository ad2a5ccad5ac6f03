"""Each account's answer, and its gauges as a table."""

from rich.text import Text

from adeusage_tui.cli.tables import Column, print_table, stdout_console
from adeusage_tui.core.safe_text import printable
from adeusage_tui.reports.limits.planning import Card, LimitsAnswer, RatedGauge, cards_to_answer
from adeusage_tui.text.dates import short_time
from adeusage_tui.text.figures import age_text
from adeusage_tui.text.money import Locale

_METER_WIDTH = 16
_COLUMNS = (
    Column("Limit", is_name=True),
    Column("", drop_order=2),
    Column("Used"),
    Column("Outlook"),
    Column("Resets", drop_order=1),
    Column("Read", drop_order=3),
)
_STYLES = {"good": "green", "warn": "yellow", "bad": "red", "unknown": "dim"}


def print_limits(answer: LimitsAnswer) -> None:
    console, heads = stdout_console(), cards_to_answer(answer.cards)
    if not heads:
        console.print("? Cannot tell: no CLI with plan limits was found, and no budget is set.")
    for card in heads:
        said, name = card.answer, card.name.ljust(max(len(card.name) for card in heads))
        head = (f"{said.sign} {name}  {said.word}: ", f"bold {_STYLES[said.tone]}")
        rest = printable(said.reason + "".join(said.more)) + "  ★ most room" * card.has_most_room
        console.print(Text.assemble(head, rest))
    for card in answer.cards:
        console.print(f"\n{card.title}" + (f" · {card.plan}" if card.plan else ""), style="bold cyan")
        if card.rows:
            outlook_width = max(len(row.verdict.text) for row in card.rows)
            print_table(console, _COLUMNS, [_row(row, answer.locale, outlook_width) for row in card.rows])
        for note in _notes(card):
            console.print(printable(note))
    if any(row.gauge.window.pace is not None and not row.gauge.expired for card in answer.cards for row in card.rows):
        console.print("\n┃ marks an even pace: a bar past it is filling faster than its time runs.", style="dim")


def _row(row: RatedGauge, locale: Locale, outlook_width: int) -> list[str]:
    gauge, window = row.gauge, row.gauge.window
    outlook = row.verdict.text.ljust(outlook_width)  # as a column of names it would be shortened
    read = "" if gauge.budget else age_text(locale.now - window.checked_at)
    if gauge.expired:
        return [window.label, "╱" * _METER_WIDTH, "?", outlook, "", read]
    filled = min(round(window.used * _METER_WIDTH), _METER_WIDTH)
    meter = list(("█" * filled).ljust(_METER_WIDTH, "░" if gauge.is_sure else "╱"))
    if window.pace is not None:
        meter[min(window.pace * _METER_WIDTH // 100, _METER_WIDTH - 1)] = "┃"
    used = "" if gauge.is_block else f"{'≥' * gauge.partial}{'~' * window.stale}{window.percent}%"
    if gauge.budget:
        used += f" of {locale.currency.show(gauge.budget_amount)}"
    resets = short_time(window.resets_at, locale.now, locale.zone) if window.resets_at else "not known"
    return [window.label, "".join(meter), used, outlook, resets, read]


def _notes(card: Card) -> list[str]:
    if not (limits := card.limits):
        return []
    notes = []
    if unavailable := limits.unavailable:
        heading = "" if limits.has_no_plan else f"{unavailable.reason.replace('-', ' ').capitalize()}. "
        notes.append(heading + unavailable.message)
    elif not card.rows:
        notes.append("No reading yet.")
    if limits.extra_usage:
        notes.append(f"{limits.extra_usage_name.capitalize()}: {limits.extra_usage.shown()}")
    if limits.credits:
        notes.append(f"Credits: {limits.credits}")
    return notes
