"""The figures above the task list: those of the period or, during a search, of what it found."""

from adeusage_tui.reports.agents.states import counts_of
from adeusage_tui.reports.tasks.in_period import TaskInPeriod
from adeusage_tui.reports.tasks.sums import TaskTotals, TreeSums
from adeusage_tui.ui.drawing.lines import Line, Span, joined
from adeusage_tui.ui.widgets.agent_state import count_parts
from adeusage_tui.ui.widgets.row_order import RowOrder
from adeusage_tui.ui.wording import Wording, count_of, figure


class FoundSums:
    """The sums of the tasks that a search finds, each with all beneath it."""

    def __init__(self) -> None:
        self._text = ""
        self._found: dict[TaskInPeriod, list[TaskInPeriod]] = {}  # by top task
        self._sums = TreeSums()

    def totals(self, order: RowOrder[TaskInPeriod]) -> TaskTotals | None:
        """The sums of what the table's search finds. None while there is no search."""
        text = order.search.text if order.search else ""
        if text != self._text:
            self._text, self._found, self._sums = text, {}, TreeSums()
        if not text:
            return None
        tops = set(order.tops)
        new = {top: order.found_in(top) for top in tops.difference(self._found)}
        gone = [task for top in self._found.keys() - tops for task in self._found.pop(top)]
        self._sums.change(gone, [task for found in new.values() for task in found])
        self._found |= new
        return self._sums.totals()


def headline_figures(
    totals: TaskTotals, found: TaskTotals | None, words: Wording, open_tasks: list[TaskInPeriod]
) -> list[Line]:
    """The headline's parts, the most important first."""
    agents = counts_of(filter(None, (words.agents.get(task.node.id) for task in open_tasks)))
    shown, cost = found or totals, [Span(words.cost((found or totals).spent), "accent bold")]
    return [
        [Span("Found ", "muted"), *cost, Span(f" of {words.cost(totals.spent)}", "muted")] if found else cost,
        count_of(shown.sessions, "session"),
        count_of(shown.sub_agents, "sub-agent") if shown.sub_agents else [],
        count_of(shown.spent.calls, "call"),
        figure(f"{shown.spent.failed:,}", "failed", "bad bold") if shown.spent.failed else [],
        [Span("median session ", "muted"), Span(words.money.show(shown.median), "bold")] if shown.median else [],
        [] if found else joined(count_parts(agents)),
    ]
