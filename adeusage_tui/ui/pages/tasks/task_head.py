"""The lines above an opened task's panels."""

from adeusage_tui.reports.tasks.course import REBUILD_MARK
from adeusage_tui.reports.tasks.detail import CallFilter, TaskDetail
from adeusage_tui.reports.tasks.nodes import UNKNOWN_MODEL, TaskNode
from adeusage_tui.text.figures import short_span
from adeusage_tui.ui.drawing.lines import Line, Span, first_fitting, joined, spread, tab, those_that_fit, width_of
from adeusage_tui.ui.wording import Wording, count_of, figure

_LONG_SCOPE_FROM = 76
_FLAG_NAMES = {"rebuilt": "rebuilt the cache"}


def name_line(detail: TaskDetail, words: Wording, width: int, with_cost: bool) -> Line:
    node = detail.node
    name = [Span("‹ ", "key", "back"), *words.task(node, ink="bold")]
    if with_cost:
        return spread(name, [Span(words.cost(detail.costs.total), "accent bold")], width)

    def link(relation: str, other: TaskNode) -> Line:
        return [Span(relation, "muted"), Span(words.name(other), "accent", f"open({other.id!r})")]

    about = [
        link("under ", detail.parent) if detail.parent else [],
        link("fork of ", detail.fork_origin) if detail.fork_origin and not node.agent else [],
        [Span(words.mask("branch", node.branch), "muted")] if node.branch and node.title else [],
        [Span(words.owner(node), "muted")],
        [Span(node.id, "faint", "copy_id")],
    ]
    room = width - width_of(name) - 3
    fitting = those_that_fit(about, room, " · ")
    return spread(name, fitting if width_of(fitting) <= room else [], width)


def figures_line(detail: TaskDetail, words: Wording, width: int) -> Line:
    state, node, rebuilds = detail.state, detail.node, detail.costs.rebuilds
    is_live = node.id in words.agents or state.is_warm(words.now)
    extra = words.money.show(rebuilds.cost, partial=bool(rebuilds.unpriced))
    failed = sum(not row.tally.calls for row in detail.costs.flagged["failed"])
    return those_that_fit(
        [
            figure(words.cost(node.all), "total", "accent bold") if node.children else [],
            figure(words.cost(node.own), "own") if node.children else [Span(words.cost(node.own), "accent bold")],
            words.state(node),
            figure(words.context(state), "context") if is_live and state.context else [],
            words.cache(state) if is_live else [],
            count_of(detail.costs.total.calls, "call") + [Span(f" + {failed:,} failed", "muted")] * bool(failed),
            [Span(f"{REBUILD_MARK} ", "warn"), *figure(extra, "in cache rebuilds")] if rebuilds.calls else [],
            count_of(node.descendants, "sub-agent") if node.children else [],
            figure(short_span(node.ended_at - node.started_at), f"from {words.moment(node.started_at)}"),
        ],
        width,
    )


def switches(detail: TaskDetail, whole: bool, keep: CallFilter | None, room: int) -> Line:
    own, both = ("Own calls", "With sub-agents") if room >= _LONG_SCOPE_FROM else ("Own", "All")
    scope = [tab(own, not whole, "scope(False)"), tab(both, whole, "scope(True)")] * (len(detail.nodes) > 1)
    flags = [
        tab(f"{len(rows):,} {_FLAG_NAMES.get(flag, flag)}", keep == ("flag", flag), f"flag({flag!r})")
        for flag, rows in detail.costs.flagged.items()
        if rows or keep == ("flag", flag)
    ]
    chip = [tab(f"{filter_name(keep)} ✕", True, "unfilter")] if keep else []
    wide = joined([scope, flags, chip if keep and keep.by != "flag" else []], " ")
    said = [Span("Calls:", "muted"), *wide] if flags and not scope else wide
    return first_fitting(room, said, wide, joined([scope, chip], " "), chip or scope)


def filter_name(keep: CallFilter) -> str:
    if keep.by == "prompt":
        return prompt_name(int(keep.value))
    return str(keep.value) or UNKNOWN_MODEL


def prompt_name(number: int) -> str:
    return f"prompt {number:,}" if number else "no known prompt"
