"""Tasks and calls as the documents that `tasks` and `calls` print."""

from adeusage_tui.core.sessions import cli_id_of
from adeusage_tui.documents.tasks import Call, Task, TaskSums
from adeusage_tui.query.request import Request
from adeusage_tui.query.tally import Tally
from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.tasks.call_rows import CallRow
from adeusage_tui.reports.tasks.in_period import TaskInPeriod
from adeusage_tui.reports.tasks.listing import ranked_trees
from adeusage_tui.reports.tasks.nodes import TaskNode, walk
from adeusage_tui.text.dates import iso_time
from adeusage_tui.text.money import exact_cost_text


def flat_tasks(view: LedgerView, request: Request, top: int | None = None) -> list[TaskInPeriod]:
    """Every task of the `top` trees that had such a call, by its cost in the period, and so after its parent."""
    tasks = (task for _, task in walk(ranked_trees(view, request.resolve(view))[:top]))
    return sorted(tasks, key=lambda task: -task.spent.cost)


def task_document(node: TaskNode, in_period: Tally | None = None) -> Task:
    """Without a period, all of a tree's calls are in it."""
    return Task(
        id=node.id,
        parent=node.parent or None,
        forked_from=node.forked_from or None,
        provider=node.provider,
        account=node.account,
        session=cli_id_of(node.session),
        agent=node.agent or None,
        role=node.role or None,
        title=node.title or None,
        folder=node.folder or None,
        branch=node.branch or None,
        started_at=node.started_at,
        ended_at=node.ended_at,
        own=_sums(node.own),
        all=_sums(node.all),
        in_period=_sums(node.all if in_period is None else in_period),
    )


def call_document(row: CallRow) -> Call:
    tally = row.tally
    return Call(
        model=row.model,
        turn=row.turn,
        input_tokens=tally.input,
        output_tokens=tally.output,
        cache_creation_tokens=tally.cache_write,
        cache_read_tokens=tally.cache_read,
        cost=exact_cost_text(tally),
        duration_ms=row.duration_ms,
        truncated=row.truncated,
        error=row.error or None,
        at=iso_time(row.at),
        task=row.task,
        prompt=row.prompt or None,
        calls=tally.calls or 1,
        rebuilt_tokens=row.sent_again,
        lower_bound=bool(tally.lower_bound),
    )


def _sums(tally: Tally) -> TaskSums:
    return TaskSums(tally.totals(), exact_cost_text(tally), tally.unpriced, tally.failed, tally.lower_bound)
