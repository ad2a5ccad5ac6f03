"""A stacked bar chart with axes and a cursor."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, NamedTuple

from textual import events
from textual.binding import Binding, BindingType
from textual.message import Message

from adeusage_tui.ui.drawing.bars import Spacing, scale_of, stacked_cells
from adeusage_tui.ui.drawing.lines import (
    Line,
    Span,
    beside,
    centered,
    fitted,
    merged_spans,
    text_width,
    those_that_fit,
    width_of,
)
from adeusage_tui.ui.widgets.canvas import Canvas

_ASIDE_WIDTH = 28
_ASIDE_FROM = 88
_AXIS_WIDTH = 7  # of a usual one
_LONG_NOTE_FROM = 44
_NARROWEST_ASIDE = 26  # where the bars leave it that room anyway


class Series(NamedTuple):
    name: str
    ink: str
    values: Sequence[float]


@dataclass(frozen=True)
class Plot:
    """What a chart shows. Where its values outnumber the columns, several are merged into one bar."""

    series: Sequence[Series]
    label: Callable[[int], str]  # beneath the value with this index
    axis: Callable[[float], str]  # the label of a height
    unit: str = "value"
    # The stack of a bar that stands for several values. Without it, they are summed.
    merged_stack: Callable[[range], Sequence[float]] | None = None
    merged_as: str = ""  # a word for that, such as "largest"
    marks: Mapping[int, str] = field(default_factory=dict)  # signs on the baseline, by the value's index
    describe: Callable[[range], list[Line]] | None = None  # the bar under the cursor; the first line can stand alone
    merges: Sequence[int] = ()  # numbers of values that make natural bars
    home: int = -1  # where the cursor rests until it is moved
    aside: bool = True  # whether a wide chart gives up columns to `describe`
    empty: str = "Nothing to show"

    @property
    def length(self) -> int:
        return len(self.series[0].values) if self.series else 0


class BarChart(Canvas, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "choose", "Open", tooltip="Open the bar"),
        Binding("left,h", "move(-1)", "Previous bar", show=False),
        Binding("right,l", "move(1)", "Next bar", show=False),
        Binding("home,g", "jump(0)", "First bar", show=False),
        Binding("end,G", "jump(-1)", "Last bar", show=False),
    ]

    @dataclass
    class Event(Message):
        chart: "BarChart"
        bars: range

        @property
        def control(self) -> "BarChart":
            return self.chart

    class Chosen(Event):
        pass

    class Moved(Event):
        pass

    class Merged(Message):
        """The number of values to a bar has changed."""

    def __init__(self, *, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes)
        self.plot: Plot | None = None
        self._index: int | None = None
        self._spacing = Spacing(1, 0, 1, 1)
        self._left = 0

    @property
    def cursor(self) -> range:
        """The values that make the bar under the cursor."""
        if not self.plot or not (length := self.plot.length):
            return range(0)
        index = self.plot.home % length if self._index is None else min(self._index, length - 1)
        first = index - index % self._spacing.merged
        return range(first, min(first + self._spacing.merged, length))

    def span_of_a_bar(self, unit: str) -> str:
        """`day`, or `3 days` where the bars are merged."""
        return f"{self._spacing.merged:,} {unit}s" if self._spacing.merged > 1 else unit

    def show(self, plot: Plot) -> None:
        self.plot = plot
        self.redraw()

    def move_to(self, index: int | None) -> None:
        """Puts the cursor on the bar of one value or, given None, back on the plot's `home`."""
        before, self._index = self.cursor, index
        if self.cursor != before:
            self.redraw()
            self.post_message(self.Moved(self, self.cursor))

    def draw(self, width: int, height: int) -> list[Line]:
        before, lines = self._spacing.merged, self._draw_with_legend(width, height)
        if self._spacing.merged != before:
            self.post_message(self.Merged())
        return lines

    def _draw_with_legend(self, width: int, height: int) -> list[Line]:
        if not (plot := self.plot):
            return []
        if not plot.length:
            return [[]] * ((height - 1) // 2) + [centered([Span(plot.empty, "muted")], width)]
        if not plot.describe:
            return self._draw_plot(plot, width, height)
        would_merge = width - _ASIDE_WIDTH - 2 < plot.length + _AXIS_WIDTH <= width
        has_aside = plot.aside and width >= _ASIDE_FROM and not would_merge
        bars = self._draw_plot(plot, width - (_ASIDE_WIDTH + 2) * has_aside, height)
        described, spare = plot.describe(self.cursor), width - 2 - max(map(width_of, bars))
        if spare >= _NARROWEST_ASIDE:
            aside = min(spare, _ASIDE_WIDTH + 8)
            return beside((bars, width - aside - 2), ([_spaced(line, aside) for line in described], aside))
        if height > 4:
            bars = self._draw_plot(plot, width, height - 1)
            return [_in_a_row(plot.describe(self.cursor), width), *bars]
        return bars

    def _draw_plot(self, plot: Plot, width: int, height: int) -> list[Line]:
        margin, rows = 4, max(height - 1 - (height > 5 or bool(plot.marks)), 1)
        while True:  # the axis takes columns, which may merge bars, which may lengthen the axis's labels
            spacing = Spacing.of(plot.length, width - margin - 2, plot.merges)
            stacks = _stacks(plot, spacing.merged)
            peak = max(map(sum, stacks))
            step, pitch = scale_of(peak, rows) if peak > 0 else (1, rows + 1)
            ticks = {row - 1: plot.axis(step * row / pitch) for row in range(pitch, rows + 1, pitch)}
            if (needed := max(map(text_width, ticks.values()), default=0)) <= margin or needed > width:
                break
            margin = needed
        self._spacing, self._left = spacing, margin + 2

        inks, here = [series.ink for series in plot.series], self.cursor.start // spacing.merged
        columns = [stacked_cells(stack, inks, step / pitch, not self.app.no_color) for stack in stacks]
        lines = []
        for row in reversed(range(rows)):
            label = ticks.get(row, "") if ticks.get(row) != ticks.get(row - pitch) else ""
            axis = [Span(label.rjust(margin), "muted"), Span(" ┤" if label else " │", "faint")]
            lines.append(axis + self._draw_row(columns, row, here))
        if height - rows > 1:
            lines.append([Span(" " * margin + " └", "faint"), *self._draw_baseline(plot, here)])
        return [*lines, [Span(" " * self._left), *self._draw_labels(plot, width - self._left)]]

    def _draw_row(self, columns: list[list[Span]], row: int, here: int) -> Line:
        cells, spacing = [], self._spacing
        for bar, column in enumerate(columns):
            text, ink, _ = column[row] if row < len(column) else Span(" ")
            thickness = spacing.thickness_of(bar)
            if bar == here and self.has_focus and row >= len(column):
                cells.append(Span("┊".center(thickness), "faint"))
            else:
                cells.append(Span(text * thickness, ink))
            if gap := spacing.column_of(bar + 1) - spacing.column_of(bar) - thickness:
                cells.append(Span(" " * gap, "" if " " in ink else ink))
        return merged_spans(cells)

    def _draw_baseline(self, plot: Plot, here: int) -> Line:
        spacing = self._spacing
        cells = [Span("─", "faint")] * spacing.column_of(spacing.bars)
        first = spacing.column_of(here)
        cells[first : first + spacing.thickness] = [Span("━", "accent")] * spacing.thickness
        cells[first + spacing.thickness // 2] = Span("▲" if spacing.thickness % 2 else "━", "accent")
        for index, mark in plot.marks.items():
            cells[spacing.column_of(index // spacing.merged) + spacing.thickness // 2] = Span(mark, "warn")
        return merged_spans(cells)

    def _draw_labels(self, plot: Plot, width: int) -> Line:
        spacing = self._spacing
        several = self.span_of_a_bar(plot.unit)
        note = (f"  {plot.merged_as} of {several}" if plot.merged_as else f"  {several} a bar") * (spacing.merged > 1)
        if note and plot.merged_as and width >= _LONG_NOTE_FROM:
            note = f"  bar = {note.strip()}"
        widest = max(text_width(plot.label(index)) for index in (0, plot.length // 2, plot.length - 1))
        least = (widest + 2) / spacing.step
        natural = [size // spacing.merged for size in plot.merges if size % spacing.merged == 0]
        every = next((size for size in (1, *natural) if least <= size < 4 * least + 1), int(least) + 1)
        # The cursor's own label comes first, so that the cursor never stands over another bar's.
        own, middle = plot.label(self.cursor.start), spacing.column_of(self.cursor.start // spacing.merged)
        start = max(min(middle + (spacing.thickness - text_width(own) + 1) // 2, width - text_width(own)), 0)
        end = start + text_width(own)
        at_note = width - len(note) if end <= width - len(note) else start - len(note) - 2
        placed = {start: Span(own, "accent")} | ({at_note: Span(note, "warn")} if note and at_note >= 0 else {})
        for bar in range(0, spacing.bars, every):
            if (column := spacing.column_of(bar)) == middle:
                continue
            label = plot.label(bar * spacing.merged)
            stop = column + text_width(label)
            if stop <= width and all(stop < at or column > at + text_width(one.text) for at, one in placed.items()):
                placed[column] = Span(label, "muted")
        line: Line = []
        for column, span in sorted(placed.items()):
            line += [Span(" " * (column - width_of(line))), span]
        return line

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "choose" or bool(self.enter_label)

    async def on_click(self, event: events.Click) -> None:
        if (offset := event.get_content_offset(self)) is None:
            return
        if 0 <= (bar := int((offset.x - self._left) // self._spacing.step)) < self._spacing.bars:
            index = bar * self._spacing.merged
            again = index in self.cursor and (self._index is not None or event.chain > 1)
            self.move_to(index)
            if again:
                self.action_choose()

    def on_mouse_scroll_down(self) -> None:
        self.action_move(1)

    def on_mouse_scroll_up(self) -> None:
        self.action_move(-1)

    def action_move(self, bars: int) -> None:
        if self.plot and 0 <= (index := self.cursor.start + bars * self._spacing.merged) < self.plot.length:
            self.move_to(index)

    def action_jump(self, index: int) -> None:
        if self.plot and self.plot.length:
            self.move_to(index % self.plot.length)

    def action_choose(self) -> None:
        if self.cursor:
            self.post_message(self.Chosen(self, self.cursor))


def _stacks(plot: Plot, size: int) -> list[tuple[float, ...]]:
    columns = [series.values for series in plot.series]
    if size > 1 and plot.merged_stack:
        return [tuple(plot.merged_stack(range(plot.length)[at : at + size])) for at in range(0, plot.length, size)]
    if size > 1:
        columns = [[sum(values[at : at + size]) for at in range(0, len(values), size)] for values in columns]
    return list(zip(*columns, strict=True))


def _spaced(line: Line, width: int) -> Line:
    """The line with its last span, which is a figure, at the right edge."""
    return line if len(line) < 2 else [*fitted(line[:-1], width - text_width(line[-1].text) - 1), Span(" "), line[-1]]


def _in_a_row(lines: list[Line], width: int) -> Line:
    """As many of the lines as fit, side by side in one."""
    parts = [line if len(line) < 2 else [*line[:-1], Span(" "), line[-1]] for line in lines if line]
    return fitted(those_that_fit(parts, width, "  ", ink=""), width)
