"""The calls of a task tree, numbered and priced. After a change only the latest are read again."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from operator import attrgetter
from typing import NamedTuple

from adeusage_tui.core.clock import QUARTER_MS
from adeusage_tui.ledger import calls as stored_calls
from adeusage_tui.ledger import meta
from adeusage_tui.query.filters import Filters
from adeusage_tui.query.tally import grouped, priced
from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.context.steps import Step
from adeusage_tui.reports.context.threads import threads_of
from adeusage_tui.reports.tasks.call_rows import CallRow
from adeusage_tui.reports.tasks.nodes import TaskNode, walk
from adeusage_tui.reports.tasks.tree import forest_of

_KEPT_CALLS = 60_000  # in memory, besides those of the tree last asked for
_KEPT_TREES = 200
_answered_at = attrgetter("answered_at")


def calls_of(view: LedgerView, node: TaskNode, *, whole: bool) -> list[CallRow]:
    """Its own calls, or with `whole` also those beneath it, in the order of their answers."""
    forest = forest_of(view)
    tops = forest.trees(view, [node.id]) if node.id in forest.family.tops else []
    if not tops:
        return []
    kept: dict[str, _TreeCalls] = view.memo.kept("task calls", dict)
    tree = kept.pop(tops[0].id, None) or _TreeCalls()
    tree.catch_up(view, tops[0])
    while len(kept) > _KEPT_TREES or sum(len(other.rows) for other in kept.values()) > _KEPT_CALLS:
        del kept[next(iter(kept))]
    kept[tops[0].id] = tree
    if not whole or node.id not in forest.family.children:
        return list(tree.by_task.get(node.id, ()))
    if node.id == tops[0].id:
        return list(tree.rows)
    members = set(forest.family.members(node.id))
    return [row for row in tree.rows if row.task in members]


def filtered_calls(view: LedgerView, rows: list[CallRow], filters: Filters) -> list[CallRow]:
    """Those of a tree's calls that pass the filters."""
    if not filters.in_force():
        return rows
    threads = {thread.task: thread.steps for thread in threads_of(view, {row.task for row in rows})}
    kept = {step for steps in threads.values() for step in filters.keep(steps)}
    return [row for row in rows if threads[row.task][row.turn - 1] in kept]


class _TreeCalls:
    """The calls of one task tree, kept up to date with the ledger."""

    def __init__(self) -> None:
        self.rows: list[CallRow] = []
        self.by_task: dict[str, list[CallRow]] = {}
        self._top: TaskNode | None = None
        self._nodes: dict[str, TaskNode] = {}  # each after its parent
        self._revision = 0
        self._prompts = PromptNumbers(is_fork=False)
        self._looked_up: dict[int, int | None] = {}  # the numbers that rows took by their prompt's key

    def catch_up(self, view: LedgerView, top: TaskNode) -> None:
        if top is not self._top:
            before, self._nodes = self._nodes, {node.id: node for _, node in walk([top])}
            self._top, looked_up = top, dict(self._looked_up)
            since = self._changed_since(view, before)
            self._read(view, top, since)
            if since and any(self._prompts.by_key.get(key) != number for key, number in looked_up.items()):
                self._read(view, top, 0)  # the top has now answered a prompt that a sub-agent took up first
        self._revision = view.revision

    def _changed_since(self, view: LedgerView, before: dict[str, TaskNode]) -> int:
        """The moment before which all rows still hold. It is 0, for all to be read again, when a task has moved."""
        nodes = self._nodes
        changed = [(old, nodes.get(task)) for task, old in before.items() if nodes.get(task) is not old]
        if not before or any(new is None or _place(new) != _place(old) for old, new in changed):
            return 0
        starts = [nodes[task].started_at for task in nodes.keys() - before.keys()]
        starts += [quarter * QUARTER_MS for quarter in meta.changed_quarters(view.db, self._revision)[:1]]
        return min(starts, default=view.now)

    def _read(self, view: LedgerView, top: TaskNode, since: int) -> None:
        if since:
            stale = bisect_left(self.rows, since, key=_answered_at)
            for row in self.rows[stale:]:
                self.by_task[row.task].pop()
            del self.rows[stale:]
            self._prompts.forget_from(since)
        else:
            self.rows, self.by_task, self._looked_up = [], {}, {}
            self._prompts = PromptNumbers(is_fork=bool(top.forked_from))
        fresh = list(_priced_rows(view, top.provider, self._nodes, since))
        self.rows += fresh
        fresh_by_task = grouped(fresh, attrgetter("task"))
        for thread in threads_of(view, [task for task in self._nodes if task in fresh_by_task]):
            self._number(self._nodes[thread.task], fresh_by_task[thread.task], thread.steps)

    def _number(self, node: TaskNode, fresh: list[CallRow], steps: list[Step]) -> None:
        """Gives a task's new rows their turns, their prompts' numbers and their rebuilds."""
        rows = self.by_task.setdefault(node.id, [])
        is_main, inherited = not node.parent and not node.agent, self._prompt_at_start(node)
        for row in fresh:
            row.prompt = self._prompts.number(row) if is_main else inherited
        for row in fresh:
            if not (is_main and row.prompt_in_file):
                number = self._looked_up[row.prompt_key] = self._prompts.by_key.get(row.prompt_key)
                row.prompt = number or row.prompt
            if is_main and rows:
                row.prompt = max(row.prompt, rows[-1].prompt)
            row.turn = len(rows) + 1
            step = steps[len(rows)]
            row.sent_again = step.rebuilt
            if step.lost_cache:
                row.rebuilt, row.rebuild_cost, row.cause = step.rebuilt, step.rebuild_cost, step.cause
            rows.append(row)

    def _prompt_at_start(self, node: TaskNode) -> int:
        """The prompt that its parent was answering, or the nearest task above that had made a call by then."""
        while node.parent:
            rows = self.by_task.get(node.parent, [])
            if before := bisect_right(rows, node.started_at, key=_answered_at):
                return rows[before - 1].prompt
            node = self._nodes[node.parent]
        return 0


def _place(node: TaskNode) -> tuple[object, ...]:
    return node.parent, node.agent, node.forked_from, node.started_at


def _priced_rows(view: LedgerView, provider: str, tasks: Iterable[str], since: int) -> Iterator[CallRow]:
    origins, types = stored_calls.origins_of_tasks(view.db, list(tasks)), stored_calls.call_types(view.db)
    rates_of = view.prices.rates
    for call in stored_calls.calls_of_origins(view.db, origins, since):
        of = types[call.call_type]
        rates = rates_of(provider, of.model, call.at, call.prompt_tokens, of.speed, of.tier, of.geo)
        tally, basis = priced(rates, call.counts, call.searches, call.charge, 1 if of.error else 0, of.lower_bound == 1)
        yield CallRow(
            task=origins[call.origin],
            model=of.model,
            at=call.requested_at or call.at,
            answered_at=call.at,
            tally=tally,
            rates=rates,
            charged=call.charge > 0 and basis != "override",
            searches=call.searches,
            context=call.prompt_tokens,
            duration_ms=call.duration_ms if call.duration_ms >= 0 else None,
            truncated=of.truncated == 1,
            error=of.error,
            compaction=of.compaction == 1,
            after_compaction=of.after_compaction == 1,
            prompt_in_file=call.prompt,
            prompt_key=call.prompt_key,
            approximate_date=of.approximate_date == 1,
            approximate_cost=of.approximate_cost == 1,
        )


class _Prompt(NamedTuple):
    answered_at: int
    in_file: int
    key: int
    number: int


class PromptNumbers:
    """Numbers the user's prompts of one thread.

    Numbers never go backwards, and a prompt without a call takes one too.
    """

    def __init__(self, is_fork: bool) -> None:
        self._is_fork = is_fork  # its file counts the prompts that it copied
        self._prompts: list[_Prompt] = []
        self.by_key: dict[int, int] = {}

    def forget_from(self, moment: int) -> None:
        while self._prompts and self._prompts[-1].answered_at >= moment:
            self.by_key.pop(self._prompts.pop().key, None)

    def number(self, row: CallRow) -> int:
        """The number of the prompt that a call answers, or 0 before the first. Calls must be given in order."""
        last = self._prompts[-1] if self._prompts else None
        in_file, key = row.prompt_in_file, row.prompt_key
        if last is None:
            number = min(in_file, 1) if self._is_fork else in_file
        elif not in_file or key in self.by_key or (in_file == last.in_file and not (key and last.key)):
            return last.number
        else:
            number = last.number + max(in_file - last.in_file, 1)
        if number:
            self._prompts.append(_Prompt(row.answered_at, in_file, key, number))
            if key:
                self.by_key[key] = number
        return number
