"""The usage page's chart: buckets stacked by model or provider."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable

from adeusage_tui.query.tally import Tally, add_up
from adeusage_tui.reports.usage.breakdown import UsageBreakdown, summed
from adeusage_tui.text.figures import counted, short_count
from adeusage_tui.ui.drawing.inks import OTHER, SERIES, SeriesInks
from adeusage_tui.ui.drawing.lines import Line, Span
from adeusage_tui.ui.pages.usage.wording import amount_of, axis_label, figure_of, span_name, tick_name
from adeusage_tui.ui.widgets.chart import Plot, Series

STACKINGS = ("model", "provider")

_NATURAL_BARS = {"hour": (2, 3, 4, 6, 12, 24, 48, 168), "day": (2, 3, 4, 5, 7, 14, 28), "week": (), "month": (3, 12)}
_OTHERS = "others"


def series_inks(usage: UsageBreakdown, measure: str, stacking: str, inks: SeriesInks) -> dict[str, str]:
    """The inks of the largest series, largest first. The rest are drawn as one."""
    sizes: Counter[str] = Counter()
    for model in usage.models:
        sizes[model.name if stacking == "model" else model.provider] += getattr(model.tally, measure)
    names = [name for name, _ in sizes.most_common(len(SERIES))]
    return dict(zip(names, inks.for_chart(names) if stacking == "model" else inks.for_providers(names), strict=True))


def plot_of(usage: UsageBreakdown, measure: str, stacking: str, inks: dict[str, str]) -> Plot:
    buckets, currency = usage.buckets, usage.currency
    if measure == "cost" and usage.total.tally.unpriced and not usage.total.tally.cost:
        return Plot([], str, str, empty="No price is known: m charts tokens")

    def series_of(model: tuple[str, str]) -> str | None:
        name = model[stacking == "model"]
        return name if name in inks else None

    values: dict[str | None, list[float]] = {name: [0] * len(buckets) for name in (*inks, None)}
    for index, bucket in enumerate(buckets):
        for model, tally in bucket.models.items():
            values[series_of(model)][index] += amount_of(tally, measure, currency)
    series = [Series(name, ink, values[name]) for name, ink in inks.items()]
    if any(values[None]):
        series.append(Series(_OTHERS, OTHER, values[None]))
    starts = [bucket.row.start for bucket in buckets]
    latest = next((at for at in reversed(range(len(buckets))) if buckets[at].models), None)
    return Plot(
        series,
        label=lambda index: tick_name(usage, starts[index]),
        axis=lambda amount: axis_label(amount, measure, currency),
        unit=usage.resolution,
        marks={at: "?" for at, bucket in enumerate(buckets) if measure == "cost" and bucket.row.tally.unpriced},
        describe=lambda bars: _described(usage, bars, measure, inks, series_of),
        merges=_NATURAL_BARS[usage.resolution],
        home=max(bisect_right(starts, usage.now) - 1, 0) if latest is None else latest,
        empty="No calls in this period",
    )


def _described(
    usage: UsageBreakdown,
    bars: range,
    measure: str,
    inks: dict[str, str],
    series_of: Callable[[tuple[str, str]], str | None],
) -> list[Line]:
    """What the bars hold. Every series is listed, so that this is the legend too."""
    buckets, currency = usage.buckets[bars.start : bars.stop], usage.currency
    total = summed([bucket.row for bucket in buckets])
    parts: dict[str | None, list[Tally]] = {name: [] for name in inks}
    for bucket in buckets:
        for model, tally in bucket.models.items():
            parts.setdefault(series_of(model), []).append(tally)
    name = span_name(usage, buckets[0].row.start, buckets[-1].row.end)
    lines = [[Span(name, "bold"), Span(figure_of(total.tally, measure, currency), "accent bold")]]
    for series, tallies in sorted(parts.items(), key=lambda part: not part[1]):
        swatch = Span("■ ", OTHER if series is None else inks[series])
        figure = figure_of(add_up(tallies), measure, currency) if tallies else "–"
        label = _OTHERS if series is None else series
        lines.append([swatch, Span(label, "" if tallies else "muted"), Span(figure, "" if tallies else "faint")])
    counts = f"{counted(total.tally.calls, 'call')} · {short_count(total.tally.tokens)} tokens"
    return [*lines, [Span(counts, "muted")]]
