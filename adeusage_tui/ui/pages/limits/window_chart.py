"""The chart of the chosen gauge or, where there is none, how to come by one."""

from collections.abc import Callable, Sequence

from adeusage_tui.core.clock import DAY_MS, HOUR_MS
from adeusage_tui.core.windows import level_of
from adeusage_tui.core.zones import local_time
from adeusage_tui.query.periods import Period, day_of
from adeusage_tui.reports.limits.forecast import Point, used_at
from adeusage_tui.reports.limits.gauges import Gauge
from adeusage_tui.reports.limits.planning import LimitsAnswer
from adeusage_tui.text.dates import short_day
from adeusage_tui.text.money import Locale
from adeusage_tui.ui.drawing.bars import stacked_cells
from adeusage_tui.ui.drawing.lines import Line, Span, centered, merged_spans, wrapped
from adeusage_tui.ui.widgets.canvas import Canvas
from adeusage_tui.ui.widgets.gauge import LEVEL_INKS

_AXIS_WIDTH = 6
_BRAILLE_DOTS = ((0x40, 0x04, 0x02, 0x01), (0x80, 0x20, 0x10, 0x08))  # by column, from the bottom
_WAYS = (
    ("Ask the CLIs", "Press r. This spends none of your quota."),
    ("Read every turn", "Run `adeusage statusline --install` for Claude Code. Codex needs nothing."),
    ("On an API key", "Set daily, weekly or monthly under [budgets] in config.toml."),
)


class WindowChart(Canvas):
    answer: LimitsAnswer | None = None

    def show(self, answer: LimitsAnswer) -> None:
        self.answer = answer
        self.set_title(answer.close_up.title or "How to get limit readings")
        self.redraw()

    def draw(self, width: int, height: int) -> list[Line]:
        if not self.answer:
            return []
        close_up = self.answer.close_up
        if not close_up.row:
            return _ways(width, height)
        gauge = close_up.row.gauge
        if not gauge.span:
            words = wrapped("No chart until a reading says when this limit resets.", width, "muted")
            return [[]] * ((height - len(words)) // 2) + [centered(line, width) for line in words]
        legend = [Span("      ▆ ", "heat-2"), Span("used   ⠔⠁ even pace", "muted")]
        if gauge.forecast and close_up.points:
            legend += [Span("   ⠔⠊ ", _forecast_ink(gauge)), Span("forecast", "muted")]
        above = [legend] if height >= 9 and width >= 46 else []
        return above + _burn_up(gauge, gauge.span, close_up.points, self.answer.locale, width, height - len(above))


def _ways(width: int, height: int) -> list[Line]:
    """The ways to get readings, as many as fit."""
    room = min(width, max(len(how) for _, how in _WAYS))
    blocks = [[[Span(way, "accent bold")], *wrapped(how, room, "muted")] for way, how in _WAYS]
    while len(blocks) > 1 and sum(map(len, blocks)) > height:
        blocks.pop()
    gap: list[Line] = [[]] if sum(map(len, blocks)) + len(blocks) <= height else []
    lines = [line for block in blocks for line in (*gap, *block)][len(gap) :]
    return [[]] * ((height - len(lines)) // 2) + [[Span(" " * ((width - room) // 2)), *line] for line in lines]


def _burn_up(
    gauge: Gauge, span: tuple[int, int], points: Sequence[Point], locale: Locale, width: int, height: int
) -> list[Line]:
    """The chart of a window from its start to its reset: use as an area, and the even pace and the forecast as dots."""
    (start, end), columns, rows = span, width - _AXIS_WIDTH, height - 1
    if columns < 2 or rows < 1:
        return []
    top = max(gauge.window.used, 1)  # a budget can be overspent
    cells = _area(points, span, columns, rows, top, gauge.is_sure)

    def trace(value: Callable[[float], float | None], ink: str, every: int) -> None:
        dots: dict[tuple[int, int], int] = {}
        for x in range(0, 2 * columns, every):
            if (share := value(start + (end - start) * (x + 0.5) / (2 * columns))) is not None and share <= top:
                y = min(int(share / top * 4 * rows), 4 * rows - 1)
                dots[x // 2, y // 4] = dots.get((x // 2, y // 4), 0x2800) | _BRAILLE_DOTS[x % 2][y % 4]
        for place, bits in dots.items():
            if (under := cells.get(place)) is None or under.ink == "muted":
                cells[place] = Span(chr(bits), ink)
            elif under.text == "█":
                cells[place] = Span(chr(bits), f"bold on:{under.ink}")

    trace(lambda time: (time - start) / (end - start), "muted", 2)
    if (ahead := gauge.forecast) and points:
        read_at, used = points[-1]

        def expected(time: float) -> float | None:
            return min(used + ahead.rate * (time - read_at), ahead.at_reset) if time > read_at else None

        trace(expected, _forecast_ink(gauge), 1)
    now_column = min(max((locale.now - start) * columns // (end - start), 0), columns - 1)
    for y in range(rows):
        cells.setdefault((now_column, y), Span("┊", "faint"))
    labels = {0: "0%", **({rows // 2: f"{top / 2:.0%}"} if rows >= 5 else {}), rows - 1: f"{top:.0%}"}
    lines = [
        [
            Span(f"{labels.get(y, ''):>{_AXIS_WIDTH - 1}}", "muted"),
            Span("┤" if y in labels else "│", "faint"),
            *merged_spans(cells.get((x, y), Span(" ")) for x in range(columns)),
        ]
        for y in reversed(range(rows))
    ]
    return [*lines, [Span(" " * _AXIS_WIDTH + _time_axis(span, locale, columns), "muted")]]


def _forecast_ink(gauge: Gauge) -> str:
    return "bad" if gauge.forecast and gauge.forecast.full_at else "good" if gauge.is_sure else "accent"


def _area(
    points: Sequence[Point], span: tuple[int, int], columns: int, rows: int, top: float, sure: bool
) -> dict[tuple[int, int], Span]:
    """The cells of use, from the first reading to the last: nothing is drawn where nothing is known."""
    cells: dict[tuple[int, int], Span] = {}
    step = (span[1] - span[0]) / columns
    for x in range(columns if points else 0):
        left = span[0] + x * step
        if left <= max(points[-1][0], span[0]) and points[0][0] < left + step:
            used = used_at(points, int(left + step))
            ink = LEVEL_INKS[level_of(used)] if sure else "faint"
            cells.update(((x, y), cell) for y, cell in enumerate(stacked_cells([used], [ink], top / rows, False)))
    return cells


def _time_axis(span: tuple[int, int], locale: Locale, columns: int) -> str:
    """The start, the reset, and the hours or days between them that have room."""
    start, end = span
    by_day = end - start > DAY_MS + HOUR_MS

    def name(time: int, at_edge: bool = False) -> str:
        local = local_time(time, locale.zone)
        if end - start > 8 * DAY_MS:
            return short_day(local.date())
        return f"{local:%a %H:%M}" if by_day and at_edge else f"{local:%a}" if by_day else f"{local:%H:%M}"

    last = name(end, True)
    text = name(start, True)
    days = Period(day_of(start, locale.zone), day_of(end, locale.zone), locale.zone)
    for bucket in days.buckets("day" if by_day else "hour"):
        column, label = (bucket.start - start) * columns // (end - start), name(bucket.start)
        if len(text) + 2 <= column <= columns - len(last) - len(label) - 2:
            text = text.ljust(column) + label
    return text.ljust(columns - len(last)) + last if len(text) + len(last) < columns else text
