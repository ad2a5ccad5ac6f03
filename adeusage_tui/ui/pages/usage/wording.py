"""How the usage page writes its figures and names its buckets."""

from zoneinfo import ZoneInfo

from adeusage_tui.core.clock import DAY_MS
from adeusage_tui.core.money import Currency
from adeusage_tui.core.zones import local_time
from adeusage_tui.query.periods import day_of
from adeusage_tui.query.tally import Tally
from adeusage_tui.reports.usage.breakdown import UsageBreakdown
from adeusage_tui.text.dates import day_range, short_day, time_range
from adeusage_tui.text.figures import counted, short_count
from adeusage_tui.text.money import money_axis_label, shown_cost

MEASURES = ("cost", "tokens", "calls")
GLOSSARY = {
    "Tokens": "Input that was not cached, output with its reasoning, cache reads and cache writes, added up.",
    "Calls": "Answers from a model. A failed call that reported no usage is counted apart.",
    "Sessions": "Conversations in a CLI that had a call. A sub-agent belongs to its session.",
    "Saved by cache": "What the cached tokens would have cost as plain input, less what they did cost.",
    "Cache hits": "The share of all input that was read from the cache.",
    "Per 1M tokens": "The cost of a million tokens of any kind.",
    "▲ ▼": "The change against the period before. One that is under way is compared up to the same day and time.",
    "≈ * ?": "After a model: priced like another of its family, by your own price in the config, or not at all.",
    "? on a day": "Some calls have no price, or the CLI had probably deleted the transcripts before they were read.",
    "Project": "A repository, with its sub-folders and worktrees, across all CLIs.",
    "Client": "Whom a project is for, as the config says.",
}


def figure_of(tally: Tally, measure: str, currency: Currency) -> str:
    if measure == "cost":
        return shown_cost(tally, currency)
    return short_count(tally.tokens) if measure == "tokens" else f"{tally.calls:,}"


def least_of(tally: Tally, measure: str, currency: Currency) -> str:
    """The figure of a span of time that is partly unknown."""
    return f"≥{figure_of(tally, measure, currency).lstrip('≥<')}" if tally.calls and getattr(tally, measure) else "?"


def amount_of(tally: Tally, measure: str, currency: Currency) -> float:
    """The measure as a number: cost in the currency shown, so that an axis steps by round sums of it."""
    return currency.amount(tally.cost) if measure == "cost" else getattr(tally, measure)


def axis_label(amount: float, measure: str, currency: Currency) -> str:
    if measure != "cost":
        return short_count(amount) if amount == round(amount) else ""
    return money_axis_label(amount, currency)


def percent(share: float) -> str:
    """The share in percent. Only nothing is 0%, and only all is 100%."""
    return "<1%" if 0 < share < 0.005 else ">99%" if 0.995 <= share < 1 else f"{share:.0%}"


def price_note(usage: UsageBreakdown) -> str:
    currency, days = usage.currency, (usage.now - usage.prices_at) // DAY_MS
    note = "at API list prices" + f", updated {counted(days, 'day')} ago" * (days > 0)
    if usage.total.tally.is_partial:
        note = f"≥ means at least (press i) · {note}"
    if currency.code == "USD":
        return note
    return f"{note} · {currency.code} at {f'the rate of {currency.date}' if currency.date else 'a fixed rate'}"


def span_name(usage: UsageBreakdown, start: int, end: int) -> str:
    """The name of one bucket or a run of them."""
    zone = usage.period.zone
    if usage.resolution == "hour":
        return time_range(start, end, zone) + _repeat_note(start, zone)
    first, last = day_of(start, zone), day_of(end - 1, zone)
    if usage.resolution == "month" and first.day == day_of(end, zone).day == 1 and (last - first).days < 31:
        return f"{first:%B %Y}"
    return day_range(first, last, day_of(usage.now, zone))


def tick_name(usage: UsageBreakdown, start: int) -> str:
    moment = local_time(start, usage.period.zone)
    if usage.resolution == "hour" and (usage.period.days == 1 or moment.hour):
        return f"{moment:%H:%M}"
    return f"{moment:%b %Y}" if usage.resolution == "month" or usage.period.days > 400 else short_day(moment.date())


def _repeat_note(start: int, zone: ZoneInfo) -> str:
    """A word for the hour that comes twice when the clock is put back."""
    return " again" if local_time(start, zone).fold else ""
