"""`adeusage tasks` and `adeusage calls` for people."""

from typing import NamedTuple

from adeusage_tui.cli.commands.summary_rows import days_text
from adeusage_tui.cli.tables import Column, print_table, stdout_console
from adeusage_tui.core.safe_text import printable
from adeusage_tui.core.zones import local_time
from adeusage_tui.query.periods import Period
from adeusage_tui.query.request import Request
from adeusage_tui.query.tally import Tally, add_up, total_of
from adeusage_tui.query.typed_names import filters_text, shown_names
from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.tasks.call_rows import CallRow, call_notes
from adeusage_tui.reports.tasks.in_period import TaskInPeriod
from adeusage_tui.reports.tasks.listing import ranked_trees
from adeusage_tui.reports.tasks.lookup import short_ids
from adeusage_tui.reports.tasks.nodes import UNKNOWN_MODEL, TaskNode, role_name, short_task_name, task_name, walk
from adeusage_tui.reports.tasks.sums import TaskTotals, TreeSums
from adeusage_tui.text.figures import counted, duration_text, short_span
from adeusage_tui.text.money import Locale, shown_cost

_DEEPEST_INDENT = 6
_TASK_COLUMNS = (
    Column("Task", is_name=True),
    Column("Project", is_name=True, drop_order=2),
    Column("Branch", is_name=True, drop_order=8),
    Column("Model", is_name=True, drop_order=9),
    Column("Last call", drop_order=5),
    Column("Calls", drop_order=4),
    Column("Failed", drop_order=7),
    Column("Lasted", drop_order=6),
    Column("Own", drop_order=3),
    Column("Total", drop_order=1),
    Column("In period"),
)
_CALL_COLUMNS = (
    Column("Call"),
    Column("Prompt #", drop_order=5),
    Column("Time", drop_order=2),
    Column("Model", is_name=True, drop_order=3),
    Column("Input", drop_order=8),
    Column("Cache read", drop_order=9),
    Column("Cache write", drop_order=10),
    Column("Output", drop_order=7),
    Column("Took", drop_order=6),
    Column("Cost"),
    Column("Notes", is_name=True, drop_order=1),
)


class TaskTable(NamedTuple):
    locale: Locale
    period: Period
    filters: str  # in words
    top_tasks: list[TaskInPeriod]
    totals: TaskTotals  # also of those beyond the top
    left_out: int  # trees beyond the top
    ids: dict[str, str]  # short ones


class CallTable(NamedTuple):
    locale: Locale
    task: TaskNode
    rows: list[CallRow]
    whole: bool  # the rows hold the calls of the tasks beneath it too
    ids: dict[str, str]  # short ones; empty where all rows are the task's own


def task_table(view: LedgerView, request: Request, top: int | None) -> TaskTable:
    selection, filters = request.resolve(view), filters_text(shown_names(view, request.filters))
    trees = ranked_trees(view, selection)
    shown, totals = trees[:top], TreeSums(trees).totals()
    return TaskTable(view.locale, selection.period, filters, shown, totals, len(trees) - len(shown), short_ids(view))


def call_table(view: LedgerView, task: TaskNode, rows: list[CallRow], *, whole: bool) -> CallTable:
    return CallTable(view.locale, task, rows, whole, short_ids(view) if whole and task.children else {})


def print_tasks(table: TaskTable) -> None:
    console, ((_, zone, money), period, filters, tops, totals, left_out, ids) = stdout_console(), table
    heading = " · ".join(filter(None, (f"Tasks with a call in {days_text(period)}", filters)))
    console.print(printable(heading), style="bold", soft_wrap=True)
    if not tops:
        console.print("No tasks match in this period." if filters else "No tasks in this period.")
        return
    counts = ((totals.spent.calls, "call"), (totals.sessions, "session"), (totals.sub_agents, "sub-agent"))
    console.print(" · ".join([shown_cost(totals.spent, money), *(counted(*count) for count in counts if count[0])]))

    id_width = max(len(ids[task.node.id]) for _, task in walk(tops))

    def row(depth: int, task: TaskInPeriod) -> list[str]:
        node = task.node
        name = short_task_name(node, zone)
        if depth:
            name = f"{'  ' * min(depth - 1, _DEEPEST_INDENT)}└ {role_name(node)} · {name}"
        return [
            *(ids[node.id].ljust(id_width), name, node.project.name, node.branch, node.model or UNKNOWN_MODEL),
            f"{local_time(node.ended_at, zone):%Y-%m-%d %H:%M}",
            *(f"{node.all.calls:,}", _count(node.all.failed), short_span(node.ended_at - node.started_at)),
            *(shown_cost(node.own, money), shown_cost(node.all, money)),
            shown_cost(task.spent, money) if task.has_calls else "–",
        ]

    rows = [row(*entry) for entry in walk(tops)]
    whole, spent = add_up(top.node.all for top in tops), add_up(top.spent for top in tops)
    footer = ["", f"Top {len(tops):,}" if left_out else "Total", "", "", "", "", f"{whole.calls:,}"]
    footer += [_count(whole.failed), "", "", shown_cost(whole, money), shown_cost(spent, money)]
    console.print()
    print_table(console, [Column("Id".ljust(id_width)), *_TASK_COLUMNS], rows, footer)
    console.print()
    scope = "the period and filters" if filters else "the period"
    console.print(f"In period counts the calls in {scope}; the other figures cover a task's whole life.", style="dim")
    console.print("Total and In period include sub-agents. Costs are at API list prices.", style="dim")


def print_calls(table: CallTable) -> None:
    console, ((_, zone, money), node, rows, whole, ids) = stdout_console(), table
    console.print(printable(f"{task_name(node, zone)} ({node.id})"), style="bold", soft_wrap=True)

    def tokens(tally: Tally) -> list[str]:
        return [f"{count:,}" for count in (tally.input, tally.cache_read, tally.cache_write, tally.output)]

    def row(call: CallRow) -> list[str]:
        return [
            *([ids[call.task]] if ids else []),
            *(str(call.turn), _count(call.prompt), f"{local_time(call.at, zone):%Y-%m-%d %H:%M:%S}"),
            *(call.model or UNKNOWN_MODEL, *tokens(call.tally), duration_text(call.duration_ms)),
            *(shown_cost(call.tally, money, 4), ", ".join(call_notes(call, money))),
        ]

    if rows:
        total, first = total_of(rows), [Column("Task", drop_order=4)] * bool(ids)
        footer = [*[""] * len(first), "Total", "", "", "", *tokens(total), "", shown_cost(total, money, 4), ""]
        console.print()
        print_table(console, [*first, *_CALL_COLUMNS], [row(call) for call in rows], footer)
    else:
        console.print("It made no calls of its own.")
    if node.children and not whole:
        console.print()
        agents, cost = counted(node.descendants, "sub-agent"), shown_cost(node.all, money)
        console.print(f"With its {agents} it cost {cost}; --all lists their calls too.", style="dim")


def _count(number: int) -> str:
    return f"{number:,}" if number else ""
