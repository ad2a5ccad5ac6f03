"""The columns of the task trees and of the open agents."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from operator import attrgetter

from adeusage_tui.query.tally import Tally
from adeusage_tui.reports.tasks.in_period import TaskInPeriod
from adeusage_tui.reports.tasks.nodes import role_name, short_task_name
from adeusage_tui.reports.tasks.running import TaskState
from adeusage_tui.text.dates import iso_time
from adeusage_tui.text.figures import short_span
from adeusage_tui.ui.drawing.lines import Line, Span, text_of
from adeusage_tui.ui.widgets.columns import Column
from adeusage_tui.ui.wording import Wording

TaskColumn = Column[TaskInPeriod]

_NOT_WHILE_RUNNING = ("last", "took", "failed", "own", "in_period", "share", "branch")


def tree_columns(words: Wording, states: Mapping[str, TaskState], highest_cost: int) -> list[TaskColumn]:
    """The columns of the task trees. A full bar is `highest_cost`."""
    return [*_names(words), *(_states(words, states) if states else []), *_counts(words), *_costs(words, highest_cost)]


def running_columns(words: Wording, states: Mapping[str, TaskState]) -> list[TaskColumn]:
    """The columns of the open agents, where the state, the context and the cache are the last to go."""

    def urgency(task: TaskInPeriod) -> int | None:
        return activity.urgency if (activity := words.agents.get(task.node.id)) else None

    def label(task: TaskInPeriod) -> str:
        return text_of(words.state(task.node))

    priorities = {"context": 80, "warm": 80, "all": 90}
    state = Column(
        "state", "State", urgency, lambda task: words.state(task.node), "text", 85, export=label, varies=True
    )
    name, *others = [
        replace(column, priority=priorities.get(column.key, column.priority))
        for column in tree_columns(words, states, 0)
        if column.key not in _NOT_WHILE_RUNNING
    ]
    return [replace(name, width=36), state, *others]


def _names(words: Wording) -> list[TaskColumn]:
    def searched(task: TaskInPeriod) -> str:
        node = task.node
        role = role_name(node) if node.parent or node.agent else node.project.name
        return f"{role} {short_task_name(node, words.zone)} {node.project.name} {node.project.client} {node.id}"

    def name(task: TaskInPeriod) -> Line:
        beneath = [Span(f" +{task.node.descendants:,}", "muted")] if task.children else []
        return [*words.task(task.node, short=True), *beneath]

    def exported_name(task: TaskInPeriod) -> str:
        return text_of(words._replace(agents={}).task(task.node))

    def branch(task: TaskInPeriod) -> str:
        return words.mask("branch", task.node.branch)

    def muted_branch(task: TaskInPeriod) -> Line:
        return [Span(branch(task), "muted")]

    return [
        Column("task", "Task", searched, name, "name", width=44, export=exported_name),
        Column("branch", "Branch", attrgetter("node.branch"), muted_branch, "name", 38, 12, branch),
        Column("model", "Model", attrgetter("node.model"), lambda task: words.model(task.node.model), "name", 45, 15),
    ]


def _states(words: Wording, states: Mapping[str, TaskState]) -> list[TaskColumn]:
    def state(task: TaskInPeriod) -> TaskState | None:
        return states.get(task.node.id)

    def context(task: TaskInPeriod) -> int | None:
        return own.context or None if (own := state(task)) else None

    def warm_ms(task: TaskInPeriod) -> int | None:
        return max(own.warm_until - words.now, 0) if (own := state(task)) else None

    return [
        Column("context", "Context", context, lambda task: words.context(state(task)), priority=28, varies=True),
        Column("warm", "Cache warm", warm_ms, lambda task: words.warmth(state(task)), priority=28, varies=True),
    ]


def _counts(words: Wording) -> list[TaskColumn]:
    ended_at = attrgetter("node.ended_at")

    def ago(task: TaskInPeriod) -> Line:
        return [Span(words.ago(task.node.ended_at), "muted")]

    def took_ms(task: TaskInPeriod) -> int:
        return task.node.ended_at - task.node.started_at

    def failed(task: TaskInPeriod) -> Line:
        return [Span(f"{task.node.all.failed:,}", "bad")] if task.node.all.failed else []

    return [
        Column("last", "Last call", ended_at, ago, priority=70, export=lambda task: iso_time(ended_at(task))),
        Column("took", "Lasted", took_ms, lambda task: short_span(took_ms(task)), priority=36),
        Column("calls", "Calls", attrgetter("node.all.calls"), priority=60),
        Column("failed", "Failed", attrgetter("node.all.failed"), failed, priority=35),
    ]


def _costs(words: Wording, highest_cost: int) -> list[TaskColumn]:
    def cost(key: str, title: str, path: str, priority: int, ink: Callable[[TaskInPeriod], str]) -> TaskColumn:
        tally: Callable[[TaskInPeriod], Tally] = attrgetter(path)

        def cell(task: TaskInPeriod) -> Line:
            is_outside = key == "in_period" and not task.has_calls
            return [Span("–", "faint") if is_outside else Span(words.cost(tally(task)), ink(task))]

        value = attrgetter(f"{path}.cost")
        return Column(key, title, value, cell, priority=priority, export=lambda task: words.amount(tally(task)))

    def bar_ink(task: TaskInPeriod) -> str:
        return words.model_ink(task.node.model) if task.node.model else ""

    return [
        cost("own", "Own", "node.own", 37, lambda task: "" if task.children else "muted"),
        cost("all", "Total", "node.all", 42, lambda _: ""),
        cost("in_period", "In period", "spent", 90, lambda task: "" if task.node.parent else "bold"),
        Column("share", "", lambda task: task.spent.cost / (highest_cost or 1), bar_ink, "bar", priority=20),
    ]
