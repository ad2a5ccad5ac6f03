"""The words on an account's card."""

from adeusage_tui.reports.limits.accounts import AccountLimits
from adeusage_tui.reports.limits.planning import Card
from adeusage_tui.text.dates import short_day, when
from adeusage_tui.text.figures import age_text
from adeusage_tui.text.money import Locale, shown_cost
from adeusage_tui.ui.drawing.lines import Line, Span, flowed, wrapped
from adeusage_tui.ui.widgets.gauge import PACE_LEGEND, shows_pace, why_no_gauge


def title_of(card: Card, ink: str) -> Line:
    title = [Span("● ", ink), Span(card.title, "bold")]
    if card.plan:
        title.append(Span(f" · {card.plan}", "muted"))
    return title


def age_of(card: Card, locale: Locale, room: int) -> Line:
    if not ((limits := card.limits) and card.rows and limits.checked_at):
        return []
    age, stale = age_text(locale.now - limits.checked_at), not any(row.gauge.is_sure for row in card.rows)
    has_mark = any(map(shows_pace, card.rows))
    wordings = (f"{PACE_LEGEND} · read {age}",) * has_mark + (f"read {age}", age)
    return [Span(next((text for text in wordings if len(text) <= room), age), "warn" if stale else "muted")]


def notes_of(card: Card, locale: Locale, width: int) -> list[Line]:
    """What is wrong and what to do about it, and then money beyond the windows."""
    if not (limits := card.limits):
        return []
    notes: list[Line] = []
    if reason := why_no_gauge(card):
        if limits.has_no_plan:
            notes += wrapped(_remedy(limits, locale), width, "muted")
        else:
            heading, *rest = wrapped(f"{reason.text}. {_remedy(limits, locale)}", width, "muted")
            notes += [[reason, Span(heading[0].text[len(reason.text) :], "muted")], *rest]
    return notes + flowed(_money_facts(card, limits, locale), width)


def _remedy(limits: AccountLimits, locale: Locale) -> str:
    if limits.unavailable:
        retry_at = limits.retry_at if limits.unavailable.reason == "failed" else None
        retry = (
            f" Next try {when(retry_at, locale.now, locale.zone)}, or on r."
            if retry_at and retry_at > locale.now
            else ""
        )
        return limits.unavailable.message + retry
    return "Probes are off: one comes when you next use the CLI." if limits.probes_off else "Press r to ask the CLI."


def _money_facts(card: Card, limits: AccountLimits, locale: Locale) -> list[Line]:
    facts: list[Line] = []
    if value := card.value:
        times = f"{'≥' if value.tally.is_partial else ''}{value.tally.cost / value.price:.1f}×"
        use = f"{shown_cost(value.tally, locale.currency)} of use since {short_day(value.since)}, "
        facts.append([Span(use, "muted"), Span(times), Span(" the plan's price", "muted")])
    if extra := limits.extra_usage:
        facts.append([Span(f"{limits.extra_usage_name} ", "muted"), Span(extra.shown())])
    if limits.credits:
        facts.append([Span("credits ", "muted"), Span(limits.credits)])
    return facts
