"""The savings page's chart: each bucket's cost, stacked by where it went."""

from collections.abc import Sequence

from adeusage_tui.core.zones import local_time
from adeusage_tui.query.periods import day_of
from adeusage_tui.reports.context.groups import GROUPS
from adeusage_tui.reports.savings.listing import BucketCosts, SavingsListing
from adeusage_tui.text.dates import day_range, short_day, time_range
from adeusage_tui.text.figures import counted, share_text
from adeusage_tui.text.money import money_axis_label
from adeusage_tui.ui.drawing.group_inks import GROUP_INKS
from adeusage_tui.ui.drawing.lines import Line, Span
from adeusage_tui.ui.widgets.chart import Plot, Series
from adeusage_tui.ui.wording import Wording

# The last two leave out how much work was done, so they show best whether a change helped.
MEASURES = ("cost", "cost of a call", "share")
_NATURAL_BARS = {"hour": (2, 3, 4, 6, 12), "day": (2, 3, 4, 5, 7, 14), "week": (), "month": (3, 12)}


def plot_of(listing: SavingsListing, measure: str, words: Wording) -> Plot:
    buckets, money, zone = listing.buckets, words.money, words.zone
    present = {group.name for group in listing.groups if group.cost}
    names = [name for name in GROUPS if name in present]

    def costs_in(bar: range) -> tuple[list[int], float]:
        """The cost of each group, and what the measure divides it by."""
        own = buckets[bar.start : bar.stop]
        costs = [sum(bucket.costs.get(name, 0) for bucket in own) for name in names]
        return costs, {"cost": 1, "share": sum(costs)}.get(measure, sum(bucket.calls for bucket in own)) or 1

    def stack(bar: range) -> list[float]:
        costs, divisor = costs_in(bar)
        return [99.99 * cost / divisor if measure == "share" else money.amount(cost / divisor) for cost in costs]

    def figure(value: float) -> str:
        return share_text(value) if measure == "share" else money.show(value, decimals=2 if measure == "cost" else 3)

    def describe(bar: range) -> list[Line]:
        own, (costs, divisor) = buckets[bar.start : bar.stop], costs_in(bar)
        total = money.show(sum(costs)) if measure == "share" else figure(sum(costs) / divisor)
        parts = [
            [Span("■ ", GROUP_INKS[name]), Span(name), Span(figure(cost / divisor))]
            for cost, name in sorted(zip(costs, names, strict=True), reverse=True)
            if cost
        ]
        calls = [Span(counted(sum(bucket.calls for bucket in own), "call"), "muted")]
        return [[Span(_span_name(listing, own, words), "bold"), Span(total, "accent bold")], *parts, calls]

    def label(index: int) -> str:
        moment = local_time(buckets[index].start, zone)
        return {"hour": f"{moment:%H:%M}", "month": f"{moment:%b %Y}"}.get(listing.resolution, short_day(moment.date()))

    columns = zip(*(stack(range(index, index + 1)) for index in range(len(buckets))), strict=True)
    return Plot(
        [Series(name, GROUP_INKS[name], values) for name, values in zip(names, columns, strict=True)],
        label=label,
        axis=lambda value: f"{value:g}%" * (value <= 100) if measure == "share" else money_axis_label(value, money),
        unit=listing.resolution,
        merged_stack=stack,
        describe=describe,
        merges=_NATURAL_BARS[listing.resolution],
        home=max((index for index, bucket in enumerate(buckets) if bucket.calls), default=-1),
        empty="No price is known" if listing.found.spent.unpriced else "No calls in this period",
    )


def _span_name(listing: SavingsListing, buckets: Sequence[BucketCosts], words: Wording) -> str:
    start, end, zone = buckets[0].start, buckets[-1].end, words.zone
    if listing.resolution == "hour":
        return time_range(start, end, zone)
    return day_range(day_of(start, zone), day_of(end - 1, zone), day_of(words.now, zone))
