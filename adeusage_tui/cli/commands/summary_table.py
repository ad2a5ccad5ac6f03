"""`adeusage summary` for people."""

from rich.console import Console

from adeusage_tui.cli.commands.summary_rows import days_text, rate_text, shown_rows, titles_of
from adeusage_tui.cli.tables import Column, print_table, stdout_console
from adeusage_tui.core.money import Currency
from adeusage_tui.core.safe_text import printable
from adeusage_tui.core.spool import Spool
from adeusage_tui.query.tally import Tally
from adeusage_tui.query.typed_names import filters_text
from adeusage_tui.reports.usage.grouped import GroupedSummary, SummaryTable
from adeusage_tui.text.figures import counted, price_basis_text, short_count, short_span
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


def print_summary(summary: GroupedSummary, *, subtotals: bool) -> None:
    console, total, money = stdout_console(), summary.total, summary.locale.currency
    heading = " · ".join(filter(None, (days_text(summary.period), filters_text(summary.filters))))
    console.print(printable(heading), style="bold", soft_wrap=True)
    for span in summary.unknown:
        days = f"{span.first} to {span.last}"
        console.print(f"Unknown: {days} of {span.account}, probably deleted before it was read.", style="yellow")
    if summary.unknown and not summary.sessions:
        return
    if not summary.sessions:
        console.print("No calls match in this period." if summary.filters else "No calls in this period.")
        if not summary.scan.files:
            console.print("No transcripts were found in:")
            for root in summary.scan.roots:
                console.print(f"  {printable(root.path)}", soft_wrap=True)
        return
    partial = bool(total.unpriced)
    console.print(
        f"{shown_cost(total, money)} · {'≥' * bool(total.lower_bound)}{short_count(total.tokens)} tokens · "
        f"{counted(total.calls, 'call')} · {counted(summary.sessions, 'session')} · "
        f"{money.show(total.savings, partial=partial)} saved by cache"
    )
    for table in summary.tables:
        console.print()
        _print_rows(console, table, total, money, subtotals)
    console.print()
    age = f", updated {short_span(summary.locale.now - summary.prices_at)} ago" if summary.prices_at else ""
    console.print(f"Cost is at API list prices{age}.", style="dim")
    if money.code != "USD":
        console.print(f"{rate_text(money)} ({money.date or 'fixed rate'}).", style="dim")
    if estimated := summary.cost_on("family"):
        console.print(f"Of the total, {money.show(estimated)} is an estimate; `adeusage doctor` names the models.")
    if partial:
        console.print(f"No price for {counted(total.unpriced, 'call')}; `adeusage doctor` shows how to set one.")
    if short := total.lower_bound:
        console.print(f"≥ means at least: no full record of {counted(short, 'call')}; `adeusage doctor` says why.")


def _print_rows(console: Console, table: SummaryTable, total: Tally, money: Currency, subtotals: bool) -> None:
    names = [Column(title, is_name=title != "Hour") for title in titles_of(table)]
    notes = [Column("CLI", True, 8), Column("Price", True, 7)] if "model" in table.by else []
    rows = Spool(
        [*row.labels, *([row.provider, price_basis_text(row.basis)] if notes else []), *_figures(row.tally, money)]
        for row in shown_rows(table, subtotals=subtotals)
    )
    footer = ["Total", *[""] * (len(names) + len(notes) - 1), *_figures(total, money)]
    print_table(console, [*names, *notes, *_FIGURES], rows, footer)


def _figures(tally: Tally, money: Currency) -> list[str]:
    tokens = (tally.input, tally.cache_read, tally.cache_write, tally.output, tally.tokens)
    return [f"{tally.calls:,}", *map(short_count, tokens), shown_cost(tally, money)]
