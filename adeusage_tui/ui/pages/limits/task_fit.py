"""The figures behind the chosen gauge's answer, and how high earlier windows got."""

import math

from adeusage_tui.core.clock import DAY_MS
from adeusage_tui.core.pace import used_percent
from adeusage_tui.core.windows import level_of
from adeusage_tui.core.zones import local_time
from adeusage_tui.reports.limits.gauges import Gauge
from adeusage_tui.reports.limits.headroom import MIN_TASKS, TASK_SIZE_DAYS, Room
from adeusage_tui.reports.limits.percent_worth import MIN_POINTS, Evidence
from adeusage_tui.reports.limits.planning import CloseUp, LimitsAnswer
from adeusage_tui.reports.limits.verdict import gauge_amount
from adeusage_tui.text.dates import short_day
from adeusage_tui.text.figures import counted, roughly, share_text
from adeusage_tui.text.money import Locale
from adeusage_tui.ui.drawing.bars import stacked_cells
from adeusage_tui.ui.drawing.lines import Line, Span, first_fitting, fitted, width_of, wrapped
from adeusage_tui.ui.state import Mask
from adeusage_tui.ui.widgets.canvas import Canvas
from adeusage_tui.ui.widgets.gauge import LEVEL_INKS, TONES

_LABEL_WIDTH = 13
_PEAK_STEP = 4
_NOTABLE_CHANGE = 0.25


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
        if not (self.answer and (room := self.answer.close_up.room)):
            return []
        close_up, locale, gauge = self.answer.close_up, self.answer.locale, room.gauge
        lines = _room_lines(room, locale, width) + _size_lines(close_up, room, locale, width)
        if room.worth and not gauge.budget:
            lines += _worth_lines(close_up.evidence, locale, width)
        if used_percent(elsewhere := close_up.evidence.elsewhere):
            rise = f"{share_text(elsewhere)} was used elsewhere"
            lines.append(first_fitting(width, [Span(f"{rise}, it seems", "warn")], [Span(f"{rise}?", "warn")]))
        if (projects := close_up.consumers.projects) and (share := projects[0].share):
            name = Span(self._mask("project", projects[0].name))
            lines.append(
                _noted(_labelled("Top project", name), width, f"{share_text(share)} of the cost", share_text(share))
            )
        return lines + _peak_lines(close_up, gauge, locale, width, height - len(lines))


def _labelled(label: str, *spans: Span) -> Line:
    return [Span(label.ljust(_LABEL_WIDTH), "muted"), *spans]


def _noted(line: Line, width: int, *notes: str) -> Line:
    return first_fitting(width, *([*line, Span(f"  {note}", "muted")] for note in notes), line)


def _room_lines(room: Room, locale: Locale, width: int) -> list[Line]:
    """What is left, less what running work will take."""
    gauge = room.gauge
    if gauge.expired:
        return []

    def line(label: str, share: float, sign: str, *notes: str) -> Line:
        if room.worth and not (gauge.budget or notes):
            notes = (f"{roughly(locale.currency.show(100 * share * room.worth.per_percent))} of use",)
        return _noted(_labelled(label, Span(sign + gauge_amount(locale, gauge, share), "bold")), width, *notes)

    lines = [line("Left", gauge.left, "" if gauge.is_sure or gauge.is_full else "≤")]
    if used_percent(room.taken) and gauge.is_sure and not gauge.is_full:
        rate = f"at {locale.currency.show(room.quoted_rate)}/h" if room.quoted_rate else "at the recent rate"
        lines += [line("Running work", room.taken, "≈", rate), line("For new work", room.free, "≈")]
    return lines


def _size_lines(close_up: CloseUp, room: Room, locale: Locale, width: int) -> list[Line]:
    gauge, sizes = room.gauge, room.task_sizes
    if gauge.is_block:
        return wrapped("No task starts while the vendor refuses work.", width, "muted")
    if not room.worth:
        lack = f"To tell whether a task fits, the gauge must first rise by {MIN_POINTS}% while you work."
        return wrapped(lack if gauge.window.duration_ms else "The size of this limit is not known.", width, "muted")
    if not sizes:
        lack = f"Your usual task size is not known yet. That takes {MIN_TASKS} tasks within {TASK_SIZE_DAYS} days."
        return wrapped(lack, width, "muted")
    lines = []
    for label, cost in (("Typical task", sizes.median), ("Large task", sizes.large)):
        share = room.share_of(cost)
        line = _labelled(label, Span(roughly(gauge_amount(locale, gauge, share)), "bold"))
        if not gauge.budget:
            line = [
                *fitted(line, max(width_of(line), _LABEL_WIDTH + 5)),
                Span(f" {locale.currency.show(cost)}", "muted"),
            ]
        fits = share <= room.free and not gauge.is_full
        if (gauge.is_sure and not close_up.is_stopped) or not (fits or gauge.expired):
            sign = TONES["good" if fits else "bad"]
            word = Span(f"  {sign.text} {'fits' if fits else 'too big'}", sign.ink)
            line = first_fitting(width, [*line, word], [*line, Span(" "), sign])
        lines.append(line)
    basis = f"{counted(sizes.tasks, f'{close_up.cli} task'.strip())}, last {TASK_SIZE_DAYS} days"
    short = f"{counted(sizes.tasks, 'task')}, {TASK_SIZE_DAYS} days"
    return [*lines, first_fitting(width, *(_labelled("  judged by", Span(text, "muted")) for text in (basis, short)))]


def _worth_lines(evidence: Evidence, locale: Locale, width: int) -> list[Line]:
    assert evidence.worth
    worth, present = evidence.worth, evidence.present
    line = _labelled("1% is worth", Span(roughly(locale.currency.show(worth.per_percent)), "bold"))
    lines = [_noted(line, width, f"of use, from {counted(worth.rises, 'rise')} of the gauge", "of use")]
    if present and abs(present.per_percent / worth.per_percent - 1) >= _NOTABLE_CHANGE:
        lines.append(_labelled("  but now", Span(roughly(locale.currency.show(present.per_percent)), "warn")))
    return lines


def _peak_lines(close_up: CloseUp, gauge: Gauge, locale: Locale, width: int, height: int) -> list[Line]:
    """How full earlier windows got: as a list where there is room, else as columns, else in one line."""
    if not (peaks := close_up.evidence.peaks) or height < 1:
        return []
    heading = [Span("How full earlier windows got", "muted")]
    if height - 2 >= min(len(peaks), 8):
        lines = []
        for end, peak in reversed(peaks[-(height - 2) :]):
            time = local_time(end, locale.zone)
            name = short_day(time.date()) + (f" {time:%H:%M}" if (gauge.window.duration_ms or 0) < DAY_MS else "")
            bar = Span("■" * math.ceil(peak * (width - _LABEL_WIDTH - 5)), LEVEL_INKS[level_of(peak)])
            lines.append(_labelled(name, bar, Span(f" {used_percent(peak)}%")))
        return [[], heading, *lines]
    rows = max(height - 3, 1)
    shown = [peak for _, peak in peaks[-((width if height >= 3 else width - _LABEL_WIDTH) // _PEAK_STEP) :]]
    figures = [Span(str(used_percent(peak)).center(_PEAK_STEP - 1) + " ", "muted") for peak in shown]
    if height < 3:
        return [_labelled("Past peaks %", *(span._replace(ink="") for span in figures))]
    columns = [stacked_cells([peak], [LEVEL_INKS[level_of(peak)]], 1 / rows, False) for peak in shown]
    bars = [
        [
            Span(column[y].text * (_PEAK_STEP - 1) + " ", column[y].ink) if y < len(column) else Span(" " * _PEAK_STEP)
            for column in columns
        ]
        for y in reversed(range(rows))
    ]
    return [[]] * (height > 3) + [fitted([*heading, Span(", in %", "muted")], width), *bars, figures]
