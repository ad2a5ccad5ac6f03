"""Lines of inked text, of which the dashboard is drawn."""

import textwrap
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from rich.cells import cell_len, set_cell_size

from adeusage_tui.core.safe_text import printable
from adeusage_tui.text.paths import shared_length

_EIGHTHS_ACROSS = " ▏▎▍▌▋▊▉"


class Span(NamedTuple):
    """A run of text in one ink. An ink is the name of a style, which `Inks` looks up."""

    text: str  # shown as written: never markup
    ink: str = ""  # names from styles/inks.tcss or `#rrggbb`, with `on:` before a background
    action: str = ""  # run on a click, by the nearest widget around the span that has it


Line = list[Span]


def text_width(text: str) -> int:
    return len(text) if text.isascii() else cell_len(printable(text))


def width_of(line: Line) -> int:
    return sum(text_width(span.text) for span in line)


def text_of(line: Line) -> str:
    """The line's text without its inks, for a search or a CSV file."""
    return "".join(span.text for span in line)


def fitted(line: Line, width: int, right: bool = False) -> Line:
    """The line padded to `width`, or cut to it with an ellipsis."""
    if (spare := width - width_of(line)) >= 0:
        padding = [Span(" " * spare)] if spare else []
        return padding + line if right else line + padding
    kept, room = [], width - 1
    for span in line if width > 0 else ():
        if text_width(span.text) > room:
            kept.append(span._replace(text=set_cell_size(printable(span.text), room) + "…"))
            break
        kept.append(span)
        room -= text_width(span.text)
    return kept


def centered(line: Line, width: int) -> Line:
    return fitted([Span(" " * max((width - width_of(line)) // 2, 0)), *line], width)


def spread(left: Line, right: Line, width: int) -> Line:
    """One line with a part at each edge. The left one gives way."""
    return [*fitted(left, width - width_of(right) - 1), Span(" "), *right] if right else fitted(left, width)


def first_fitting(width: int, *wordings: Line) -> Line:
    """The first wording that fits, or else the last one, cut."""
    return next((line for line in wordings if width_of(line) <= width), fitted(wordings[-1], width))


def joined(lines: Iterable[Line], gap: str = "  ", ink: str = "") -> Line:
    return [span for line in lines if line for span in (Span(gap, ink), *line)][1:]


def merged_spans(cells: Iterable[Span]) -> Line:
    """Runs of cells of one ink as one span each, which is quicker to paint."""
    return [Span("".join(cell.text for cell in run), ink) for ink, run in groupby(cells, lambda cell: cell.ink)]


def beside(*blocks: tuple[list[Line], int], gap: int = 2) -> list[Line]:
    """Blocks of lines side by side, each with its width."""
    return [
        joined((fitted(lines[y] if y < len(lines) else [], width) for lines, width in blocks), " " * gap)
        for y in range(max(len(lines) for lines, _ in blocks))
    ]


def wrapped(text: str, width: int, ink: str = "") -> list[Line]:
    return [[Span(part, ink)] for part in textwrap.wrap(printable(text), max(width, 1))]


def shortened(name: str, width: int, among: Iterable[str] = ()) -> str:
    """The name cut to `width`.

    Its end goes, unless it would then look like one of `among`: then what they share goes.
    """
    name = printable(name)
    if text_width(name) <= width or width < 2:
        return set_cell_size(name, min(text_width(name), max(width, 0)))
    head = set_cell_size(name, width - 1)
    twins = [other for other in among if other != name and other.startswith(head.rstrip())]
    if not twins:
        return head + "…"
    differs_at = min(len(name) - 1, max(shared_length(name, twin) for twin in twins))
    if text_width(name[differs_at:]) >= width:
        return "…" + set_cell_size(name[differs_at:], width - 2) + "…"
    lead = set_cell_size(name, min(width // 3, width - 1 - text_width(name[differs_at:])))
    return lead + "…" + set_cell_size(name[::-1], width - 1 - text_width(lead))[::-1]


def progress_bar(share: float, width: int) -> Line:
    done = round(share * width)
    return [Span("━" * done, "accent"), Span("─" * (width - done), "faint")]


def share_bar(share: float, width: int) -> str:
    """A bar in eighths of a cell, in which any share above nothing shows."""
    eighths = min(max(round(share * width * 8), int(share > 0)), width * 8)
    return ("█" * (eighths // 8) + _EIGHTHS_ACROSS[eighths % 8].strip()).ljust(width)


def flowed(parts: list[Line], width: int) -> list[Line]:
    """The parts in lines, with as many whole ones to a line as fit."""
    lines: list[Line] = []
    for part in parts:
        if lines and width_of(lines[-1]) + width_of(part) + 3 <= width:
            lines[-1] = [*lines[-1], Span(" · ", "faint"), *part]
        else:
            lines += _folded(part, width)
    return lines


def _folded(line: Line, width: int) -> list[Line]:
    """The line broken to `width`. A span that fits stays whole, since half a figure would read as another one."""
    lines: list[Line] = [[]]
    for span in line:
        for text in textwrap.wrap(printable(span.text), max(width, 1), drop_whitespace=False, break_on_hyphens=False):
            if lines[-1] and width_of(lines[-1]) + text_width(text) > width:
                lines.append([span._replace(text=text.lstrip())])
            else:
                lines[-1].append(span._replace(text=text))
    return lines


def clickable(line: Line, action: str) -> Line:
    """The line with one action for a click anywhere on it."""
    return [span._replace(action=action) for span in line]


def tab(label: str, chosen: bool, action: str) -> Span:
    return Span(f" {label} ", "chosen" if chosen else "muted", action)


def those_that_fit(parts: Sequence[Line], width: int, gap: str = "   ", ink: str = "faint") -> Line:
    """The parts in a row, without as many of the last ones as it takes to fit."""
    parts = [part for part in parts if part]
    while len(parts) > 1 and width_of(joined(parts, gap)) > width:
        parts.pop()
    return joined(parts, gap, ink)
