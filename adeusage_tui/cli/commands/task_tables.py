"""`adeusage tasks` and `adeusage calls` for people."""

from typing import NamedTuple

from adeusage_tui.cli.tables import Column, print_table, stdout_console
from adeusage_tui.core.safe_text import printable
from adeusage_tui.core.zones import local_time
from adeusage_tui.query.periods import Period
from adeusage_tui.query.request import Request
from adeusage_tui.query.tally import Tally, add_up, total_of
from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.tasks.call_rows import CallRow, call_notes
from adeusage_tui.reports.tasks.lookup import short_ids
from adeusage_tui.reports.tasks.nodes import UNKNOWN_MODEL, TaskNode, role_name, task_name, walk
from adeusage_tui.reports.tasks.tree import task_trees
from adeusage_tui.text.figures import counted, duration_text, short_span
from adeusage_tui.text.money import Locale, shown_cost

_DEEPEST_INDENT = 6
_TASK_COLUMNS = (
    Column("Task", is_name=True),
    Column("Project", is_name=True, drop_order=2),
    Column("Model", is_name=True, drop_order=7),
    Column("Last call", drop_order=4),
    Column("Calls", drop_order=3),
    Column("Failed", drop_order=6),
    Column("Took", drop_order=5),
    Column("Own", drop_order=1),
    Column("All"),
)
_CALL_COLUMNS = (
    Column("Turn"),
    Column("Prompt", drop_order=5),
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
    top_tasks: list[TaskNode]
    ids: dict[str, str]  # short ones


class CallTable(NamedTuple):
    locale: Locale
    task: TaskNode
    rows: list[CallRow]
    whole: bool  # the rows hold the calls of the tasks beneath it too
    ids: dict[str, str]  # short ones; empty where all rows are the task's own


def task_table(view: LedgerView, request: Request) -> TaskTable:
    period, start, end, filters = request.resolve(view)
    return TaskTable(view.locale, period, task_trees(view, start, end, filters), short_ids(view))


def call_table(view: LedgerView, task: TaskNode, rows: list[CallRow], *, whole: bool) -> CallTable:
    return CallTable(view.locale, task, rows, whole, short_ids(view) if whole and task.children else {})


def print_tasks(table: TaskTable) -> None:
    console, ((_, zone, money), period, tops, ids) = stdout_console(), table
    days = f"{period.first} to {period.last}" if period.days > 1 else str(period.first)
    console.print(f"Tasks with a call in {days} ({period.zone.key})", style="bold")
    if not tops:
        console.print("No tasks in this period.")
        return

    id_width = max(len(ids[node.id]) for _, node in walk(tops))

    def row(depth: int, node: TaskNode) -> list[str]:
        name = task_name(node, zone)
        if depth:
            name = f"{'  ' * min(depth - 1, _DEEPEST_INDENT)}└ {role_name(node)} · {name}"
        return [
            *(ids[node.id].ljust(id_width), name, node.project.name, node.model or UNKNOWN_MODEL),
            f"{local_time(node.ended_at, zone):%Y-%m-%d %H:%M}",
            *(f"{node.all.calls:,}", _count(node.all.failed), short_span(node.ended_at - node.started_at)),
            *(shown_cost(node.own, money), shown_cost(node.all, money)),
        ]

    total = add_up(top.all for top in tops)
    footer = ["", "Total", "", "", "", f"{total.calls:,}", _count(total.failed), "", "", shown_cost(total, money)]
    console.print()
    print_table(console, [Column("Id".ljust(id_width)), *_TASK_COLUMNS], [row(*entry) for entry in walk(tops)], footer)
    console.print()
    console.print("Figures cover each task's whole life, at API list prices. All includes its sub-agents.", style="dim")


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
