"""The usage page's tables of models, groups and buckets: their columns, and the filters that a row stands for."""

from collections.abc import Callable, Iterable, Mapping
from operator import attrgetter
from typing import NamedTuple

from adeusage_tui.core.zones import local_time
from adeusage_tui.query.filters import FIELDS, Filters
from adeusage_tui.query.grouping import GROUPINGS
from adeusage_tui.reports.usage.breakdown import UsageBreakdown, UsageRow, summed
from adeusage_tui.text.figures import price_basis_text, short_count
from adeusage_tui.ui.drawing.inks import OTHER
from adeusage_tui.ui.drawing.lines import Line, Span
from adeusage_tui.ui.pages.usage.wording import percent, span_name
from adeusage_tui.ui.widgets.columns import Column
from adeusage_tui.ui.widgets.table import Table

_BASIS_SIGNS = {"family": " ≈", "override": " *", "unknown": " ?"}
_TOTAL = "Total"
FIELD_OF = {field.name: name for name, field in FIELDS.items()}  # the field of `Filters` for each grouping


class TableContent(NamedTuple):
    title: str
    rows: list[UsageRow]
    columns: list[Column[UsageRow]]


def usage_table(name: str) -> Table[UsageRow]:
    """An empty table, for one of `layout.TABLES`."""
    return Table[UsageRow](
        [],
        key=lambda row: (row.provider, row.value, row.start),
        total=summed,
        sort="-start" if name == "buckets" else "-cost",
        id=name,
        classes="panel",
    )


def table_contents(
    usage: UsageBreakdown, measure: str, inks: Mapping[str, str], mask: Callable[[str], str]
) -> dict[str, TableContent]:
    """What each table shows, by its name. `inks` are those of the chart's series, and `mask` is for groups' names."""

    def model_ink(model: UsageRow) -> str:
        name = {"model": model.name, "provider": model.provider}.get(usage.stacking, "")
        return inks.get(name, OTHER)

    def group_ink(group: UsageRow) -> str:
        return inks.get(group.name, OTHER) if usage.stacking == usage.grouping else "accent"

    groups_title = "CLIs" if usage.grouping == "provider" else FIELD_OF[usage.grouping].title()
    buckets = [bucket.row for bucket in usage.buckets if bucket.parts]
    return {
        "models": TableContent("Models", usage.models, _model_columns(usage, measure, model_ink)),
        "projects": TableContent(groups_title, usage.groups, _group_columns(usage, measure, mask, group_ink)),
        "buckets": TableContent(f"{usage.resolution.title()}s", buckets, _bucket_columns(usage, measure)),
    }


def narrowed_to(row: UsageRow, usage: UsageBreakdown, filters: Filters) -> Filters:
    """The filters, narrowed to the calls of a model's or a group's row."""
    if not row.provider:
        return filters._replace(**{FIELD_OF[usage.grouping]: (row.value,)})
    has_namesake = sum(model.value == row.value for model in usage.models) > 1
    return filters._replace(models=(row.value,), providers=(row.provider,) if has_namesake else filters.providers)


def _model_columns(usage: UsageBreakdown, measure: str, ink_of: Callable[[UsageRow], str]) -> list[Column[UsageRow]]:
    def name(row: UsageRow) -> Line:
        if not row.provider:
            return [Span(_TOTAL)]
        return [Span("■ ", ink_of(row)), Span(row.name), Span(_BASIS_SIGNS.get(row.basis, ""), "warn")]

    def price(row: UsageRow) -> Line:
        return [Span(price_basis_text(row.basis), "muted")]

    return [
        Column("model", "Model", attrgetter("name"), name, "name", width=26, export=attrgetter("value")),
        Column("provider", "CLI", attrgetter("provider"), lambda row: [Span(row.provider, "muted")], "text", 28),
        Column("price_basis", "Price", attrgetter("basis"), price, "text", 5),
        *_figures(usage, measure, lambda row: ink_of(row) if row.provider else OTHER, usage.models),
    ]


def _group_columns(
    usage: UsageBreakdown, measure: str, mask: Callable[[str], str], ink_of: Callable[[UsageRow], str]
) -> list[Column[UsageRow]]:
    def name(row: UsageRow) -> str:
        return mask(row.name)

    heading = GROUPINGS[usage.grouping].field.heading
    first = Column[UsageRow](usage.grouping, heading, name, lambda row: name(row) or _TOTAL, "name", width=24)
    return [first, *_figures(usage, measure, ink_of, usage.groups)]


def _bucket_columns(usage: UsageBreakdown, measure: str) -> list[Column[UsageRow]]:
    def started(row: UsageRow) -> str:
        moment = local_time(row.start, usage.period.zone)
        return moment.isoformat() if usage.resolution == "hour" else moment.date().isoformat()

    def name(row: UsageRow) -> str:
        return span_name(usage, row.start, row.end) if row.end else _TOTAL

    return [
        Column("start", usage.resolution.title(), attrgetter("start"), name, "name", width=20, export=started),
        *_figures(usage, measure, lambda _: "accent", (bucket.row for bucket in usage.buckets)),
    ]


def _figures(
    usage: UsageBreakdown, measure: str, ink_of: Callable[[UsageRow], str], rows: Iterable[UsageRow]
) -> list[Column[UsageRow]]:
    """The columns of figures. A full bar is the largest of `rows`."""
    currency, whole = usage.currency, getattr(usage.total.tally, measure)
    full_bar = max((getattr(row.tally, measure) for row in rows), default=0)

    def tokens(key: str, title: str, priority: int) -> Column[UsageRow]:
        count = attrgetter(f"tally.{key}")
        return Column(key, title, count, lambda row: short_count(count(row)), priority=priority + 50 * (key == measure))

    def money(key: str, title: str, priority: int, among: Callable[[UsageRow], float]) -> Column[UsageRow]:
        def amount(row: UsageRow) -> float | None:
            known = among(row) and (row.tally.cost or not row.tally.unpriced)
            return currency.amount(row.tally.cost) / among(row) if known else None

        def cell(row: UsageRow) -> str:
            return currency.show(row.tally.cost / among(row), partial=row.tally.is_partial) if among(row) else "–"

        def exported(row: UsageRow) -> float | str | None:
            return f"≥{amount(row)}" if row.tally.unpriced and row.tally.cost else amount(row)

        return Column(key, title, amount, cell, priority=priority, export=exported, unit=currency.code)

    def share(row: UsageRow) -> float | None:
        unknown = measure == "cost" and row.tally.unpriced and not row.tally.cost
        return getattr(row.tally, measure) / whole if whole and not unknown else None

    def bar(row: UsageRow) -> float | None:
        is_total = not (row.name or row.provider or row.end)
        return None if is_total or (own := share(row)) is None else own * whole / (full_bar or whole)

    def rate(value: Callable[[UsageRow], float | None]) -> Callable[[UsageRow], Line]:
        return lambda row: [Span("–" if (own := value(row)) is None else percent(own), "muted")]

    hit_rate = attrgetter("tally.cache_hit_rate")
    return [
        Column("sessions", "Sessions", lambda row: len(row.sessions), priority=22),
        Column("calls", "Calls", attrgetter("tally.calls"), priority=65 + 50 * (measure == "calls")),
        tokens("input", "Input", 35),
        tokens("output", "Output", 36),
        tokens("cache_read", "Cache read", 31),
        tokens("cache_write", "Cache write", 30),
        tokens("tokens", "Tokens", 75),
        Column("cache_hit_rate", "Cache hits", hit_rate, rate(hit_rate), priority=45),
        money("per_million_tokens", "Per 1M tokens", 26, lambda row: row.tally.tokens / 1e6),
        money("per_session", "Per session", 24, lambda row: len(row.sessions)),
        money("cost", "Cost", 100, lambda _: 1),
        Column("share", "Share", share, rate(share), priority=55),
        Column("bar", "", bar, ink_of, "bar", 60),
    ]
