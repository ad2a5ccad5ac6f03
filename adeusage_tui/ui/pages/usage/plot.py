"""The usage page's chart: buckets stacked by model, by CLI or by the page's grouping."""

from bisect import bisect_right
from collections.abc import Callable
from operator import attrgetter

from adeusage_tui.query.tally import Tally, add_up
from adeusage_tui.reports.usage.breakdown import UsageBreakdown, summed
from adeusage_tui.text.figures import counted, short_count
from adeusage_tui.ui.drawing.inks import OTHER, SERIES, SeriesInks
from adeusage_tui.ui.drawing.lines import Line, Span
from adeusage_tui.ui.pages.usage.wording import amount_of, axis_label, figure_of, least_of, span_name, tick_name
from adeusage_tui.ui.widgets.chart import Plot, Series

_NATURAL_BARS = {"hour": (2, 3, 4, 6, 12, 24, 48, 168), "day": (2, 3, 4, 5, 7, 14, 28), "week": (), "month": (3, 12)}
_OTHERS = "others"


def series_inks(usage: UsageBreakdown, measure: str, inks: SeriesInks) -> dict[str, str]:
    """The inks of the largest series by name, largest first. The rest are drawn as one."""
    rows = sorted(usage.stacked, key=attrgetter(f"tally.{measure}"), reverse=True)[: len(SERIES)]
    names = [row.name for row in rows]
    if usage.stacking == "model":
        # Of one model in several CLIs, the largest has the ink that the model has on other pages.
        first = {row.value: row for row in reversed(rows)}
        return dict(zip(names, inks.for_chart([r.value if first[r.value] is r else r.name for r in rows]), strict=True))
    return dict(zip(names, inks.for_providers(names) if usage.stacking == "provider" else SERIES, strict=False))


def plot_of(usage: UsageBreakdown, measure: str, inks: dict[str, str], mask: Callable[[str], str], empty: str) -> Plot:
    """The chart of one measure. `mask` is given a series' name, and `empty` is shown in place of no calls."""
    buckets, currency = usage.buckets, usage.currency
    if measure == "cost" and usage.total.tally.unpriced and not usage.total.tally.cost:
        return Plot([], str, str, empty="No price is known: m charts tokens")

    values: dict[str | None, list[float]] = {name: [0] * len(buckets) for name in (*inks, None)}
    for index, bucket in enumerate(buckets):
        for part, tally in bucket.parts.items():
            values[part if part in inks else None][index] += amount_of(tally, measure, currency)
    series = [Series(name, ink, values[name]) for name, ink in inks.items()]
    if any(values[None]):
        series.append(Series(_OTHERS, OTHER, values[None]))
    starts = [bucket.row.start for bucket in buckets]
    latest = next((at for at in reversed(range(len(buckets))) if buckets[at].parts), None)
    return Plot(
        series,
        label=lambda index: tick_name(usage, starts[index]),
        axis=lambda amount: axis_label(amount, measure, currency),
        unit=usage.resolution,
        marks={
            at: "?"
            for at, (row, _) in enumerate(buckets)
            if (measure == "cost" and row.tally.unpriced) or usage.is_unknown(row.start, row.end)
        },
        describe=lambda bars: _described(usage, bars, measure, inks, mask),
        merges=_NATURAL_BARS[usage.resolution],
        home=max(bisect_right(starts, usage.now) - 1, 0) if latest is None else latest,
        empty=empty,
    )


def _described(
    usage: UsageBreakdown,
    bars: range,
    measure: str,
    inks: dict[str, str],
    mask: Callable[[str], str],
) -> list[Line]:
    """What the bars hold. Every series is listed, so that this is the legend too."""
    buckets, currency = usage.buckets[bars.start : bars.stop], usage.currency
    total = summed([bucket.row for bucket in buckets])
    parts: dict[str | None, list[Tally]] = {name: [] for name in inks}
    if len(usage.stacked) > len(inks):
        parts[None] = []
    for bucket in buckets:
        for part, tally in bucket.parts.items():
            parts.setdefault(part if part in inks else None, []).append(tally)
    name = span_name(usage, buckets[0].row.start, buckets[-1].row.end)
    is_unknown = usage.is_unknown(buckets[0].row.start, buckets[-1].row.end)
    figure = (least_of if is_unknown else figure_of)(total.tally, measure, currency)
    lines = [[Span(name, "bold"), Span(figure, "accent bold")]]
    if is_unknown and not total.tally.calls:
        return [*lines, [Span("Unknown: probably deleted", "warn")]]
    for series, tallies in sorted(parts.items(), key=lambda part: not part[1]):
        swatch = Span("■ ", OTHER if series is None else inks[series])
        figure = figure_of(add_up(tallies), measure, currency) if tallies else "–"
        label = _OTHERS if series is None else mask(series)
        lines.append([swatch, Span(label, "" if tallies else "muted"), Span(figure, "" if tallies else "faint")])
    counts = f"{counted(total.tally.calls, 'call')} · {short_count(total.tally.tokens)} tokens"
    return [*lines, [Span(counts, "muted")]]
