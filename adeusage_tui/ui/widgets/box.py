"""Panels within one canvas, where a widget each would be slow to mount."""

from adeusage_tui.ui.drawing.lines import Line, Span, fitted, width_of

BOX_MARGIN = 4  # the border and padding on both sides


def boxed(lines: list[Line], width: int, title: Line, note: Line, ink: str = "faint") -> list[Line]:
    """The note sits at the right of the title, and is left out where it does not fit."""
    room = width - 6
    title = fitted(title, min(width_of(title), room))
    note = [Span(" "), *note, Span(" ")] if note and width_of(title) + width_of(note) + 3 <= room else []
    rule = Span(" " + "─" * (room - width_of(title) - width_of(note)), ink)
    body = [[Span("│ ", ink), *fitted(line, width - BOX_MARGIN), Span(" │", ink)] for line in lines]
    return [[Span("╭─ ", ink), *title, rule, *note, Span("─╮", ink)], *body, [Span(f"╰{'─' * (width - 2)}╯", ink)]]


def shares_of(width: int, count: int) -> list[int]:
    """Widths that differ by one at most."""
    return [(width + index) // count for index in range(count)]


def flowed(parts: list[Line], width: int) -> list[Line]:
    """As many whole parts to a line as fit."""
    lines: list[Line] = []
    for part in parts:
        if lines and width_of(lines[-1]) + width_of(part) + 3 <= width:
            lines[-1] = [*lines[-1], Span(" · ", "faint"), *part]
        else:
            lines.append(part)
    return lines


def acting(line: Line, action: str) -> Line:
    return [span._replace(action=action) for span in line]
