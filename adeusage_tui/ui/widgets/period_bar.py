"""The period picker, with the filters and the page's own switches."""

from collections.abc import Mapping
from datetime import date
from typing import NamedTuple

from adeusage_tui.query.periods import Period
from adeusage_tui.query.request import Request
from adeusage_tui.text.dates import day_range, time_range
from adeusage_tui.ui.drawing.lines import Line, Span, joined, shortened, spread, width_of
from adeusage_tui.ui.state import PERIOD_NAMES
from adeusage_tui.ui.widgets.canvas import Canvas

_MENU = "pick_period"


class PeriodBarData(NamedTuple):
    request: Request
    period: Period  # the days that the choice comes to
    today: date
    has_earlier: bool
    has_later: bool
    filters: Mapping[str, str]  # what to call each filter that is set, by its field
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
        presets = [
            Span(f" {label} ", "chosen" if name == chosen else "muted", f"period({name!r})")
            for name, label in PERIOD_NAMES.items()
        ]
        presets.append(Span(" Custom ", "chosen" if chosen == "custom" else "muted", "custom_period"))
        menu = [Span(f" {PERIOD_NAMES.get(chosen, 'Custom')} ▾ ", "chosen", _MENU)]
        dates, chips = _dates(data), _chips(data, 24)
        for parts, right in (
            ((presets, dates, chips), controls),
            ((menu, dates, chips), controls),
            ((menu, dates, chips), []),
            ((dates, _chips(data, 12)), []),
            ((menu, _chips(data, 8)), []),
        ):
            if width_of(left := joined(parts)) + width_of(right) + 2 * bool(right) <= width:
                break
        return [spread(left, right, width)]


def _dates(data: PeriodBarData) -> Line:
    if between := data.request.between:
        return [Span(time_range(*between, data.period.zone), "bold", _MENU)]
    return [
        Span("‹ ", "accent" if data.has_earlier else "faint", "step(1)"),
        Span(day_range(data.period.first, data.period.last, data.today), "bold", _MENU),
        Span(" ›", "accent" if data.has_later else "faint", "step(-1)"),
    ]


def _chips(data: PeriodBarData, widest: int) -> Line:
    chips = (
        [Span(f" {shortened(name, widest)} ✕ ", "accent on:track", f"remove_filter({field!r})")]
        for field, name in data.filters.items()
    )
    return joined(chips, " ")
