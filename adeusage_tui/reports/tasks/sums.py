"""What a list of task trees adds up to, kept current as single trees come and go."""

from bisect import bisect_left, insort
from collections.abc import Collection, Hashable, Iterable
from operator import add, sub
from typing import Any, NamedTuple, TypeVar

from adeusage_tui.query.tally import Tally, total_of
from adeusage_tui.reports.tasks.cost_breakdown import Share, shares_of
from adeusage_tui.reports.tasks.in_period import TaskInPeriod
from adeusage_tui.reports.tasks.nodes import role_name, walk

K = TypeVar("K", bound=Hashable)

_MOST_BRANCHES = 100


class TaskTotals(NamedTuple):
    """Figures of the period's calls alone."""

    spent: Tally
    sessions: int  # with a call that reported usage, as in a summary
    sub_agents: int
    median: float | None  # of the sessions whose cost is known and above nothing; None if they are few
    highest: int  # of the trees' costs
    by_role: list[Share[str]]
    by_model: list[Share[str]]
    by_branch: list[Share[tuple[str, str] | None]]  # project and branch. None stands for all beyond the largest.


class TreeSums:
    def __init__(self, trees: Collection[TaskInPeriod] = ()) -> None:
        self._roles: dict[str, Tally] = {}
        self._models: dict[str, Tally] = {}
        self._branches: dict[tuple[str, str], Tally] = {}
        self._sessions: dict[tuple[str, str], Tally] = {}
        self._session_count = self._sub_agents = 0
        # These three are kept in order.
        self._session_costs: list[int] = []
        self._tree_costs: list[int] = []
        self._ranked_branches: list[tuple[int, tuple[str, str]]] = []
        self.change((), trees)

    def change(self, gone: Collection[TaskInPeriod], come: Collection[TaskInPeriod]) -> None:
        for trees, sign in ((gone, -1), (come, 1)):
            tasks = [task for _, task in walk(trees) if task.parts]
            parts = [(task.node, part) for task in tasks for part in task.parts]
            self._sub_agents += sign * sum(bool(task.node.agent or task.node.parent) for task in tasks)
            for tree in trees:
                _rank(self._tree_costs, tree.spent.cost, sign)
            _apply(self._roles, ((role_name(node), part.tally) for node, part in parts), sign)
            _apply(self._models, ((part.model, part.tally) for _, part in parts), sign)
            branches = (((part.project, part.branch), part.tally) for _, part in parts)
            for key, tally, own_sign in _apply(self._branches, branches, sign):
                _rank(self._ranked_branches, (tally.cost, key), own_sign)
            sessions = (((node.provider, node.session), part.tally) for node, part in parts)
            for _, tally, own_sign in _apply(self._sessions, sessions, sign):
                self._session_count += own_sign * bool(tally.calls or tally.tokens)
                if tally.cost and not tally.unpriced:
                    _rank(self._session_costs, tally.cost, own_sign)

    def totals(self) -> TaskTotals:
        by_role, costs = shares_of(self._roles.items()), self._session_costs
        spent = total_of(by_role)
        largest = self._ranked_branches[: -_MOST_BRANCHES - 1 : -1]
        by_branch: list[Share[tuple[str, str] | None]] = [Share(key, self._branches[key]) for _, key in largest]
        if len(self._branches) > len(largest):
            by_branch.append(Share(None, Tally(*map(sub, spent, total_of(by_branch)))))
        return TaskTotals(
            spent,
            self._session_count,
            self._sub_agents,
            (costs[(len(costs) - 1) // 2] + costs[len(costs) // 2]) / 2 if len(costs) > 2 else None,
            self._tree_costs[-1] if self._tree_costs else 0,
            by_role,
            shares_of(self._models.items()),
            by_branch,
        )


def _apply(sums: dict[K, Tally], pairs: Iterable[tuple[K, Tally]], sign: int) -> list[tuple[K, Tally, int]]:
    """Adds tallies to sums, or takes them off. Returns the sums that went, with -1, and those that came, with 1."""
    changes = []
    for key, tally in shares_of(pairs):
        if old := sums.pop(key, None):
            changes.append((key, old, -1))
            tally = Tally(*map(add if sign > 0 else sub, old, tally))
        if any(tally) and (old or sign > 0):
            sums[key] = tally
            changes.append((key, tally, 1))
    return changes


def _rank(ordered: list[Any], value: Any, sign: int) -> None:
    """Puts a value into a sorted list if `sign` is 1, and takes it out if that is -1."""
    if sign > 0:
        insort(ordered, value)
    else:
        del ordered[bisect_left(ordered, value)]
