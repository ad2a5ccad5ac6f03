"""What a percent of the chosen gauge is worth, what a task takes of it, and how high earlier windows got."""

import math

from adeusage_tui.core.clock import DAY_MS
from adeusage_tui.core.pace import used_percent
from adeusage_tui.core.windows import level_of
from adeusage_tui.core.zones import local_time
from adeusage_tui.reports.limits.gauges import Gauge
from adeusage_tui.reports.limits.headroom import MIN_TASKS, TASK_SIZE_DAYS
from adeusage_tui.reports.limits.percent_worth import Worth
from adeusage_tui.reports.limits.planning import CloseUp, LimitsAnswer
from adeusage_tui.text.dates import short_day
from adeusage_tui.text.figures import roughly, share_text
from adeusage_tui.text.money import Locale
from adeusage_tui.ui.drawing.bars import stacked_cells
from adeusage_tui.ui.drawing.lines import Line, Span, first_fitting, fitted, wrapped
from adeusage_tui.ui.state import Mask
from adeusage_tui.ui.widgets.canvas import Canvas
from adeusage_tui.ui.widgets.gauge import TONES

_LABEL_WIDTH = 13
_PEAK_INKS = {"ok": "heat-2", "amber": "warn", "red": "bad"}
_PEAK_STEP = 4


class TaskFit(Canvas):
    def __init__(self, mask: Mask, classes: str | None = None) -> None:
        super().__init__(classes=classes)
        self._mask = mask
        self.answer: LimitsAnswer | None = None

    def show(self, answer: LimitsAnswer) -> None:
        self.answer = answer
        self.set_title("Will a task fit?")
        self.redraw()

    def draw(self, width: int, height: int) -> list[Line]:
        if not (self.answer and self.answer.close_up.row):
            return []
        close_up, at, gauge = self.answer.close_up, self.answer.locale, self.answer.close_up.row.gauge
        worth = Worth(gauge.budget / 100, False) if gauge.budget else close_up.worth or close_up.past.worth
        lines = _size_lines(close_up, gauge, worth, at, width) + _worth_lines(close_up, gauge, worth, at, width)
        if used_percent(close_up.rise_elsewhere):
            rise = f"{share_text(close_up.rise_elsewhere)} came with no local calls"
            lines.append(first_fitting(width, [Span(f"▲ {rise}: used elsewhere?", "warn")], [Span(rise, "warn")]))
        if (projects := close_up.consumers.projects) and (share := projects[0].share):
            name = Span(self._mask("project", projects[0].name))
            lines.append(_labelled("Most of it", Span(share_text(share), "bold"), Span(" in ", "muted"), name))
        return lines + _peak_lines(close_up, gauge, at, width, height - len(lines))


def _labelled(label: str, *spans: Span) -> Line:
    return [Span(label.ljust(_LABEL_WIDTH), "muted"), *spans]


def _size_lines(close_up: CloseUp, gauge: Gauge, worth: Worth | None, at: Locale, width: int) -> list[Line]:
    if not (sizes := close_up.task_sizes):
        return wrapped(f"Task sizes need {MIN_TASKS} tasks in {TASK_SIZE_DAYS} days.", width, "muted")
    lines = []
    for label, cost in (("Median task", sizes.median), ("Large task", sizes.large)):
        line = _labelled(label, Span(at.currency.show(cost).rjust(len(at.currency.show(sizes.large)))))
        if worth:
            share = cost / worth.per_percent / 100
            fits = share <= 1 - gauge.window.used and not gauge.is_full
            sure = gauge.is_sure or (not fits and not gauge.expired)
            sign = TONES["unknown" if not sure else "good" if fits else "bad"]
            word = "unknown" if not sure else "fits" if fits else "too big"
            line.append(Span(roughly(share_text(share)).rjust(7), "bold"))
            line = first_fitting(width, [*line, Span(f"  {sign.text} {word}", sign.ink)], [*line, Span(" "), sign])
        lines.append(line)
    return lines


def _worth_lines(close_up: CloseUp, gauge: Gauge, worth: Worth | None, at: Locale, width: int) -> list[Line]:
    if gauge.budget:
        left = at.currency.show(max(1 - gauge.window.used, 0) * gauge.budget)
        return [_labelled("Left", Span(f"{'≤' if gauge.partial else ''}{left}", "bold"))]
    if not worth:
        return wrapped("Too little priced use to say what 1% is worth.", width, "muted")
    line = _labelled("1% is worth", Span(roughly(at.currency.show(worth.per_percent, partial=worth.partial)), "bold"))
    if not close_up.worth:
        notes = ["in earlier windows", "earlier"]
    elif earlier := close_up.past.worth:
        change = round(100 * (worth.per_percent / earlier.per_percent - 1))
        sign = f"{'▲' if change > 0 else '▼'}{abs(change)}%"
        notes = [f"{sign} on earlier windows", f"{sign} on earlier", sign] if change else ["as in earlier windows"]
    else:
        notes = ["at API prices"]
    return [first_fitting(width, *([*line, Span(f"  {note}", "muted")] for note in notes), line)]


def _peak_lines(close_up: CloseUp, gauge: Gauge, at: Locale, width: int, height: int) -> list[Line]:
    """A list where there is room for every window, else columns, else one line of them."""
    if not (peaks := close_up.past.peaks) or height < 1:
        return []
    heading = [Span("How high earlier windows got", "muted")]
    if height - 2 >= min(len(peaks), 8):
        lines = []
        for end, peak in reversed(peaks[-(height - 2) :]):
            time = local_time(end, at.zone)
            name = short_day(time.date()) + (f" {time:%H:%M}" if (gauge.window.duration_ms or 0) < DAY_MS else "")
            bar = Span("■" * math.ceil(peak * (width - _LABEL_WIDTH - 5)), _PEAK_INKS[level_of(peak)])
            lines.append(_labelled(name, bar, Span(f" {used_percent(peak)}%")))
        return [[], heading, *lines]
    rows = max(height - 3, 1)
    shown = [peak for _, peak in peaks[-((width if height >= 3 else width - _LABEL_WIDTH) // _PEAK_STEP) :]]
    figures = [Span(str(used_percent(peak)).center(_PEAK_STEP - 1) + " ", "muted") for peak in shown]
    if height < 3:
        return [_labelled("Past peaks %", *(span._replace(ink="") for span in figures))]
    columns = [stacked_cells([peak], [_PEAK_INKS[level_of(peak)]], 1 / rows, False) for peak in shown]
    bars = [
        [
            Span(column[y].text * (_PEAK_STEP - 1) + " ", column[y].ink) if y < len(column) else Span(" " * _PEAK_STEP)
            for column in columns
        ]
        for y in reversed(range(rows))
    ]
    return [[]] * (height > 3) + [fitted(heading, width), *bars, figures]
