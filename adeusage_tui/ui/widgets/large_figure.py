"""A sum of money in digits three rows high."""

from textual.renderables.digits import DIGITS, DIGITS3X3_BOLD

from adeusage_tui.ui.drawing.lines import Line, Span, text_width


def large_figure(figure: str) -> list[Line]:
    """Signs before the number stand on the top row, and all others on the bottom one."""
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
