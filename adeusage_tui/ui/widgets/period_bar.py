"""The period picker, with what the page is narrowed to and its own switches."""

import re

from adeusage_tui.query.periods import day_of
from adeusage_tui.reports.header import HeaderFigures
from adeusage_tui.text.dates import day_range, time_range
from adeusage_tui.ui.drawing.lines import Line, Span, joined, shortened, spread, width_of
from adeusage_tui.ui.state import PERIOD_NAMES
from adeusage_tui.ui.widgets.canvas import Canvas

_MENU = "screen.pick_period"


class PeriodBar(Canvas):
    def draw(self, width: int, height: int) -> list[Line]:
        if not (header_figures := self.dashboard.frame.header_figures):
            return []
        choice, controls = self.dashboard.choices.period, self.dashboard.page.controls()
        chosen = "" if choice.back or self.dashboard.choices.between else choice.name
        presets = [
            Span(f" {label} ", "chosen" if name == chosen else "muted", f"screen.period({name!r})")
            for name, label in PERIOD_NAMES.items()
        ]
        presets.append(Span(" Custom ", "chosen" if chosen == "custom" else "muted", "screen.custom_period"))
        menu = [Span(f" {PERIOD_NAMES.get(chosen, 'Custom')} ▾ ", "chosen", _MENU)]
        dates, chips = self._dates(header_figures), self._chips(header_figures, 24)
        for parts, right in (
            ((presets, dates, chips), controls),
            ((menu, dates, chips), controls),
            ((menu, dates, chips), []),
            ((dates, self._chips(header_figures, 12)), []),
            ((menu, self._chips(header_figures, 8)), []),
        ):
            if width_of(left := joined(parts)) + width_of(right) + 2 * bool(right) <= width:
                break
        return [spread(left, right, width)]

    def _dates(self, header_figures: HeaderFigures) -> Line:
        period, frame = header_figures.period, self.dashboard.frame
        if between := self.dashboard.choices.between:
            return [Span(time_range(*between, period.zone), "bold", _MENU)]
        return [
            Span("‹ ", "accent" if frame.can_step(1) else "faint", "screen.step(1)"),
            Span(day_range(period.first, period.last, day_of(header_figures.now, period.zone)), "bold", _MENU),
            Span(" ›", "accent" if frame.can_step(-1) else "faint", "screen.step(-1)"),
        ]

    def _chips(self, header_figures: HeaderFigures, widest: int) -> Line:
        filters = self.dashboard.choices.filters
        accounts = (
            header_figures.accounts[name].label if name in header_figures.accounts else name
            for name in filters.accounts or ()
        )
        names = {
            "accounts": ", ".join(accounts),
            "machines": ", ".join(filters.machines or ()),
            "provider": filters.provider,
            "model": filters.model,
            "project": filters.project is not None
            and self.dashboard.mask("project", self._project_name(filters.project)),
        }
        chips = (
            [Span(f" {shortened(name, widest)} ✕ ", "accent on:track", f"screen.widen({field!r})")]
            for field, name in names.items()
            if name
        )
        return joined(chips, " ")

    def _project_name(self, folder: str) -> str:
        return self.dashboard.project_names.get(folder) or re.split(r"[/\\]", folder)[-1] or "(no folder)"
