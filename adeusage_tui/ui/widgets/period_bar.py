"""The period picker, with the page's own switches."""

from collections.abc import Mapping
from datetime import date
from typing import NamedTuple

from adeusage_tui.query.periods import Period
from adeusage_tui.query.request import Request
from adeusage_tui.text.dates import day_range, time_range
from adeusage_tui.ui.drawing.lines import Line, Span, joined, spread, tab, width_of
from adeusage_tui.ui.state import PERIOD_NAMES
from adeusage_tui.ui.widgets.canvas import Canvas

_MENU = "pick_period"
_PRESETS_FROM = 98  # from this width up, the choices come before the page's switches


class PeriodBarData(NamedTuple):
    request: Request
    period: Period  # the days that the choice comes to
    today: date
    has_earlier: bool
    has_later: bool
    controls: Line


class PeriodBar(Canvas):
    _data: PeriodBarData | None = None

    def show(self, data: PeriodBarData) -> None:
        self._data = data
        self.redraw()

    def draw(self, width: int, height: int) -> list[Line]:
        if not (data := self._data):
            return []
        choice, controls = data.request.period, data.controls
        chosen = "" if choice.back or data.request.between else choice.name
        menu = [Span(f" {PERIOD_NAMES.get(chosen, 'Custom')} ▾ ", "chosen", _MENU)]
        dates, names = _dates(data), PERIOD_NAMES | {"custom": "Custom"}
        short = {name: name if name[0].isdigit() else label for name, label in names.items()}
        # A step back from Week or Month leads to those that are left out.
        fewest = {name: label for name, label in short.items() if name == chosen or not name.startswith("last-")}
        for parts, right in (
            ((_presets(names, chosen), dates), controls),
            ((_presets(short, chosen), dates), controls),
            ((_presets(fewest, chosen), dates), controls),
            ((_presets(fewest, chosen), dates), [] if width >= _PRESETS_FROM else controls),
            ((menu, dates), controls),
            ((menu, dates), []),
            ((dates,), []),
            ((menu,), []),
        ):
            if width_of(left := joined(parts)) + width_of(right) + 2 * bool(right) <= width:
                break
        return [spread(left, right, width)]


def _presets(names: Mapping[str, str], chosen: str) -> Line:
    return [tab(label, name == chosen, f"period({name!r})") for name, label in names.items()]


def _dates(data: PeriodBarData) -> Line:
    if between := data.request.between:
        return [Span(time_range(*between, data.period.zone), "bold", _MENU)]
    return [
        Span("‹ ", "accent" if data.has_earlier else "faint", "step(1)"),
        Span(day_range(data.period.first, data.period.last, data.today), "bold", _MENU),
        Span(" ›", "accent" if data.has_later else "faint", "step(-1)"),
    ]
