"""The rows and notes that `adeusage summary` shows people, in a terminal or in a statement."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from adeusage_tui.core.money import Currency
from adeusage_tui.query.grouping import GROUPINGS, Names, split_names
from adeusage_tui.query.periods import Period
from adeusage_tui.query.tally import Tally, add_up
from adeusage_tui.reports.usage.grouped import SummaryTable


class ShownRow(NamedTuple):
    labels: list[str]  # one for each grouping
    tally: Tally
    provider: str = ""  # these two are a model's
    basis: str = ""
    is_subtotal: bool = False


def titles_of(table: SummaryTable) -> list[str]:
    return [{"week": "Week of", "provider": "CLI"}.get(name, name.title()) for name in table.by]


def shown_rows(table: SummaryTable, *, subtotals: bool) -> Iterator[ShownRow]:
    """A table's rows. With `subtotals`, one more follows each run of rows that share their first grouping."""
    by = table.by
    for first, rows in groupby(table, lambda row: split_names(by, row.names)[0]):
        total, count = Tally(), 0
        for row in rows:
            names = split_names(by, row.names)
            about = (names[by.index("model")][0], row.basis) if "model" in by else ("", "")
            yield ShownRow(list(map(_label, by, names)), row.tally, *about)
            total, count = add_up([total, row.tally]), count + 1
        if subtotals and count > 1:
            yield ShownRow([_label(by[0], first), "Subtotal", *[""] * (len(by) - 2)], total, is_subtotal=True)


def days_text(period: Period) -> str:
    days = f"{period.first} to {period.last}" if period.days > 1 else str(period.first)
    return f"{days} ({period.zone.key})"


def rate_text(money: Currency) -> str:
    return f"$1 = {money.per_usd:.6g} {money.code}"


def _label(grouping: str, names: Names) -> str:
    if grouping == "hour":
        return f"{names[0][:10]} {names[0][11:16]} {names[0][19:]}"
    return GROUPINGS[grouping].label(names) if grouping in GROUPINGS else names[0]
