"""`adeusage savings`."""

import textwrap
from argparse import ArgumentParser, Namespace

from adeusage_tui.cli import options
from adeusage_tui.cli.output import print_json
from adeusage_tui.cli.scanning import scanned_workspace
from adeusage_tui.core.money import Currency
from adeusage_tui.core.safe_text import printable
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
from adeusage_tui.text.money import shown_cost

EXAMPLES = (
    "adeusage savings",
    "adeusage savings --period last-month --provider claude",
    "adeusage savings --period all --json",
)

_MOST_DETAILS = 8
_MOST_TASKS = 3
_WIDEST_TEXT = 110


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
            _print_savings(found, money)
    return 0


def _print_savings(found: Savings, money: Currency) -> None:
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
        Column("Basis", is_name=True),
        Column("Tasks", drop_order=2),
    ]
    rows = [
        (
            one.title,
            amount_text(one.amount, money),
            share_of_cost(one.amount, found.spent),
            one.basis,
            f"{len(one.tasks):,}",
        )
        for one in found.savings
    ]
    console.print()
    print_table(console, columns, rows)
    console.print(f"\n{OVERLAP}", style="dim")
    for saving in found.savings:
        console.print(f"\n{saving.title}", style="bold")
        for depth, text in _advice(saving, money):
            indent, width = "  " * depth, min(console.width, _WIDEST_TEXT)
            lines = textwrap.wrap(printable(text), width - len(indent), break_long_words=False, break_on_hyphens=False)
            console.file.writelines(f"{indent}{line}\n" for line in lines)


def _advice(saving: Saving, money: Currency) -> list[tuple[int, str]]:
    """Paragraphs, each with its depth."""
    paragraphs = [(1, saving.note)]
    for one in saving.changes:
        weekly = f", {weekly_text(one.weekly)}" if one.weekly else ""
        details = [f"{detail_text(part)} {amount_text(part.amount, money)}" for part in one.change.details]
        paragraphs += [(1, f"{one.name}: {amount_text(one.change.amount, money)}{weekly}"), (2, one.change.action)]
        paragraphs.append((2, _first_of(details, _MOST_DETAILS)))
    return [*paragraphs, (1, f"Tasks: {_first_of(list(saving.tasks), _MOST_TASKS)}")]


def _first_of(texts: list[str], most: int) -> str:
    return "; ".join(texts[:most]) + (f"; and {len(texts) - most:,} more" if len(texts) > most else "")
