"""`adeusage tasks` and `adeusage calls` for people."""

from adeusage_tui.cli.tables import Column, print_table, stdout_console
from adeusage_tui.core.safe_text import printable
from adeusage_tui.core.zones import local_time
from adeusage_tui.query.periods import Period
from adeusage_tui.query.tally import Tally, add_up, total_of
from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.tasks.call_rows import CallRow, call_notes
from adeusage_tui.reports.tasks.lookup import short_ids
from adeusage_tui.reports.tasks.nodes import UNKNOWN_MODEL, TaskNode, role_name, task_name, walk
from adeusage_tui.text.figures import counted, duration_text, short_span
from adeusage_tui.text.money import shown_cost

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


def print_tasks(view: LedgerView, period: Period, roots: list[TaskNode]) -> None:
    console, money, ids = stdout_console(), view.currency, short_ids(view)
    days = f"{period.first} to {period.last}" if period.days > 1 else str(period.first)
    console.print(f"Tasks with a call in {days} ({period.zone.key})", style="bold")
    if not roots:
        console.print("No tasks in this period.")
        return

    id_width = max(len(ids[node.id]) for _, node in walk(roots))

    def row(depth: int, node: TaskNode) -> list[str]:
        name = task_name(node, view.zone)
        if depth:
            name = f"{'  ' * min(depth - 1, _DEEPEST_INDENT)}└ {role_name(node)} · {name}"
        return [
            *(ids[node.id].ljust(id_width), name, node.project.name, node.model or UNKNOWN_MODEL),
            f"{local_time(node.ended_at, view.zone):%Y-%m-%d %H:%M}",
            *(f"{node.all.calls:,}", _count(node.all.failed), short_span(node.ended_at - node.started_at)),
            *(shown_cost(node.own, money), shown_cost(node.all, money)),
        ]

    total = add_up(root.all for root in roots)
    footer = ["", "Total", "", "", "", f"{total.calls:,}", _count(total.failed), "", "", shown_cost(total, money)]
    console.print()
    print_table(console, [Column("Id".ljust(id_width)), *_TASK_COLUMNS], [row(*entry) for entry in walk(roots)], footer)
    console.print()
    console.print("Figures cover each task's whole life, at API list prices. All includes its sub-agents.", style="dim")


def print_calls(view: LedgerView, node: TaskNode, rows: list[CallRow], *, whole: bool) -> None:
    console, money = stdout_console(), view.currency
    console.print(printable(f"{task_name(node, view.zone)} ({node.id})"), style="bold", soft_wrap=True)
    ids = short_ids(view) if whole and node.children else {}

    def tokens(tally: Tally) -> list[str]:
        return [f"{count:,}" for count in (tally.input, tally.cache_read, tally.cache_write, tally.output)]

    def row(call: CallRow) -> list[str]:
        return [
            *([ids[call.task]] if ids else []),
            *(str(call.turn), _count(call.prompt), f"{local_time(call.at, view.zone):%Y-%m-%d %H:%M:%S}"),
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
