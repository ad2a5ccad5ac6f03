"""`adeusage summary --markdown`: a statement to send. It names no folder, and nothing outside its filters."""

from collections.abc import Iterator

from adeusage_tui.cli.commands.summary_rows import days_text, rate_text, shown_rows, titles_of
from adeusage_tui.core.money import Currency
from adeusage_tui.query.filters import FIELDS
from adeusage_tui.query.periods import day_of
from adeusage_tui.query.tally import Tally
from adeusage_tui.reports.usage.grouped import GroupedSummary, SummaryTable
from adeusage_tui.text.figures import counted
from adeusage_tui.text.markdown import plain, table_row
from adeusage_tui.text.money import shown_cost

_FIGURES = ("Calls", "Input", "Cache read", "Cache write", "Output", "Tokens", "Cost")
_LIST_PRICE = (
    "Costs are at list price: what the vendors' published API rates charge for these tokens. A subscription or a "
    "discount is billed differently, so this need not be the amount that was paid."
)


def statement_lines(summary: GroupedSummary) -> Iterator[str]:
    total, money = summary.total, summary.locale.currency
    yield from ("# Coding agent usage", "", f"- **Period:** {plain(days_text(summary.period))}")
    for field, names in summary.filters.items():
        yield f"- **{FIELDS[field].heading}:** {plain(', '.join(names))}"
    yield f"- **Total:** {_cost(total, money)} at list price"
    usage = f"{counted(total.tokens, 'token')} in {counted(total.calls, 'call')}"
    yield f"- **Usage:** {usage} and {counted(summary.sessions, 'session')}"
    yield from (f"- **Currency:** {_currency(money)}", "")
    if summary.sessions:
        for table in summary.tables:
            yield from _heading(table)
            yield from _rows(table, total, money)
            yield ""
    else:
        yield from ("There were no calls.", "")
    yield from ("## Notes", "", *(f"- {note}" for note in _notes(summary)))


def _heading(table: SummaryTable) -> list[str]:
    words = ["CLI" if name == "provider" else name for name in table.by]
    rules = [*["---"] * len(table.by), *["--:"] * len(_FIGURES)]
    return [f"## By {' and '.join(words)}", "", table_row([*titles_of(table), *_FIGURES]), table_row(rules)]


def _rows(table: SummaryTable, total: Tally, money: Currency) -> Iterator[str]:
    for row in shown_rows(table, subtotals=len(table.by) > 1):
        labels = [plain(label.strip()) for label in row.labels]
        if row.provider:
            labels[table.by.index("model")] += f" ({plain(row.provider)})"
        cells = [*labels, *_figures(row.tally, money)]
        yield table_row([cells[0], *(f"*{cell}*" for cell in cells[1:])] if row.is_subtotal else cells)
    cells = ["Total", *[""] * (len(table.by) - 1), *_figures(total, money)]
    yield table_row(cell and f"**{cell}**" for cell in cells)


def _figures(tally: Tally, money: Currency) -> list[str]:
    counts = (tally.calls, tally.input, tally.cache_read, tally.cache_write, tally.output, tally.tokens)
    return [*(f"{count:,}" for count in counts), _cost(tally, money)]


def _cost(tally: Tally, money: Currency) -> str:
    return shown_cost(tally, money).replace("<", "\\<")


def _currency(money: Currency) -> str:
    if money.code == "USD":
        return "USD, in which the prices are listed"
    source = f"the European Central Bank's rate of {money.date}" if money.date else "a fixed rate"
    return f"{money.code}, at {rate_text(money)} ({source})"


def _notes(summary: GroupedSummary) -> Iterator[str]:
    _, zone, money = summary.locale
    yield _LIST_PRICE + (f" The price table is that of {day_of(summary.prices_at, zone)}." if summary.prices_at else "")
    for cost, meaning in (
        (summary.cost_on("family"), "an estimate, from a similar model's price, an assumed rate or a CLI's sum"),
        (summary.cost_on("override"), "at prices that the sender set"),
    ):
        if cost:
            yield f"Of the total, {_cost(Tally(cost=cost), money)} is {meaning}."
    if unpriced := summary.total.unpriced:
        yield f"No price is known for {counted(unpriced, 'call')}. A cost that lacks some is marked ≥, or shown as ?."
    for span in summary.unknown:
        yield f"The records from {span.first} to {span.last} were probably deleted in part, so calls may be missing."
    if short := summary.total.lower_bound:
        yield f"The records of {counted(short, 'call')} hold too few tokens. A cost that includes them is marked ≥."
    if summary.sessions:
        yield "Each amount is rounded by itself, so the rows can differ from the total in the last digit."
