"""`adeusage context` and `adeusage calls --context` for people."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from rich.console import Console

from adeusage_tui.cli.commands.summary_rows import days_text
from adeusage_tui.cli.tables import Column, print_table, stdout_console
from adeusage_tui.core.safe_text import printable
from adeusage_tui.core.zones import local_time
from adeusage_tui.query.request import PeriodChoice, Request
from adeusage_tui.query.typed_names import filters_text, shown_names
from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.context.documents import context_answer
from adeusage_tui.reports.context.labels import CAUSES, COSTS_ONLY, accuracy_text, label_text
from adeusage_tui.reports.context.lives import ItemLife, item_lives
from adeusage_tui.reports.context.parts import Parts
from adeusage_tui.reports.tasks.call_rows import CallRow, call_notes
from adeusage_tui.reports.tasks.lookup import short_ids
from adeusage_tui.reports.tasks.nodes import TaskNode, task_name
from adeusage_tui.text.figures import basis_text, counted, share_text, short_count
from adeusage_tui.text.money import Locale

_MOST_PARTS, _MOST_ITEMS = 25, 5
_PART_COLUMNS = (
    Column("Part", is_name=True),
    Column("Tokens", drop_order=2),
    Column("Cost"),
    Column("Share"),
    Column("How known", is_name=True, drop_order=1),
)
_ITEM_COLUMNS = (
    Column("Most expensive items", is_name=True),
    Column("Task", drop_order=2),
    Column("Call", drop_order=3),
    Column("First sent", drop_order=5),
    Column("Tokens"),
    Column("Times sent", drop_order=1),
    Column("Cost"),
    Column("How known", is_name=True, drop_order=4),
)
_TITLE_OF_KIND = {
    "base": "Base",
    "memory": "Memory",
    "list": "Lists",
    "user": "Prompts",
    "output": "Answers",
    "tool": "Tools",
    "mcp": "MCP",
    "skill": "Skills",
    "hook": "Hooks",
    "other": "Other",
    "unattributed": "Unknown",
}


class ContextTable(NamedTuple):
    locale: Locale
    heading: str
    parts: Parts
    items: list[ItemLife]
    ids: dict[str, str]  # short ones


def context_table(view: LedgerView, request: Request, task: str | None) -> ContextTable:
    period, node, selected, parts = context_answer(view, request, task)
    heading = (
        f"{task_name(node, view.zone)} ({node.id})" if node else "",
        "" if node and request.period == PeriodChoice("all") else days_text(period),
        filters_text(shown_names(view, request.filters)),
    )
    items = [item for item in item_lives(view, selected)[:_MOST_ITEMS] if item.cost]
    return ContextTable(view.locale, " · ".join(filter(None, heading)), parts, items, short_ids(view) if items else {})


def print_context(table: ContextTable) -> None:
    console, parts = stdout_console(), table.parts
    console.print(printable(f"Where the money went · {table.heading}"), style="bold", soft_wrap=True)
    if not parts.parts:
        console.print("No calls in this period; try --period all, or fewer filters.")
        return
    console.print()
    _print_parts(console, table)
    if table.items:
        console.print()
        _print_items(console, table)
    console.print()
    notes = [
        "Tokens are counted in each call that sent them, and cost is at API list prices.",
        "Measured comes from token counts, divided up shares such a count out by size, and estimated rests on sizes.",
    ]
    if any(part.label.kind == "unattributed" for part in parts.parts):
        notes.append(
            "Not broken down: only the prompt's size is known, since the transcript is gone, or does not tell."
        )
    console.print("\n".join(notes), style="dim")
    if parts.unpriced:
        console.print(f"No price for {counted(parts.unpriced, 'call')}; `adeusage doctor` shows how to set one.")
    if short := parts.lower_bound:
        console.print(f"≥ means at least: no full record of {counted(short, 'call')}; `adeusage doctor` says why.")


def _print_parts(console: Console, table: ContextTable) -> None:
    parts, money = table.parts, table.locale.currency

    def figures(cost: int, is_short: bool) -> list[str]:
        return [money.show(cost, partial=is_short), share_text(cost / parts.cost) if parts.cost else ""]

    shown, rest = parts.parts[:_MOST_PARTS], parts.parts[_MOST_PARTS:]
    rows = [
        [
            label_text(part.label),
            short_count(part.tokens),
            *figures(part.cost, part.is_short),
            basis_text(accuracy_text(part.label, part.accuracy)),
        ]
        for part in shown
    ]
    if rest:
        name = f"{counted(len(rest), 'smaller part')} (--csv lists all)"
        cost = figures(sum(part.cost for part in rest), any(part.is_short for part in rest))
        rows.append([name, short_count(sum(part.tokens for part in rest)), *cost, ""])
    tokens = sum(part.tokens for part in parts.parts if part.label.kind != "rebuild")
    total = figures(parts.cost, bool(parts.unpriced or parts.lower_bound))
    print_table(console, _PART_COLUMNS, rows, ["Total", short_count(tokens), *total, ""])


def _print_items(console: Console, table: ContextTable) -> None:
    _, zone, money = table.locale
    rows = [
        [
            *(label_text(item.label), table.ids[item.task], str(item.turn)),
            *(f"{local_time(item.at, zone):%Y-%m-%d %H:%M}", short_count(item.tokens), f"{item.calls:,}"),
            *(money.show(item.cost), basis_text(item.accuracy)),
        ]
        for item in table.items
    ]
    print_table(console, _ITEM_COLUMNS, rows)


def print_prompts(locale: Locale, task: TaskNode, rows: Sequence[CallRow], parts: Sequence[Parts]) -> None:
    """A line for each call, with the tokens of its prompt by kind."""
    console, prompts = stdout_console(), [_by_kind(one) for one in parts]
    console.print(printable(f"{task_name(task, locale.zone)} ({task.id})"), style="bold", soft_wrap=True)
    if not rows:
        console.print("It has no such calls. Without --all, those of its sub-agents are left out.")
        return
    sizes = sum(prompts, Counter[str]())
    kinds = [kind for kind in _TITLE_OF_KIND if sizes[kind]]
    ranks = {kind: rank for rank, (kind, _) in enumerate(sizes.most_common(), 1)}
    columns = [Column("Call"), Column("Context"), *(Column(_TITLE_OF_KIND[kind], False, ranks[kind]) for kind in kinds)]
    lines = [
        [
            *(f"{'' if row.task == task.id else '└ '}{row.turn}", short_count(prompt.total())),
            *(short_count(prompt[kind]) if prompt[kind] else "" for kind in kinds),
            locale.currency.show(row.rebuild_cost if row.rates else None) if row.rebuilt else "",
            CAUSES.get(row.cause) or ", ".join(call_notes(row, locale.currency)),
        ]
        for row, prompt in zip(rows, prompts, strict=True)
    ]
    console.print()
    print_table(console, [*columns, Column("Rebuild"), Column("Notes", is_name=True, drop_order=4)], lines)
    console.print()
    console.print("Tokens in each call's prompt. --json has each part's name, cost and accuracy.", style="dim")


def _by_kind(parts: Parts) -> Counter[str]:
    tokens: Counter[str] = Counter()
    for part in parts.parts:
        if part.label.kind not in COSTS_ONLY:
            tokens[part.label.kind] += part.tokens
    return +tokens
