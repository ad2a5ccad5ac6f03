"""The tasks that made a call lately, with their context and cache. What an agent is doing is in `reports.agents`."""

from typing import NamedTuple

from adeusage_tui.core.clock import DAY_MS, MINUTE_MS, QUARTER_MS, quarter_start
from adeusage_tui.ledger import calls as stored_calls
from adeusage_tui.ledger.agents import call_at
from adeusage_tui.query.filters import NO_FILTERS, Filters
from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.tasks.call_rows import SHORT_CACHE_MS, written_cache_ms
from adeusage_tui.reports.tasks.nodes import TaskNode, most_expensive_first
from adeusage_tui.reports.tasks.tree import forest_of, trees_with
from adeusage_tui.text.figures import short_span

# A tool can run for minutes between two calls.
RUNNING_MS = 5 * MINUTE_MS


class TaskState(NamedTuple):
    """What a task's last call left behind: the size of its context, and its prompt cache."""

    task: TaskNode  # `task.all` is the whole tree's cost
    context: int  # tokens in the prompt of its own last call; 0 when not known
    warm_until: int  # when its prompt cache expires, which may have passed; 0 without a cache
    warm_is_estimate: bool  # the vendor reports no lifetime
    cooling_cost: int | None = None  # what its next call costs more once the cache has expired; None without a price

    def is_warm(self, now: int) -> bool:
        return self.warm_until > now

    def warmth(self, now: int) -> str:
        """How much longer its cache lasts, in words. Empty without a cache."""
        if not self.warm_until:
            return ""
        if (left := self.warm_until - now) <= 0:
            return "cold?" if self.warm_is_estimate else "cold"
        return f"{'~' * self.warm_is_estimate}{short_span(left)}" if left >= MINUTE_MS else "<1 min"


def is_running(node: TaskNode, now: int) -> bool:
    return now - node.ended_at < RUNNING_MS


def running_tasks(view: LedgerView, filters: Filters = NO_FILTERS, within_ms: int = RUNNING_MS) -> list[TaskState]:
    """The top tasks of the trees with a recent call, most expensive first. Builds no other tree."""
    since = view.now - within_ms
    # Whole quarters are cached. The end leaves room for another machine's clock.
    start = quarter_start(since)
    cells = [cell for cell in view.cells(start, start + DAY_MS, filters) if since < cell.last_at]
    cells = [cell for cell in cells if cell.first_at < view.now + QUARTER_MS]
    top_tasks = most_expensive_first(trees_with(view, cells))
    return list(view.memo.for_each("running tasks", top_tasks, lambda node: state_of(view, node)).values())


def state_of(view: LedgerView, node: TaskNode) -> TaskState:
    """The context and the cache of any task."""
    context, requested_at = stored_calls.context_at(view.db, node.id, node.answered_at)
    writes = [cell for cell in forest_of(view).cells_of(node.id) if cell.tally.cache_write]
    if writes:
        lifetime = written_cache_ms(max(writes, key=lambda cell: cell.last_at).tally)
    else:
        lifetime = SHORT_CACHE_MS if node.own.cache_read else 0
    cooling_cost = None
    if lifetime and (call := call_at(view.db, node.id, node.answered_at)) and (rates := view.rates_of(call)):
        again = (rates.cache_write_1h if lifetime > SHORT_CACHE_MS else rates.cache_write) if writes else rates.input
        cooling_cost = context * (again - rates.cache_read)
    is_estimate = not (writes and "claude" in node.model)  # other vendors' caches fade, also where writes are billed
    return TaskState(node, context, requested_at + lifetime if lifetime and context else 0, is_estimate, cooling_cost)
