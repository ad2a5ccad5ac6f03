"""A table's columns, and which of them fit."""

import csv
import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Literal, TypeVar

from adeusage_tui.core.safe_text import spreadsheet_text
from adeusage_tui.ui.drawing.lines import Line, Span, fitted, share_bar, shortened, text_width, width_of

Row = TypeVar("Row")

GAP = 2
_NAME_WIDTH = 12
_BAR_WIDTH = 6
_WIDEST_BAR = 24
_AIRY = 3


@dataclass(frozen=True)
class Column(Generic[Row]):
    """One column. Only a name is ever shortened, and to no less than `width` while a column could go instead."""

    key: str
    title: str
    value: Callable[[Row], Any]  # sorted by, searched and exported; for a bar, a share from 0 to 1
    cell: Callable[[Row], str | Line] | None = None  # for a bar, its ink
    kind: Literal["figure", "name", "text", "bar"] = "figure"
    priority: int = 50  # where room is short, the column with the lowest is dropped first
    width: int = 0
    export: Callable[[Row], Any] | None = None
    unit: str = ""  # ends its heading in a CSV file
    varies: bool = False  # a row's value can change while the row does not

    def line_of(self, row: Row) -> Line:
        if self.kind == "bar":
            return []
        if self.cell:
            cell = self.cell(row)
            return [Span(cell)] if isinstance(cell, str) else cell
        value = self.value(row)
        return [] if value is None else [Span(f"{value:,}" if isinstance(value, int) else str(value))]

    def laid_out(self, row: Row, line: Line, width: int, others: Sequence[Line]) -> Line:
        """A cell fitted to its column's width. `others` are the column's cells, from which a cut name must differ."""
        if self.kind == "bar":
            ink = self.cell(row) if self.cell else ""
            return [Span(share_bar(self.value(row) or 0, width), ink if ink and isinstance(ink, str) else "accent")]
        if self.kind == "name" and (excess := width_of(line) - width) > 0:
            longest = max(line, key=lambda span: len(span.text))
            if (room := text_width(longest.text) - excess) >= 4:
                short = shortened(longest.text, room, (span.text for other in others for span in other))
                line = [span._replace(text=short) if span is longest else span for span in line]
        return fitted(line, width, right=self.kind == "figure")


def column_widths(columns: Sequence[Column[Row]], wanted: Sequence[int], room: int) -> dict[int, int]:
    """The widths of the columns that fit, by index. `wanted` is the width of each one's widest cell."""

    def least(index: int) -> int:
        column = columns[index]
        if column.kind == "name":
            return min(wanted[index], column.width or _NAME_WIDTH)
        return max(wanted[index], column.width or (_BAR_WIDTH if column.kind == "bar" else 0))

    widths = {index: least(index) for index in range(len(columns))}

    def spare() -> int:
        return room - sum(widths.values()) - GAP * (len(widths) - 1)

    names = [index for index in widths if columns[index].kind == "name"]
    for index in sorted(widths, key=lambda index: (columns[index].priority, -index)):
        if spare() < 0 and len(widths) > 2 and [index] != names[:1]:
            del widths[index]
    names = [index for index in names if index in widths]
    while spare() > 0 and (short := [index for index in names if widths[index] < wanted[index]]):
        for index in short:
            widths[index] += min(wanted[index] - widths[index], -(-spare() // len(short)))
    for index in widths:
        if columns[index].kind == "bar":
            widths[index] += max(min(spare() // 2, _WIDEST_BAR - widths[index]), 0)
    if names and spare() > _AIRY * len(widths):  # a gulf after the name would lose the eye on its way to the figures
        share = spare() // len(widths)
        widths = {index: width + share for index, width in widths.items()}
    if names:
        widest = max(names, key=wanted.__getitem__)
        widths[widest] = max(widths[widest] + spare(), 1)
    return widths


def csv_of(columns: Sequence[Column[Row]], rows: Sequence[Row]) -> str:
    """The rows as CSV, with every column and unrounded values."""
    columns = [column for column in columns if column.kind != "bar"]
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(f"{column.key}_{column.unit.lower()}" if column.unit else column.key for column in columns)
    for row in rows:
        values = ((column.export or column.value)(row) for column in columns)
        writer.writerow(spreadsheet_text(value) if isinstance(value, str) else value for value in values)
    return text.getvalue()
