"""What is usual for this user, and whether an agent is far beyond it."""

from collections import Counter
from contextlib import closing
from itertools import groupby, takewhile
from operator import itemgetter
from typing import NamedTuple

from adeusage_tui.core import items
from adeusage_tui.core.clock import DAY_MS, HOUR_MS, QUARTER_MS
from adeusage_tui.ledger.agents import items_before, latest_items
from adeusage_tui.ledger.people import teammates
from adeusage_tui.query.filters import NO_FILTERS
from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.tasks.nodes import TaskNode

SHORTEST_MARKED_RUN = 10
FAST_BURN_FACTOR = 2
_HABIT_CALLS, _HABIT_MS = 10_000, 30 * DAY_MS
_FEWEST_SAMPLES = 20


class ToolRun(NamedTuple):
    """Calls in a row that each took in the result of one and the same tool, with no prompt between them."""

    tool: str
    length: int
    usual: int = 0  # 99 in 100 of the user's earlier runs are no longer


def latest_run(view: LedgerView, task: TaskNode) -> ToolRun:
    """The run of one tool with which a task's calls end. Its length is 0 if they end with none."""
    with closing(latest_items(view.db, task.id, task.started_at, task.answered_at)) as rows:
        tools = (_only_tool(*row) for row in rows)
        tool = next(tools, "")
        return ToolRun(tool, 1 + sum(1 for _ in takewhile(tool.__eq__, tools)) if tool else 0)


def if_unusual(view: LedgerView, run: ToolRun) -> ToolRun | None:
    """The run with its usual length, if it is longer than that, and otherwise None.

    Each tool has its own usual length where there are enough samples, since Codex does nearly everything through one.
    """
    if run.length < SHORTEST_MARKED_RUN:
        return None
    before = _habits_end(view)
    lengths = view.memo.of_past("usual runs", before, lambda: _usual_runs(view, before))
    usual = lengths.get(run.tool) or lengths.get("")
    return run._replace(usual=usual) if usual and run.length > usual else None


def high_burn(view: LedgerView) -> int | None:
    """The cost per hour that one session stays under in nine of ten busy quarters of an hour."""
    before = _habits_end(view)

    def measure() -> int | None:
        costs: Counter[tuple[str, int]] = Counter()
        for cell in view.cells(before - _HABIT_MS, before, NO_FILTERS.own()):
            costs[cell.origin.session, cell.start] += cell.tally.cost * (HOUR_MS // QUARTER_MS)
        return _percentile([cost for cost in costs.values() if cost], 90)

    return view.memo.of_past("high burn", before, measure)


def _habits_end(view: LedgerView) -> int:
    """The end of the time in which habits are measured. It is an hour or two ago, to leave out what agents do now."""
    return (view.now // HOUR_MS - 1) * HOUR_MS


def _usual_runs(view: LedgerView, before: int) -> dict[str, int | None]:
    """The length that 99 in 100 runs stay within, by tool, and under the empty name for all tools together."""
    own = items_before(view.db, before, _HABIT_CALLS, besides=teammates(view.db, view.config.person))
    calls = [(task, _only_tool(packed, names)) for task, packed, names in own]
    calls.sort(key=itemgetter(0))  # by task alone, so that each one's calls keep their order
    lengths: dict[str, list[int]] = {"": []}
    for (_, tool), run in groupby(calls):
        if tool:
            lengths.setdefault(tool, []).append(length := len(list(run)))
            lengths[""].append(length)
    return {tool: _percentile(runs, 99) for tool, runs in lengths.items()}


def _only_tool(packed: str, names: str) -> str:
    """The tool whose results a call took in. Empty for none or several, and after a prompt."""
    entries = items.unpacked(packed, names) or []
    tools = {name for letter, _, name in entries if letter in (items.TOOL, items.MCP)}
    return tools.pop() if len(tools) == 1 and all(letter != items.USER for letter, _, _ in entries) else ""


def _percentile(values: list[int], percent: int) -> int | None:
    return sorted(values)[(len(values) - 1) * percent // 100] if len(values) >= _FEWEST_SAMPLES else None
