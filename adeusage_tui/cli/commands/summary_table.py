"""`adeusage summary` for people."""

from rich.console import Console

from adeusage_tui.cli.tables import Column, print_table, stdout_console
from adeusage_tui.core.money import Currency
from adeusage_tui.core.safe_text import printable
from adeusage_tui.query.grouping import Group
from adeusage_tui.query.tally import Tally, total_of
from adeusage_tui.reports.usage.summary import GroupedSummary
from adeusage_tui.text.figures import counted, short_count, short_span
from adeusage_tui.text.money import shown_cost

_FIGURES = (
    Column("Calls", drop_order=2),
    Column("Input", drop_order=4),
    Column("Cache read", drop_order=5),
    Column("Cache write", drop_order=6),
    Column("Output", drop_order=3),
    Column("Tokens", drop_order=1),
    Column("Cost"),
)


def print_summary(summary: GroupedSummary, groupings: list[str], split: bool) -> None:
    """Prints a table for each of `groupings`. With `split`, each group's last name is its account."""
    console, period, total, money = stdout_console(), summary.period, summary.total, summary.locale.currency
    days = f"{period.first} to {period.last}" if period.days > 1 else str(period.first)
    console.print(f"{days} ({period.zone.key})", style="bold")
    if not summary.sessions:
        console.print("No calls in this period.")
        if not summary.scan.files:
            console.print("No transcripts were found in:")
            for root in summary.scan.roots:
                console.print(f"  {printable(root.path)}", soft_wrap=True)
        return
    partial = bool(total.unpriced)
    console.print(
        f"{money.show(total.cost, partial=partial)} · {short_count(total.tokens)} tokens · "
        f"{counted(total.calls, 'call')} · {counted(summary.sessions, 'session')} · "
        f"cache saved {money.show(total.savings, partial=partial)}"
    )
    for grouping, groups in zip(groupings, summary.tables, strict=True):
        console.print()
        _print_groups(console, grouping, groups, split, money)
    console.print()
    age = f", {short_span(summary.locale.now - summary.prices_at)} old" if summary.prices_at else ""
    console.print(f"Cost is at API list prices{age}.", style="dim")
    if money.code != "USD":
        console.print(f"$1 = {money.per_usd:.6g} {money.code} ({money.date or 'fixed rate'}).", style="dim")
    if partial:
        console.print(f"No price for {counted(total.unpriced, 'call')}; `adeusage doctor` shows how to set one.")


def _print_groups(console: Console, grouping: str, groups: list[Group], split: bool, money: Currency) -> None:
    names = [Column("Week of" if grouping == "week" else grouping.title(), is_name=grouping != "hour")]
    names += [Column("Account", is_name=True)] * split
    notes = [Column("CLI", True, 8), Column("Price", True, 7)] if grouping == "model" else []

    def row(group: Group) -> list[str]:
        name = group.names[1] or "(no model)" if grouping == "model" else group.names[0]
        if grouping == "hour":
            name = f"{name[:10]} {name[11:16]} {name[19:]}"
        about = [group.names[0], group.basis[0]] if notes else []
        return [name, *group.names[-1:] * split, *about, *_figures(group.tally, money)]

    footer = ["Total", *[""] * (split + len(notes)), *_figures(total_of(groups), money)]
    print_table(console, [*names, *notes, *_FIGURES], [row(group) for group in groups], footer)


def _figures(tally: Tally, money: Currency) -> list[str]:
    tokens = (tally.input, tally.cache_read, tally.cache_write, tally.output, tally.tokens)
    return [f"{tally.calls:,}", *map(short_count, tokens), shown_cost(tally, money)]
