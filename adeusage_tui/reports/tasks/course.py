"""A task from call to call, as its charts draw it."""

from typing import NamedTuple

from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.context.groups import GROUPS
from adeusage_tui.reports.context.steps import Step
from adeusage_tui.reports.context.threads import Thread, threads_of
from adeusage_tui.reports.tasks.call_rows import CallRow
from adeusage_tui.reports.tasks.nodes import TaskNode

REBUILD_MARK = "↻"
COMPACTION_MARK = "◆"

Stack = tuple[int, ...]  # a context's tokens in each of `GROUPS`

_EMPTY: Stack = (0,) * len(GROUPS)
_PLACE_OF_KIND = {kind: place for place, kinds in enumerate(GROUPS.values()) for kind in kinds}


class Course(NamedTuple):
    """A value for each call, in order."""

    own_costs: list[int]
    sub_agent_costs: list[int]
    contexts: list[Stack]  # the task's own, which stands still while its sub-agents work
    context_marks: dict[int, str]


def course_of(view: LedgerView, node: TaskNode, rows: list[CallRow]) -> Course:
    """A task that only delegates shows the contexts of its sub-agents."""
    threads = threads_of(view, [node.id] if node.own.calls else {row.task for row in rows})
    kept: dict[str, _Stacks] = view.memo.kept("context stacks", dict, stamp=node.id)
    stacks = {thread.task: kept.setdefault(thread.task, _Stacks()).of(thread) for thread in threads}
    course, context = Course([], [], [], {}), _EMPTY
    for index, row in enumerate(rows):
        is_own = row.task == node.id
        course.own_costs.append(row.tally.cost if is_own else 0)
        course.sub_agent_costs.append(0 if is_own else row.tally.cost)
        if row.task in stacks:
            context = stacks[row.task][row.turn - 1]
            if row.after_compaction or row.rebuilt:
                course.context_marks[index] = COMPACTION_MARK if row.after_compaction else REBUILD_MARK
        course.contexts.append(context)
    return course


class _Stacks:
    """The context at each step of a thread. A live thread changes at its end, so the earlier ones are used again."""

    def __init__(self) -> None:
        self._steps: list[Step] = []
        self._stacks: list[Stack] = []

    def of(self, thread: Thread) -> list[Stack]:
        same = min(len(self._steps), len(thread.steps))
        while same and self._steps[same - 1] is not thread.steps[same - 1]:
            same -= 1
        self._steps, self._stacks = thread.steps, self._stacks[:same]
        held = list(self._stacks[-1] if same else _EMPTY)
        for step in thread.steps[same:]:
            if step.reset is not None:
                held = list(_EMPTY)
                for attribution, tokens in step.reset.items():
                    held[_PLACE_OF_KIND[attribution.label.kind]] += tokens
            for one in () if step.aside else step.added:
                held[_PLACE_OF_KIND[one.attribution.label.kind]] += one.tokens
            self._stacks.append(tuple(held))
        return self._stacks
