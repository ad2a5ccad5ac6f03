"""A task over its turns: what each call cost, and how large its context was."""

from adeusage_tui.query.tally import total_of
from adeusage_tui.reports.tasks.detail import COMPACTION_MARK, REBUILD_MARK, TaskDetail
from adeusage_tui.text.figures import short_count
from adeusage_tui.ui.drawing.lines import Line, Span
from adeusage_tui.ui.pages.tasks.wording import Wording
from adeusage_tui.ui.widgets.chart import Plot, Series

_OWN_INK = "series-1"
_SUB_AGENT_INK = "series-0"
_CONTEXT_INK = "series-2"
_EMPTY = "It made no calls of its own"


def cost_plot(detail: TaskDetail, words: Wording) -> Plot:
    course, money = detail.course, words.money
    series = [Series("own", _OWN_INK, course.own_costs), Series("sub-agents", _SUB_AGENT_INK, course.sub_agent_costs)]
    # The axis steps by round numbers, which must be round in the currency shown.
    scale = money.per_usd
    if scale != 1:
        series = [one._replace(values=[value * scale for value in one.values]) for one in series]

    def axis(value: float) -> str:
        amount = money.amount(value / scale)
        return f"{money.sign}{short_count(amount) if amount >= 0.001 else f'{amount:.5f}'.rstrip('0')}"

    def describe(bar: range) -> list[Line]:
        rows = detail.rows[bar.start : bar.stop]
        own = [row for row in rows if row.task == detail.state.task.id]
        others = [row for row in rows if row.task != detail.state.task.id]
        lines = [[Span(_calls(bar), "bold"), Span(words.cost(total_of(rows), 3), "bold")]]
        if detail.state.task.children:
            parts = zip(series, (own, others), strict=True)
            lines += [
                [Span("■ ", one.ink), Span(one.name), Span(words.cost(total_of(of), 3))] for one, of in parts if of
            ]
        if rebuilt := [row for row in rows if row.rebuilt]:
            extra = money.show(sum(row.rebuild_cost for row in rebuilt), partial=any(not r.rates for r in rebuilt))
            lines.append([Span(f"{REBUILD_MARK} ", "warn"), Span("cache rebuilt"), Span(f"+{extra}")])
        return [*lines, [Span(words.moment(rows[0].at), "muted")]]

    marks = {index: mark for index, mark in course.marks.items() if mark == REBUILD_MARK}
    return Plot(series, _label, axis, "call", sum, marks, describe, aside=False, empty=_EMPTY)


def context_plot(detail: TaskDetail) -> Plot:
    contexts = detail.course.contexts
    marks = {index: mark for index, mark in detail.course.marks.items() if mark == COMPACTION_MARK}

    def describe(bar: range) -> list[Line]:
        largest = max(contexts[bar.start : bar.stop])
        lines = [[Span(_calls(bar), "bold"), Span(f"{short_count(largest)} tokens" if largest else "unknown", "bold")]]
        compacted = [[Span(f"{COMPACTION_MARK} ", "warn"), Span("compacted"), Span("")]]
        return lines + compacted * any(index in bar for index in marks)

    return Plot(
        [Series("context", _CONTEXT_INK, contexts)],
        _label,
        short_count,
        "call",
        max,
        marks,
        describe,
        aside=False,
        empty=_EMPTY,
    )


def _label(index: int) -> str:
    return f"{index + 1:,}"


def _calls(bar: range) -> str:
    return f"Call {bar.stop:,}" if len(bar) == 1 else f"{bar.start + 1:,}–{bar.stop:,}"
