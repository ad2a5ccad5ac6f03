"""Today, the month and the burn rate: as tiles, as a line each, or all in one line."""

from typing import NamedTuple

from adeusage_tui.core.money import Currency
from adeusage_tui.reports.overview import BURN_CHART_MS, BURN_MS, Bars, Overview
from adeusage_tui.text.dates import short_day
from adeusage_tui.text.figures import counted, roughly, short_count, short_span
from adeusage_tui.text.money import shown_cost
from adeusage_tui.ui.drawing.bars import Spacing, stacked_cells
from adeusage_tui.ui.drawing.blocks import BOX_MARGIN, boxed, even_widths, large_figure
from adeusage_tui.ui.drawing.lines import (
    Line,
    Span,
    beside,
    clickable,
    first_fitting,
    fitted,
    merged_spans,
    text_width,
    those_that_fit,
    width_of,
)
from adeusage_tui.ui.widgets.canvas import Canvas

BOXED_WIDTH = 78
BOXED_HEIGHT = 7
LINED_HEIGHT = 3
LARGE_FIGURE_HEIGHT = 12
_SPARK_WIDTH = 24


class Tile(NamedTuple):
    name: str
    figure: str
    notes: tuple[str, ...]  # one note, the longest wording first
    bars: Bars
    bar_span: str  # the time that one bar covers
    edges: tuple[str, str]  # of the chart
    period: str  # what a click opens


class Tiles(Canvas):
    overview: Overview | None = None

    def show(self, overview: Overview) -> None:
        self.overview = overview
        self.redraw()

    def draw(self, width: int, height: int) -> list[Line]:
        if not self.overview:
            return []
        tiles = _tiles_of(self.overview)
        if height < LINED_HEIGHT:
            return [fitted(_one_line(tiles, width), width)]
        if width < BOXED_WIDTH or height < BOXED_HEIGHT:
            return _lines(tiles, width)
        boxes = []
        for tile, room in zip(tiles, even_widths(width, len(tiles)), strict=True):
            lines = _body(tile, self.overview.locale.currency, room - BOX_MARGIN, height - 2)
            body = [clickable(line, f"usage({tile.period!r})") for line in lines]
            boxes.append((boxed(body, room, [Span(tile.name, "bold")], []), room))
        return beside(*boxes, gap=0)


def _tiles_of(overview: Overview) -> list[Tile]:
    money, today = overview.locale.currency, overview.today
    calls = counted(today.calls, "call")
    burn, span = money.show(overview.burn_per_hour, partial=overview.burn.is_partial), short_span(BURN_MS)
    return [
        Tile(
            "Today",
            shown_cost(today, money),
            (f"{calls} · {short_count(today.tokens)} tokens", calls, ""),
            overview.hours,
            "hour",
            ("00:00", "24:00"),
            "today",
        ),
        _month_tile(overview),
        Tile(
            "Rate",
            f"{burn}/h",
            (f"over the last {span}", f"last {span}", ""),
            overview.quarters,
            "15 min",
            (f"{short_span(BURN_CHART_MS)} ago", "now"),
            "today",
        ),
    ]


def _month_tile(overview: Overview) -> Tile:
    money, month, spending = overview.locale.currency, overview.month, overview.month_spending
    figure, last = shown_cost(spending.tally, money), short_day(month.last)
    projected = roughly(money.show(spending.projected, partial=spending.partial, decimals=0))
    notes: tuple[str, ...] = (f"on course for {projected} by {last}", f"{projected} by {last}", f"→ {projected}")
    if overview.has_unknown_days:
        figure, notes = money.show(spending.tally.cost, partial=True), ("some days are unknown", "days unknown")
    elif projected == "?":
        notes = ("no price is known",)
    return Tile("Month", figure, notes, overview.days, "day", (short_day(month.first), last), "month")


def _one_line(tiles: list[Tile], width: int) -> Line:
    today, month, burn = (
        clickable([Span(f"{tile.name} ", "muted"), Span(tile.figure, "bold")], f"usage({tile.period!r})")
        for tile in tiles
    )
    return [Span(" "), *those_that_fit([today, burn, month], width - 2, "  ")]


def _lines(tiles: list[Tile], width: int) -> list[Line]:
    """A line for each tile."""
    figure_width, lines = max(text_width(tile.figure) for tile in tiles), []
    for tile in tiles:
        line = [Span(f" {tile.name:<6}", "muted"), *fitted([Span(tile.figure, "bold")], figure_width, True), Span("  ")]
        room = width - 1 - width_of(line)
        notes = [[Span(note, "muted")] for note in tile.notes]
        if room >= _SPARK_WIDTH + 2 + text_width(tiles[1].notes[:2][-1]):
            line += [
                *_chart(tile.bars, _SPARK_WIDTH, 1)[0],
                Span("  "),
                *first_fitting(room - _SPARK_WIDTH - 2, *notes),
            ]
        elif tile.notes[-1]:  # the projection says more than its chart
            line += first_fitting(room, *notes)
        else:
            line += _chart(tile.bars, min(room, _SPARK_WIDTH), 1)[0]
        lines.append(fitted(clickable(line, f"usage({tile.period!r})"), width))
    return lines


def _body(tile: Tile, money: Currency, width: int, height: int) -> list[Line]:
    large = large_figure(tile.figure)
    is_large = height + 2 >= LARGE_FIGURE_HEIGHT and width_of(large[0]) <= width
    head = large if is_large else [[Span(tile.figure, "bold")]]
    head = [*head, first_fitting(width, *([Span(note, "muted")] for note in tile.notes))]
    first, last = tile.edges
    room = width - text_width(first + last)
    costs = _drawn(tile.bars, width).costs
    tallest = money.show(top) if (top := max(costs)) else ""
    name = f"top {tile.bar_span}" if len(costs) == len(tile.bars.costs) else "tallest bar"
    scales = (text for text in (f"{name} {tallest}", f"top {tallest}") if tallest and text_width(text) + 2 <= room)
    edges = [Span(first, "muted"), Span(next(scales, "").center(room), "muted"), Span(last, "muted")]
    return [*head, *_chart(tile.bars, width, height - len(head) - 1), edges]


def _drawn(bars: Bars, width: int) -> Bars:
    """The bars that fit the width. Where they outnumber the columns, neighbours are added up."""
    size, count, *_ = Spacing.of(len(bars.costs), width)
    return Bars([sum(bars.costs[at * size : (at + 1) * size]) for at in range(count)], bars.present // size)


def _chart(bars: Bars, width: int, rows: int) -> list[Line]:
    """A chart as wide as `width`."""
    costs, present = _drawn(bars, width)
    count = len(costs)
    columns: list[list[Span]] = []
    for at, cost in enumerate(costs):
        cells = stacked_cells([cost], ["accent" if at == present else "heat-2"], (max(costs) or 1) / rows, False)
        step = (at + 1) * width // count - at * width // count
        gap = step - (width // count - 1) if width >= 2 * count and rows > 1 else 0
        columns += [cells or [Span("▁" if at <= present else "·", "track")]] * (step - gap) + [[]] * gap
    return [
        merged_spans(column[y] if y < len(column) else Span(" ") for column in columns) for y in reversed(range(rows))
    ]
