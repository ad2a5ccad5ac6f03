"""A task over its turns: what each call cost, and what filled its context."""

from collections.abc import Sequence

from adeusage_tui.query.tally import grouped, total_of
from adeusage_tui.reports.context.groups import GROUPS
from adeusage_tui.reports.context.labels import CAUSES
from adeusage_tui.reports.tasks.call_rows import CallRow
from adeusage_tui.reports.tasks.course import COMPACTION_MARK, REBUILD_MARK
from adeusage_tui.reports.tasks.detail import TaskDetail
from adeusage_tui.text.figures import short_count
from adeusage_tui.text.money import money_axis_label
from adeusage_tui.ui.drawing.group_inks import GROUP_INKS
from adeusage_tui.ui.drawing.lines import Line, Span
from adeusage_tui.ui.widgets.chart import Plot, Series
from adeusage_tui.ui.wording import Wording

_OWN_INK = "series-1"
_SUB_AGENT_INK = "series-0"
_EMPTY = "It made no calls of its own"


def cost_plot(detail: TaskDetail, words: Wording) -> Plot:
    """The cost of each call.

    A bar of several calls is as high as the most expensive, so the axis always reads per call.
    """
    course, money = detail.course, words.money
    series = [
        Series("own calls", _OWN_INK, course.own_costs),
        Series("sub-agents", _SUB_AGENT_INK, course.sub_agent_costs),
    ]
    # The axis steps by round numbers, which must be round in the currency shown.
    scale = money.per_usd
    if scale != 1:
        series = [one._replace(values=[value * scale for value in one.values]) for one in series]

    def axis(value: float) -> str:
        return money_axis_label(money.amount(value / scale), money)

    def highest(bar: range) -> tuple[float, float]:
        own, others = (max(one.values[bar.start : bar.stop]) for one in series)
        return (own, 0) if own >= others else (0, others)

    def describe(bar: range) -> list[Line]:
        rows = detail.rows[bar.start : bar.stop]
        top = max(rows, key=lambda row: row.tally.cost)
        lines = [
            [Span(_calls(bar), "bold"), Span(f"{'up to ' * (len(bar) > 1)}{words.cost(top.tally, 3)}", "accent bold")]
        ]
        lines += _rebuild_lines(rows, words)
        if len(bar) > 1:
            lines.append([Span("together", "muted"), Span(words.cost(total_of(rows), 3))])
        if detail.node.children:
            one = series[top.task != detail.node.id]
            lines.append([Span("■ ", one.ink), Span(one.name), Span("")])
        return [*lines, [Span(words.moment(rows[0].at), "muted")]]

    marks = {index: REBUILD_MARK for index, row in enumerate(detail.rows) if row.rebuilt}
    return Plot(series, _label, axis, "call", highest, "highest", marks, describe, aside=False, empty=_EMPTY)


def context_plot(detail: TaskDetail, words: Wording) -> Plot:
    contexts, marks = detail.course.contexts, detail.course.context_marks
    columns = list(zip(*contexts, strict=True))

    def largest(bar: range) -> Sequence[int]:
        return max(contexts[bar.start : bar.stop], key=sum)

    def describe(bar: range) -> list[Line]:
        stack, marked = largest(bar), [detail.rows[index] for index in bar if index in marks]
        size = f"{short_count(sum(stack))} tokens" if any(stack) else "unknown"
        compacted = [[Span(f"{COMPACTION_MARK} ", "warn"), Span("compacted"), Span("")]]
        parts = [
            [Span("■ ", GROUP_INKS[name]), Span(name), Span(short_count(tokens))]
            for tokens, name in sorted(zip(stack, GROUPS, strict=True), reverse=True)
            if tokens
        ]
        events = _rebuild_lines(marked, words) + compacted * any(row.after_compaction for row in marked)
        return [[Span(_calls(bar), "bold"), Span(size, "accent bold")], *events, *parts]

    series = [Series(name, GROUP_INKS[name], values) for name, values in zip(GROUPS, columns, strict=False)]
    return Plot(series, _label, short_count, "call", largest, "largest", marks, describe, empty=_EMPTY)


def _rebuild_lines(rows: Sequence[CallRow], words: Wording) -> list[Line]:
    """The price of these calls' rebuilds, by cause."""
    lines = []
    for cause, own in grouped((row for row in rows if row.rebuilt), lambda row: row.cause).items():
        price = words.money.show(sum(row.rebuild_cost for row in own), partial=any(not row.rates for row in own))
        lines.append([Span(f"{REBUILD_MARK} ", "warn"), Span(CAUSES[cause]), Span(f"+{price}", "warn")])
    return lines


def _label(index: int) -> str:
    return f"{index + 1:,}"


def _calls(bar: range) -> str:
    return f"Call {bar.stop:,}" if len(bar) == 1 else f"Calls {bar.start + 1:,}–{bar.stop:,}"
