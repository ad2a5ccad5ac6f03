"""Tables that shorten names and drop columns to fit, but never cut a figure."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

from rich.cells import cell_len, set_cell_size
from rich.console import Console

from adeusage_tui.core.safe_text import printable

_SHORTEST_NAME = 14
_PIPE_WIDTH = 1000
_GAP = "   "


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
    rows: Iterable[Sequence[str]],
    footer: Sequence[str] | None = None,
) -> None:
    """Prints a table. `rows` are gone through twice."""
    widths = {at: cell_len(column.title) for at, column in enumerate(columns)}
    for row in chain(rows, [footer] if footer else []):
        for at, cell in enumerate(row):
            widths[at] = max(widths[at], len(cell) if cell.isascii() else cell_len(printable(cell)))

    def excess() -> int:
        return sum(widths.values()) + len(_GAP) * (len(widths) - 1) - console.width

    def slack(at: int) -> int:
        return max(widths[at] - _SHORTEST_NAME, 0) if columns[at].is_name else 0

    for at in sorted(widths, key=lambda at: -columns[at].drop_order):
        if columns[at].drop_order and excess() > sum(map(slack, widths)):
            del widths[at]
    while excess() > 0 and slack(widest := max(widths, key=slack)):
        widths[widest] -= 1

    def line(row: Sequence[str]) -> str:
        cells = (_fitted(printable(row[at]), width, columns[at].is_name) for at, width in widths.items())
        return _GAP.join(cells).rstrip()

    # rich.Table takes 2 ms a row, and a task can have 50,000.
    rule = "─" * (excess() + console.width)
    console.print(line([column.title for column in columns]), style="bold", soft_wrap=True)
    console.print(rule, style="dim", soft_wrap=True)
    console.file.writelines(f"{line(row)}\n" for row in rows)
    if footer:
        console.print(rule, style="dim", soft_wrap=True)
        console.print(line(footer), style="bold", soft_wrap=True)


def _fitted(text: str, width: int, is_name: bool) -> str:
    room = width - cell_len(text)
    if room < 0:
        return set_cell_size(text, width - 1) + "…"
    return text + " " * room if is_name else " " * room + text
