"""Shapes of several lines: boxes, where a widget each would be slow to mount, and large digits."""

from textual.renderables.digits import DIGITS, DIGITS3X3_BOLD

from adeusage_tui.ui.drawing.lines import Line, Span, fitted, text_width, width_of

BOX_MARGIN = 4  # the border and padding on both sides


def boxed(lines: list[Line], width: int, title: Line, note: Line, ink: str = "faint") -> list[Line]:
    """The lines in a border, with the title and, where it fits, the note."""
    room = width - 6
    title = fitted(title, min(width_of(title), room))
    note = [Span(" "), *note, Span(" ")] if note and width_of(title) + width_of(note) + 3 <= room else []
    rule = Span(" " + "─" * (room - width_of(title) - width_of(note)), ink)
    body = [[Span("│ ", ink), *fitted(line, width - BOX_MARGIN), Span(" │", ink)] for line in lines]
    return [[Span("╭─ ", ink), *title, rule, *note, Span("─╮", ink)], *body, [Span(f"╰{'─' * (width - 2)}╯", ink)]]


def even_widths(width: int, count: int) -> list[int]:
    """Widths that differ by one at most."""
    return [(width + index) // count for index in range(count)]


def large_figure(figure: str) -> list[Line]:
    """A figure three rows high. Signs before the number stand on the top row, and all others on the bottom one."""
    rows, begun = ["", "", ""], False
    for sign in figure:
        begun = begun or sign.isdigit()
        if sign.isdigit():
            parts = [part.ljust(3) for part in DIGITS3X3_BOLD[3 * DIGITS.index(sign) :][:3]]
        else:
            blank = " " * text_width(sign)
            parts = [blank, blank, sign] if begun else [sign, blank, blank]
        rows = [row + part for row, part in zip(rows, parts, strict=True)]
    return [[Span(row, "accent bold")] for row in rows]
