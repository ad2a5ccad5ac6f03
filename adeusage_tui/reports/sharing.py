"""What a narrowed export holds: the chosen calls, and no more of their tasks than lies within the filters."""

from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from adeusage_tui.core.rows import Call, Task
from adeusage_tui.exchange.exporting import Extract
from adeusage_tui.ledger import calls as stored_calls
from adeusage_tui.ledger.forget import origin_ids, with_those_above
from adeusage_tui.query.filters import SampleCall
from adeusage_tui.query.origins import Origin, session_of
from adeusage_tui.query.request import Selection
from adeusage_tui.query.view import LedgerView


def extract_of(view: LedgerView, asked: Selection) -> Extract:
    """The rows to export for a selection.

    A task that was also at work outside the filters is private, since its title or its context could tell of that work.
    Its calls are sent without their items, and the task itself as an outline.
    """
    tasks, ids, filters = view.tasks(), origin_ids(view.db), asked.filters._replace(models=None)
    origins = view.origins(set(ids))

    def is_shared(origin: Origin) -> bool:
        return bool(filters.keep([SampleCall(origin)]))

    shared = {number for number in ids if is_shared(origins[number])}
    private = with_those_above({origins[number].task for number in ids if number not in shared}, tasks, forks=False)
    private |= {task.id for task in tasks.values() if not is_shared(view.origin_of(task))}
    while forks := {task.id for task in tasks.values() if task.forked_from in private} - private:
        private |= forks  # a fork begins with its original's title and context

    def calls() -> Iterator[Call]:
        """A fork's hidden copies stay behind, or they would count wherever their originals are missing."""
        for call in stored_calls.calls_between(view.db, asked.start, asked.end, shared):
            if asked.filters.models is None or call.model in asked.filters.models:
                yield replace(call, items="", item_names="") if call.task in private else call

    first_calls: dict[str, Call] = {}
    for call in calls():
        first_calls.setdefault(call.task, call)
    whole = (with_those_above(first_calls, tasks, forks=False) & tasks.keys()) - private
    sent = [tasks[one] for one in sorted(whole)]
    sent += [_outline(tasks[one], call) for one, call in first_calls.items() if one in private and one in tasks]
    known = {task.id for task in sent}
    return Extract([_linked_within(task, known, tasks) for task in sent], calls)


def _outline(task: Task, first_call: Call) -> Task:
    """A private task with nothing but its links, placed where its first shared call was made."""
    links = (task.id, task.session, task.agent, task.parent, task.forked_from)
    return Task(*links, folder=first_call.folder, branch=first_call.branch, root=first_call.root, version=task.version)


def _linked_within(task: Task, sent: set[str], tasks: Mapping[str, Task]) -> Task:
    """The task without its links to tasks that are not sent. It still belongs to its session."""
    if task.parent and task.parent not in sent:
        task = replace(task, parent="", session=session_of(task.id, tasks))
    return task if task.forked_from in sent else replace(task, forked_from="")
