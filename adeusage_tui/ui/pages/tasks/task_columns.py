"""The columns of the task trees and of the running tasks."""

from collections.abc import Mapping
from dataclasses import replace
from operator import attrgetter

from adeusage_tui.reports.tasks.nodes import TaskNode, role_name, task_name
from adeusage_tui.reports.tasks.running import RunningTask
from adeusage_tui.text.dates import iso_time
from adeusage_tui.text.figures import short_span
from adeusage_tui.ui.drawing.lines import Line, Span
from adeusage_tui.ui.pages.tasks.wording import Wording
from adeusage_tui.ui.widgets.columns import Column

_NOT_WHILE_RUNNING = ("last", "took", "failed", "own", "share", "branch")


def tree_columns(words: Wording, states: Mapping[str, RunningTask], highest_cost: int) -> list[Column[TaskNode]]:
    """The columns of the task trees. A full bar is `highest_cost`."""

    def searched(node: TaskNode) -> str:
        role = role_name(node) if node.parent or node.agent else node.project.name
        return f"{role} {task_name(node, words.zone)} {node.project.name} {node.id}"

    def name(node: TaskNode) -> Line:
        return [*words.task(node), *([Span(f" +{node.descendants:,}", "muted")] if node.descendants else [])]

    def exported_name(node: TaskNode) -> str:
        return "".join(span.text for span in words.task(node)).removeprefix("● ")

    def branch(node: TaskNode) -> str:
        return words.mask("branch", node.branch)

    def context(node: TaskNode) -> int | None:
        return states[node.id].context or None if node.id in states else None

    def warm_ms(node: TaskNode) -> int | None:
        return max(states[node.id].warm_until - words.now, 0) if node.id in states else None

    def took_ms(node: TaskNode) -> int:
        return node.ended_at - node.started_at

    def failed(node: TaskNode) -> Line:
        return [Span(f"{node.all.failed:,}", "bad")] if node.all.failed else []

    live: list[Column[TaskNode]] = [
        Column("context", "Context", context, lambda node: words.context(states.get(node.id)), priority=28),
        Column("warm", "Warm", warm_ms, lambda node: words.warmth(states.get(node.id)), priority=28),
    ]
    return [
        Column("task", "Task", searched, name, "name", width=36, export=exported_name),
        Column("branch", "Branch", attrgetter("branch"), lambda n: [Span(branch(n), "muted")], "name", 30, 12, branch),
        Column("model", "Model", attrgetter("model"), lambda node: words.model(node.model), "name", 45, 15),
        *(live if states else []),
        Column(
            "last",
            "Last",
            attrgetter("ended_at"),
            lambda node: [Span(words.ago(node.ended_at), "muted")],
            priority=70,
            export=lambda node: iso_time(node.ended_at),
        ),
        Column("took", "Took", took_ms, lambda node: short_span(took_ms(node)), priority=40),
        Column("calls", "Calls", attrgetter("all.calls"), priority=60),
        Column("failed", "Failed", attrgetter("all.failed"), failed, priority=35),
        Column(
            "own",
            "Own",
            attrgetter("own.cost"),
            lambda node: [Span(words.cost(node.own), "" if node.children else "muted")],
            priority=65,
            export=lambda node: words.amount(node.own),
        ),
        Column(
            "all",
            "All",
            attrgetter("all.cost"),
            lambda node: [Span(words.cost(node.all), "" if node.parent else "bold")],
            priority=90,
            export=lambda node: words.amount(node.all),
        ),
        Column(
            "share",
            "",
            lambda node: node.all.cost / (highest_cost or 1),
            lambda node: words.model_ink(node.model) if node.model else "",
            "bar",
            priority=20,
        ),
    ]


def running_columns(words: Wording, states: Mapping[str, RunningTask]) -> list[Column[TaskNode]]:
    """The columns of the running tasks, where the context and the cache are the last to go."""
    return [
        replace(column, priority=80) if column.key in ("context", "warm") else column
        for column in tree_columns(words, states, 0)
        if column.key not in _NOT_WHILE_RUNNING
    ]
