"""Today, the month and the burn rate: as tiles, or as a line each in a small pane."""

from typing import NamedTuple

from adeusage_tui.reports.overview import BURN_CHART_MS, BURN_MS, Bars, Overview
from adeusage_tui.text.dates import short_day
from adeusage_tui.text.figures import counted, roughly, short_count, short_span
from adeusage_tui.text.money import shown_cost
from adeusage_tui.ui.drawing.bars import Spacing, stacked_cells
from adeusage_tui.ui.drawing.blocks import BOX_MARGIN, boxed, large_figure, shares_of
from adeusage_tui.ui.drawing.lines import (
    Line,
    Span,
    beside,
    clickable,
    first_fitting,
    fitted,
    merged,
    spread,
    text_width,
    width_of,
)
from adeusage_tui.ui.widgets.canvas import Canvas
from adeusage_tui.ui.widgets.gauge import account_chip

BOXED_WIDTH = 78
BOXED_HEIGHT = 7
_LARGE_FIGURE_HEIGHT = 12
_SPARK_WIDTH = 24


class Tile(NamedTuple):
    name: str
    figure: str
    notes: tuple[str, ...]  # one note, the longest wording first
    bars: Bars
    edges: tuple[str, str]  # of the chart
    period: str  # what a click opens


class Tiles(Canvas):
    overview: Overview | None = None
    _accounts: tuple[str, ...] | None = None

    def show(self, overview: Overview, accounts: tuple[str, ...] | None = None) -> None:
        self.overview, self._accounts = overview, accounts
        self.redraw()

    def draw(self, width: int, height: int) -> list[Line]:
        if not self.overview:
            return []
        tiles, chip = _tiles_of(self.overview), account_chip(self._accounts)
        if width < BOXED_WIDTH or height < BOXED_HEIGHT:
            return _lines(tiles, chip, width, height)
        boxes = []
        for tile, room in zip(tiles, shares_of(width, len(tiles)), strict=True):
            body = [clickable(line, f"usage({tile.period!r})") for line in _body(tile, room - BOX_MARGIN, height - 2)]
            boxes.append((boxed(body, room, [Span(tile.name, "bold")], chip if tile is tiles[-1] else []), room))
        return beside(*boxes, gap=0)


def _tiles_of(overview: Overview) -> list[Tile]:
    money, today, month, spending = overview.locale.currency, overview.today, overview.month, overview.month_spending
    calls = counted(today.calls, "call")
    projected, last = (
        roughly(money.show(spending.projected, partial=spending.partial, decimals=0)),
        short_day(month.last),
    )
    burn, span = money.show(overview.burn_per_hour, partial=bool(overview.burn.unpriced)), short_span(BURN_MS)
    return [
        Tile(
            "Today",
            shown_cost(today, money),
            (f"{calls} · {short_count(today.tokens)} tokens", calls, ""),
            overview.hours,
            ("00:00", "24:00"),
            "today",
        ),
        Tile(
            "Month",
            shown_cost(spending.tally, money),
            ("no price is known",)
            if projected == "?"
            else (f"heading for {projected} by {last}", f"{projected} by {last}", f"→ {projected}"),
            overview.days,
            (short_day(month.first), last),
            "month",
        ),
        Tile(
            "Burn",
            f"{burn}/h",
            (f"over the last {span}", f"last {span}", ""),
            overview.quarters,
            (f"{short_span(BURN_CHART_MS)} ago", "now"),
            "today",
        ),
    ]


def _lines(tiles: list[Tile], chip: Line, width: int, height: int) -> list[Line]:
    """A line for each tile. Spare rows go to taller charts beneath the lines."""
    figure_width, rows = max(text_width(tile.figure) for tile in tiles), height // len(tiles) - 1
    lines = []
    for tile in tiles:
        head = [Span(f" {tile.name:<6}", "muted"), *fitted([Span(tile.figure, "bold")], figure_width, True), Span("  ")]
        mark = chip if tile is tiles[-1] else []
        room = width - 1 - width_of(head) - width_of(mark)
        notes = [[Span(note, "muted")] for note in tile.notes]
        if rows > 0:
            own = [
                head + first_fitting(room, *notes),
                *([Span(" "), *row] for row in _chart(tile.bars, width - 2, rows)),
            ]
        elif room >= _SPARK_WIDTH + 2 + text_width(tiles[1].notes[:2][-1]):
            spark = _chart(tile.bars, _SPARK_WIDTH, 1)[0]
            own = [[*head, *spark, Span("  "), *first_fitting(room - _SPARK_WIDTH - 2, *notes)]]
        elif tile.notes[-1]:  # the projection says more than its chart
            own = [head + first_fitting(room, *notes)]
        else:
            own = [head + _chart(tile.bars, min(room, _SPARK_WIDTH), 1)[0]]
        own = [clickable(line, f"usage({tile.period!r})") for line in own]
        lines += [spread(own[0], mark, width), *own[1:]]
    return lines


def _body(tile: Tile, width: int, height: int) -> list[Line]:
    large = large_figure(tile.figure)
    head = (
        large if height + 2 >= _LARGE_FIGURE_HEIGHT and width_of(large[0]) <= width else [[Span(tile.figure, "bold")]]
    )
    head = [*head, first_fitting(width, *([Span(note, "muted")] for note in tile.notes))]
    edges = spread([Span(tile.edges[0], "faint")], [Span(tile.edges[1], "faint")], width)
    return [*head, *_chart(tile.bars, width, height - len(head) - 1), edges]


def _chart(bars: Bars, width: int, rows: int) -> list[Line]:
    """A chart as wide as `width`. Where bars outnumber columns, neighbours are added up."""
    size, count, *_ = Spacing.of(len(bars.costs), width)
    costs, present = [sum(bars.costs[at * size : (at + 1) * size]) for at in range(count)], bars.present // size
    columns: list[list[Span]] = []
    for at, cost in enumerate(costs):
        cells = stacked_cells([cost], ["accent" if at == present else "heat-2"], (max(costs) or 1) / rows, False)
        step = (at + 1) * width // count - at * width // count
        gap = step - (width // count - 1) if width >= 2 * count and rows > 1 else 0
        columns += [cells or [Span("▁" if at <= present else "·", "track")]] * (step - gap) + [[]] * gap
    return [merged(column[y] if y < len(column) else Span(" ") for column in columns) for y in reversed(range(rows))]
