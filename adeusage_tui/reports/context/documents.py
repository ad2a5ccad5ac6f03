"""The answers of `adeusage context` and `adeusage calls --context`."""

from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from adeusage_tui.core.money import decimal_text
from adeusage_tui.documents.context import Context, ContextPart
from adeusage_tui.query.periods import Period
from adeusage_tui.query.request import Request
from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.context.labels import COSTS_ONLY
from adeusage_tui.reports.context.parts import Part, Parts, parts_by_call, parts_of
from adeusage_tui.reports.context.threads import Selected, selected_threads, threads_of, whole_threads
from adeusage_tui.reports.tasks.lookup import find_task
from adeusage_tui.reports.tasks.nodes import TaskNode, walk


class ContextAnswer(NamedTuple):
    period: Period
    task: TaskNode | None
    selected: list[Selected]
    parts: Parts


def context_answer(view: LedgerView, request: Request, task: str | None) -> ContextAnswer:
    """The parts of the requested calls or, given a task's id or a prefix of it, of those in that task's tree."""
    period, start, end, filters = request.resolve(view)
    node = None if task is None else find_task(view, task)
    if node is None:
        selected = selected_threads(view, start, end, filters)
    else:
        selected = []
        for whole in whole_threads(view, [member.id for _, member in walk([node])]):
            steps = filters.keep([step for step in whole.steps if start <= step.answered_at < end])
            selected.append(Selected(whole.thread, steps))
    return ContextAnswer(period, node, selected, parts_of(view, selected))


def context_document(parts: Parts) -> Context:
    def cost_text(cost: int) -> str | None:
        return decimal_text(cost) if cost or not parts.unpriced else None

    def listed(part: Part) -> ContextPart:
        kind, name = part.label
        return ContextPart(kind, name or None, part.tokens, cost_text(part.cost), part.accuracy, part.exact_tokens)

    return Context(cost_text(parts.cost), parts.unpriced, [listed(part) for part in parts.parts], parts.lower_bound)


def call_parts(view: LedgerView, tasks: Collection[str]) -> dict[tuple[str, int], Parts]:
    """The parts of each of these tasks' calls, by the call's task and turn."""
    threads = threads_of(view, tasks)
    return {(one.task, turn): parts for one in threads for turn, parts in enumerate(parts_by_call(one.steps), 1)}


def prompt_tokens(parts: Parts) -> dict[str, int]:
    """A call's prompt, largest part first. Tools, servers and skills go by their names, and all else by its kind."""
    tokens: Counter[str] = Counter()
    for (kind, name), count, *_ in parts.parts:
        if count and kind not in COSTS_ONLY:
            tokens[f"{kind}:{name}" if name and kind in ("tool", "mcp", "skill") else kind] += count
    return dict(tokens.most_common())
