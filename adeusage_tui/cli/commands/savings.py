"""`adeusage savings`."""

import textwrap
from argparse import ArgumentParser, Namespace
from itertools import islice

from adeusage_tui.cli import options
from adeusage_tui.cli.output import print_json
from adeusage_tui.cli.scanning import scanned_workspace
from adeusage_tui.core.money import Currency
from adeusage_tui.core.safe_text import printable
from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.savings.documents import saving_document
from adeusage_tui.reports.savings.savings import Saving, Savings, savings_of
from adeusage_tui.reports.savings.wording import (
    OVERLAP,
    amount_text,
    detail_text,
    nothing_to_save,
    share_of_cost,
    weekly_text,
)
from adeusage_tui.reports.tasks.lookup import short_ids
from adeusage_tui.reports.tasks.nodes import task_name
from adeusage_tui.reports.tasks.tree import task_node
from adeusage_tui.text.figures import basis_text
from adeusage_tui.text.money import shown_cost

EXAMPLES = (
    "adeusage savings",
    "adeusage savings --period last-month --provider claude",
    "adeusage savings --period all --json",
)

_MOST_DETAILS = 5
_MOST_TASKS = 3
_WIDEST_TEXT = 110
_INDENT = "  "


def add_arguments(parser: ArgumentParser) -> None:
    options.add_period_options(parser, default="30d")
    options.add_filter_options(parser)
    options.add_format_options(parser, csv=False)
    options.add_common_options(parser)


def run(arguments: Namespace) -> int:
    request = options.request_of(arguments)
    with scanned_workspace(arguments) as workspace:
        found, money = workspace.ask(lambda view: (savings_of(view, request), view.currency))
        if arguments.json:
            print_json([saving_document(saving) for saving in found.savings])
        else:
            _print_savings(found, money, workspace.ask(lambda view: _task_names(view, found)))
    return 0


def _task_names(view: LedgerView, found: Savings) -> dict[str, str]:
    """For each task that is printed, an id that `adeusage context` takes, and its name."""
    ids, short = {id for saving in found.savings for id in islice(saving.tasks, _MOST_TASKS)}, short_ids(view)
    return {id: f"{short[id]}  {task_name(node, view.zone)}" if (node := task_node(view, id)) else id for id in ids}


def _print_savings(found: Savings, money: Currency, task_names: dict[str, str]) -> None:
    from adeusage_tui.cli.tables import Column, print_table, stdout_console

    console, period = stdout_console(), found.selection.period
    console.print(f"{period.first} to {period.last}: {shown_cost(found.spent, money)} at list prices", style="bold")
    if not found.savings:
        console.print(f"{nothing_to_save(found.spent)}.")
        return
    columns = [
        Column("What would have saved money", is_name=True),
        Column("Saves"),
        Column("Of cost", drop_order=1),
        Column("How known", is_name=True),
        Column("Tasks", drop_order=2),
    ]
    rows = [
        (
            one.title,
            amount_text(one.amount, money),
            share_of_cost(one.amount, found.spent),
            basis_text(one.basis),
            f"{len(one.tasks):,}",
        )
        for one in found.savings
    ]
    console.print()
    print_table(console, columns, rows)
    console.print(f"\n{OVERLAP}", style="dim")
    width = min(console.width, _WIDEST_TEXT)
    for saving in found.savings:
        console.print(f"\n{saving.title}", style="bold")
        console.file.writelines(f"{line}\n" for line in _advice(saving, money, task_names, width))


def _advice(saving: Saving, money: Currency, task_names: dict[str, str], width: int) -> list[str]:
    """The lines beneath a saving's title."""
    lines = _paragraph(saving.note, 1, width)
    for one in saving.changes:
        weekly = f", {weekly_text(one.weekly)}" if one.weekly else ""
        lines += ["", *_paragraph(f"{one.name}: {amount_text(one.change.amount, money)}{weekly}", 1, width)]
        lines += _paragraph(one.change.action, 2, width)
        details = [(amount_text(part.amount, money), detail_text(part)) for part in one.change.details]
        lines += _listed(details[:_MOST_DETAILS], len(details), width)
    tasks = [(amount_text(amount, money), task_names[id]) for id, amount in islice(saving.tasks.items(), _MOST_TASKS)]
    return [*lines, "", f"{_INDENT}In these tasks:", *_listed(tasks, len(saving.tasks), width)]


def _paragraph(text: str, depth: int, width: int) -> list[str]:
    indent = _INDENT * depth
    lines = textwrap.wrap(printable(text), max(width - len(indent), 1), break_long_words=False, break_on_hyphens=False)
    return [indent + line for line in lines]


def _listed(rows: list[tuple[str, str]], count: int, width: int) -> list[str]:
    """A line for each amount and what it is of. There are `count` in all."""
    if count > len(rows):
        rows = [*rows, ("", f"and {count - len(rows):,} more (--json lists all)")]
    widest = max((len(amount) for amount, _ in rows), default=0)
    lines = (f"{_INDENT * 3}{amount:>{widest}}  {printable(what)}" for amount, what in rows)
    return [line if len(line) <= width else f"{line[: width - 1]}…" for line in lines]
