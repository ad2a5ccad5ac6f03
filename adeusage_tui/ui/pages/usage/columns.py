"""The columns of the model, project and bucket tables."""

from collections.abc import Callable
from operator import attrgetter

from adeusage_tui.core.zones import local_time
from adeusage_tui.reports.usage.breakdown import UsageBreakdown, Use
from adeusage_tui.text.figures import short_count
from adeusage_tui.ui.drawing.inks import OTHER
from adeusage_tui.ui.drawing.lines import Line, Span
from adeusage_tui.ui.pages.usage.wording import percent, span_name
from adeusage_tui.ui.widgets.columns import Column

_BASIS_SIGNS = {"family": " ≈", "override": " *", "unknown": " ?"}
_TOTAL = "Total"


def model_columns(usage: UsageBreakdown, measure: str, ink_of: Callable[[Use], str]) -> list[Column[Use]]:
    def name(use: Use) -> Line:
        if not use.provider:
            return [Span(_TOTAL)]
        return [Span("■ ", ink_of(use)), Span(use.name), Span(_BASIS_SIGNS.get(use.basis, ""), "warn")]

    return [
        Column("model", "Model", attrgetter("name"), name, "name", width=20),
        Column("provider", "CLI", attrgetter("provider"), lambda use: [Span(use.provider, "muted")], "text", 28),
        Column("price_basis", "Price", attrgetter("basis"), lambda use: [Span(use.basis, "muted")], "text", 5),
        *_figures(usage, measure, lambda use: ink_of(use) if use.provider else OTHER),
    ]


def project_columns(usage: UsageBreakdown, measure: str, mask: Callable[[str], str]) -> list[Column[Use]]:
    name = Column[Use](
        "project", "Project", lambda use: mask(use.name), lambda use: mask(use.name) or _TOTAL, "name", width=16
    )
    return [name, *_figures(usage, measure, lambda _: "accent")]


def bucket_columns(usage: UsageBreakdown, measure: str) -> list[Column[Use]]:
    def started(use: Use) -> str:
        moment = local_time(use.start, usage.period.zone)
        return moment.isoformat() if usage.grain == "hour" else moment.date().isoformat()

    def name(use: Use) -> str:
        return span_name(usage, use.start, use.end) if use.end else _TOTAL

    largest = max((getattr(bucket.use.tally, measure) for bucket in usage.buckets), default=0)
    return [
        Column("start", usage.grain.title(), attrgetter("start"), name, "name", width=20, export=started),
        *_figures(usage, measure, lambda _: "accent", largest),
    ]


def _figures(usage: UsageBreakdown, measure: str, ink_of: Callable[[Use], str], full_bar: int = 0) -> list[Column[Use]]:
    """The columns of figures. Bars are shares of the total or, where all of those are small, of `full_bar`."""
    currency, whole = usage.currency, getattr(usage.total.tally, measure)

    def tokens(key: str, title: str, priority: int) -> Column[Use]:
        count = attrgetter(f"tally.{key}")
        return Column(key, title, count, lambda use: short_count(count(use)), priority=priority + 50 * (key == measure))

    def money(key: str, title: str, priority: int, among: Callable[[Use], float]) -> Column[Use]:
        def amount(use: Use) -> float | None:
            known = among(use) and (use.tally.cost or not use.tally.unpriced)
            return currency.amount(use.tally.cost) / among(use) if known else None

        def cell(use: Use) -> str:
            return currency.show(use.tally.cost / among(use), partial=bool(use.tally.unpriced)) if among(use) else "–"

        def exported(use: Use) -> float | str | None:
            return f"≥{amount(use)}" if use.tally.unpriced and use.tally.cost else amount(use)

        return Column(key, title, amount, cell, priority=priority, export=exported, unit=currency.code)

    def share(use: Use) -> float | None:
        unknown = measure == "cost" and use.tally.unpriced and not use.tally.cost
        return getattr(use.tally, measure) / whole if whole and not unknown else None

    def bar(use: Use) -> float | None:
        is_total = not (use.name or use.provider or use.end)
        return None if is_total or (own := share(use)) is None else own * whole / (full_bar or whole)

    def rate(value: Callable[[Use], float | None]) -> Callable[[Use], Line]:
        return lambda use: [Span("–" if (own := value(use)) is None else percent(own), "muted")]

    hit_rate = attrgetter("tally.cache_hit_rate")
    return [
        Column("sessions", "Sessions", lambda use: len(use.sessions), priority=22),
        Column("calls", "Calls", attrgetter("tally.calls"), priority=65 + 50 * (measure == "calls")),
        tokens("input", "In", 35),
        tokens("output", "Out", 36),
        tokens("cache_read", "Cached", 31),
        tokens("cache_write", "Written", 30),
        tokens("tokens", "Tokens", 75),
        Column("cache_hit_rate", "Hit", hit_rate, rate(hit_rate), priority=45),
        money("per_million_tokens", "Per M", 26, lambda use: use.tally.tokens / 1e6),
        money("per_session", "Per sess.", 24, lambda use: len(use.sessions)),
        money("cost", "Cost", 100, lambda _: 1),
        Column("share", "Share", share, rate(share), priority=55),
        Column("bar", "", bar, ink_of, "bar", 70),
    ]
