"""Rich tables that shorten names and drop columns to fit, but never cut a figure."""

from collections.abc import Sequence
from typing import NamedTuple

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from adeusage_tui.core.text import printable

_SHORTEST_NAME = 14
_PIPE_WIDTH = 1000


class Column(NamedTuple):
    title: str
    is_name: bool = False  # left-aligned, and may be shortened
    drop_order: int = 0  # the highest goes first when room is short; 0 always stays


def stdout_console() -> Console:
    console = Console(markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = _PIPE_WIDTH
    return console


def print_table(
    console: Console,
    columns: Sequence[Column],
    rows: Sequence[Sequence[str]],
    footer: Sequence[str] | None = None,
) -> None:
    cells = [[printable(cell) for cell in row] for row in (*rows, *([footer] if footer else []))]
    widths = {at: max(map(cell_len, [column.title, *(row[at] for row in cells)])) for at, column in enumerate(columns)}

    def excess() -> int:
        return sum(widths.values()) + 3 * (len(widths) - 1) - console.width

    def slack(at: int) -> int:
        return max(widths[at] - _SHORTEST_NAME, 0) if columns[at].is_name else 0

    for at in sorted(widths, key=lambda at: -columns[at].drop_order):
        if columns[at].drop_order and excess() > sum(map(slack, widths)):
            del widths[at]
    while excess() > 0 and slack(widest := max(widths, key=slack)):
        widths[widest] -= 1

    table = Table(box=box.SIMPLE, show_edge=False, pad_edge=False, show_footer=footer is not None)
    for at in widths:
        total = Text(cells[-1][at]) if footer else ""
        table.add_column(columns[at].title, total, justify="left" if columns[at].is_name else "right", no_wrap=True)
    for row in cells[: len(rows)]:
        texts = [Text(row[at]) for at in widths]
        for text, width in zip(texts, widths.values(), strict=True):
            text.truncate(width, overflow="ellipsis")
        table.add_row(*texts)
    console.width += max(excess(), 0)
    console.print(table)
