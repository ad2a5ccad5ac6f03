"""The year by day, and the week by hour."""

from bisect import bisect_left
from calendar import day_abbr
from collections.abc import Callable, Iterable
from datetime import date, timedelta

from adeusage_tui.query.tally import Tally, add_up
from adeusage_tui.reports.usage.heat_maps import WEEKS, HeatMaps
from adeusage_tui.text.dates import day_range, short_day
from adeusage_tui.text.figures import counted
from adeusage_tui.ui.drawing.inks import HEAT
from adeusage_tui.ui.drawing.lines import Line, Span, first_fitting, merged_spans, spread, width_of
from adeusage_tui.ui.pages.usage.wording import figure_of
from adeusage_tui.ui.widgets.canvas import Canvas

_MARGIN = 4
_SHADES = "·░▒▓█"


class HeatMap(Canvas):
    maps: HeatMaps | None = None

    def show(self, maps: HeatMaps) -> None:
        self.maps = maps
        self.redraw()

    def swatch(self, level: int, glyphs: str) -> Span:
        """A cell of one level. Where colours cannot be blended, shades stand in for them."""
        if self.app.no_color or self.app.native_ansi_color:
            return Span((_SHADES[level] * len(glyphs.strip())).ljust(len(glyphs)), "accent" if level else "faint")
        return Span(glyphs, HEAT[level])

    def with_scale(self, width: int, *wordings: str) -> Line:
        swatches = [self.swatch(level, "■ ") for level in range(len(HEAT))]
        scale = [Span("less ", "muted"), *swatches, Span("more", "muted")]
        words = first_fitting(width - width_of(scale) - 1, *([Span(wording, "muted")] for wording in wordings))
        return spread(words, scale, width)


class YearHeatMap(HeatMap):
    """A cell for each day of the last year. A click opens it."""

    _first_monday = date.min
    _step = 1

    def draw(self, width: int, height: int) -> list[Line]:
        if not (maps := self.maps):
            return []
        self._step = step = min(max((width - _MARGIN + 1) // WEEKS, 1), 3)
        weeks = min(width - _MARGIN, WEEKS)
        self._first_monday = first = maps.year.first + timedelta(weeks=WEEKS - weeks)
        amounts = {day: getattr(tally, maps.measure) for day, tally in maps.days.items() if day >= first}
        level_of, mondays = _levels(amounts.values()), [first + timedelta(weeks=week) for week in range(weeks)]
        swatches = [self.swatch(level, ("■", "■ ", "▆▆ ")[step - 1]) for level in range(len(HEAT))]

        def cell(day: date) -> Span:
            if not amounts.get(day) and any(start <= day <= end for start, end in maps.unknown):
                return Span("?".ljust(step), "faint")
            return swatches[level_of(amounts.get(day, 0))]

        months = ""
        for week, monday in enumerate(mondays):
            if monday.day <= 7 and len(months) <= week * step <= width - _MARGIN - 3:
                months = months.ljust(week * step) + f"{monday:%b} "
        lines = [[Span(" " * _MARGIN + months, "muted")]]
        for weekday in range(7):
            days = (date.fromordinal(monday.toordinal() + weekday) for monday in mondays)
            cells = (cell(day) for day in days if day <= maps.year.last)
            lines.append([Span(day_abbr[weekday].ljust(_MARGIN), "muted"), *merged_spans(cells)])
        return [*lines, self.with_scale(width, *_summaries(maps, amounts))]

    def action_at(self, x: int, y: int) -> str:
        if not (self.maps and x >= _MARGIN and 1 <= y <= 7):
            return ""
        day = self._first_monday + timedelta(weeks=(x - _MARGIN) // self._step, days=y - 1)
        return f"open_day({day.toordinal()})" if day <= self.maps.year.last else ""


class WeekHeatMap(HeatMap):
    def draw(self, width: int, height: int) -> list[Line]:
        if not (maps := self.maps):
            return []
        step, hours = min(max((width - _MARGIN + 1) // 24, 1), 3), maps.hours
        level_of = _levels(hours.values())
        swatches = [self.swatch(level, ("■", "■ ", "▆▆ ")[step - 1]) for level in range(len(HEAT))]
        lines = [[Span(" " * _MARGIN + "".join(f"{hour:02}".ljust(3 * step) for hour in range(0, 24, 3)), "muted")]]
        for weekday in range(7):
            cells = (swatches[level_of(hours.get((weekday, hour), 0))] for hour in range(24))
            lines.append([Span(day_abbr[weekday].ljust(_MARGIN), "muted"), *merged_spans(cells)])
        dates = day_range(maps.period.first, maps.period.last, maps.year.last)
        if not any(hours.values()):
            return [*lines, self.with_scale(width, dates, "")]
        weekday, hour = max(hours, key=hours.__getitem__)
        busiest = f"busiest {day_abbr[weekday]} {hour:02}:00"
        return [*lines, self.with_scale(width, f"{dates} · {busiest}", dates, "")]


def _levels(amounts: Iterable[int]) -> Callable[[int], int]:
    """A function from an amount to its level.

    It goes by quartile, so that one huge day does not leave the others blank.
    """
    ranked = sorted(amount for amount in amounts if amount > 0)
    bounds = [0, *(ranked[len(ranked) * quarter // 4 - 1] if len(ranked) > 3 else 0 for quarter in (1, 2, 3))]
    return lambda amount: bisect_left(bounds, amount)


def _summaries(maps: HeatMaps, amounts: dict[date, int]) -> list[str]:
    active = [day for day in amounts if maps.days[day].calls]
    if not active:
        return ["no calls"]

    def figure(tally: Tally) -> str:
        return figure_of(tally, maps.measure, maps.currency)

    top = max(active, key=amounts.__getitem__)
    whole = f"{figure(add_up(maps.days[day] for day in active))} on {counted(len(active), 'day')}"
    return [f"{whole} · most on {short_day(top, maps.year.last)}, {figure(maps.days[top])}", whole]
