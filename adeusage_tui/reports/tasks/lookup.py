"""Finds a task by what a user types, and shortens ids for tables."""

from collections.abc import Iterable
from itertools import islice, pairwise

from adeusage_tui.core.errors import InputError
from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.tasks.nodes import TaskNode
from adeusage_tui.reports.tasks.tree import task_node, top_ids
from adeusage_tui.text.paths import shared_length

_SHORTEST = 8
_SUGGESTIONS = 5


def find_task(view: LedgerView, typed: str) -> TaskNode:
    """The task with this id or unique prefix, with or without the provider, in any letter case."""
    ids, wanted = sorted(top_ids(view)), typed.strip().lower()
    if not wanted:
        raise InputError("the task id is empty; `adeusage tasks` lists the ids")

    def spellings(task: str) -> tuple[str, ...]:
        return (_bare(task), task.lower()) if ":" in wanted else (_bare(task),)

    begun = [task for task in ids if any(name.startswith(wanted) for name in spellings(task))]
    whole = [task for task in begun if wanted in spellings(task)]
    for matches in ([task for task in whole if task == typed], whole, begun):
        found = _with_calls(view, matches)
        if len(found) == 1:
            return found[0]
        if found:
            raise InputError(f"several tasks begin with {typed!r}: {_listed(found)}")
    if whole:
        raise InputError(f"the task {whole[0]} made no calls")
    near = _with_calls(view, _nearest(ids, wanted))[:_SUGGESTIONS]
    hint = f"the nearest: {_listed(near)}" if near else "there are no tasks yet"
    raise InputError(f"no task has the id {typed!r}; {hint}")


def short_ids(view: LedgerView) -> dict[str, str]:
    """For every task, a prefix that `find_task` takes for it alone."""
    ids = sorted(top_ids(view), key=_bare)
    shared = [0, *(shared_length(_bare(one), _bare(other)) for one, other in pairwise(ids)), 0]
    namesakes = {_bare(one) for one, other in pairwise(ids) if _bare(one) == _bare(other)}
    short = {}
    for task, lengths in zip(ids, pairwise(shared), strict=False):
        prefix = task.partition(":")[2][: max(_SHORTEST, max(lengths) + 1)]
        usable = _bare(task) not in namesakes and prefix[:1].isalnum() and ":" not in prefix
        short[task] = prefix if usable else task
    return short


def _bare(task: str) -> str:
    return task.partition(":")[2].lower()


def _with_calls(view: LedgerView, ids: Iterable[str]) -> list[TaskNode]:
    return list(islice(filter(None, (task_node(view, task) for task in ids)), _SUGGESTIONS + 1))


def _nearest(ids: list[str], wanted: str) -> list[str]:
    from difflib import SequenceMatcher

    bare = wanted.partition(":")[2] or wanted
    matcher = SequenceMatcher(b=bare[:80])

    def likeness(task: str) -> tuple[bool, float]:
        matcher.set_seq1(_bare(task)[: min(len(bare), 80)])
        return bare in task.lower(), matcher.ratio()

    return sorted(ids, key=likeness, reverse=True)


def _listed(nodes: list[TaskNode]) -> str:
    return ", ".join(node.id for node in nodes[:_SUGGESTIONS]) + (" and more" if len(nodes) > _SUGGESTIONS else "")
