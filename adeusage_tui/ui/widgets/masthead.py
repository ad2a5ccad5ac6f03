"""The top of every page: the tabs, the tightest limits, the scan and what is wrong."""

from adeusage_tui.core.clock import MINUTE_MS
from adeusage_tui.probes.tightest import Tightest
from adeusage_tui.reports.header import HeaderFigures
from adeusage_tui.text.figures import counted, short_span
from adeusage_tui.ui.drawing.lines import Line, Span, first_fitting, joined, progress_bar, shortened, spread, width_of
from adeusage_tui.ui.state import PAGES
from adeusage_tui.ui.widgets.canvas import Canvas

_LEVEL_INKS = {"ok": "good", "amber": "warn bold", "red": "bad bold", None: "muted"}
_SOURCES = "app.sources"
# How tersely to word the tabs, the limits and the state, from the widest terminal to the narrowest.
_WORDINGS = (
    (0, 0, 0),
    (1, 0, 0),
    (1, 0, 1),
    (2, 0, 0),
    (2, 0, 1),
    (2, 1, 1),
    (2, 1, 2),
    (3, 1, 2),
    (3, 2, 2),
    (4, 2, 2),
)


class Masthead(Canvas):
    def draw(self, width: int, height: int) -> list[Line]:
        header_figures = self.dashboard.frame.header_figures
        if not header_figures:
            return [first_fitting(width, *map(self._tabs, range(5)))]
        for tabs, limits, state in _WORDINGS:
            left = self._tabs(tabs)
            right = joined(
                [_limits(header_figures.tightest, limits), self._state(header_figures, state)], "  " if state else "   "
            )
            if width_of(left) + width_of(right) + 1 <= width:
                return [spread(left, right, width)]
        fullest = sorted(header_figures.tightest, key=lambda window: -(window.percent or 0))
        while fullest and width_of(left) + width_of(right) + 1 > width:
            fullest.pop()
            more = [Span(f"+{len(header_figures.tightest) - len(fullest)}", "muted", "app.show_page('limits')")]
            right = joined([_limits(fullest, 2), more, self._state(header_figures, 2)], " ")
        return [spread(left, right, width)]

    def _tabs(self, terse: int) -> Line:
        line = [] if terse else [Span("adeusage  ", "accent bold")]
        for number, name in enumerate(PAGES):
            action, title = f"app.show_page({name!r})", name.title()
            if name == self.dashboard.page_name:
                line.append(Span(f" {number} {title} " if terse < 3 else f" {number} ", "chosen", action))
            elif terse < 2:
                line += [Span(f" {number}", "key", action), Span(f" {title} ", "muted", action)]
            elif terse < 4:
                line.append(Span(f" {number} ", "muted", action))
        if terse == 4:
            following = PAGES[(PAGES.index(self.dashboard.page_name) + 1) % len(PAGES)]
            return [line[0]._replace(action=f"app.show_page({following!r})")]
        return line

    def _state(self, header_figures: HeaderFigures, terse: int) -> Line:
        dashboard, scan, currency = self.dashboard, header_figures.scan, header_figures.currency
        parts = []
        if currency.date and not terse:
            parts.append([Span(f"{currency.code} of {currency.date}", "muted", _SOURCES)])
        if dashboard.choices.masked:
            parts.append([Span("masked" if terse < 2 else "x", "warn", "app.mask")])
        if warnings := dashboard.frame.warnings:
            parts.append([Span(f"⚠ {len(warnings)}", "warn bold", _SOURCES)])
        if scan.running and scan.total_bytes:
            share = min(scan.done_bytes / scan.total_bytes, 0.99)
            words = [] if terse else [Span("reading ", "accent")]
            parts.append([*words, *progress_bar(share, (12, 8, 4)[terse]), Span(f" {share:.0%}", "accent")])
        elif scan.running or scan.at is None:
            parts.append([Span("○" + " scan" * (terse < 2), "accent")])
        else:
            sign, word = ("✕", " fail") if scan.failed else ("●", f" {dashboard.mode}")
            state = [Span(sign + word * (terse < 2), "bad" if scan.failed else "good", _SOURCES)]
            if header_figures.call_span and terse < 2:
                age = header_figures.now - header_figures.call_span[1]
                ago = (
                    "just " * (not terse) + "now"
                    if age < MINUTE_MS
                    else " ".join(short_span(age).split()[:2]) + " ago" * (not terse)
                )
                state.append(Span(f" · {ago}" if terse else f" · last call {ago}", "muted", _SOURCES))
            parts.append(state)
        return joined(parts, " " if terse else "  ")


class WarningLine(Canvas):
    """The gravest warning. In a short terminal the masthead's count stands for it."""

    def draw(self, width: int, height: int) -> list[Line]:
        if not (warnings := self.dashboard.frame.warnings):
            return []
        if self.dashboard.choices.masked:  # they can name folders
            warnings = [counted(len(warnings), "warning")]
        more = [Span(f"+{len(warnings) - 1}  " if warnings[1:] else "", "warn", _SOURCES)]
        more += [Span("i", "key", _SOURCES), Span(" Details" if width > 70 else "", "muted", _SOURCES)]
        return [spread([Span(f"⚠ {warnings[0]}", "warn", _SOURCES)], more, width)]


def _limits(windows: list[Tightest], terse: int) -> Line:
    def gauge(window: Tightest) -> Line:
        name, action = shortened(window.name, (16, 8, 6)[terse]), "app.show_page('limits')"
        words = f"{name} " if terse else f"{name} {window.window} "
        return [Span(words, "muted", action), Span(window.figure, _LEVEL_INKS[window.level], action)]

    return joined(map(gauge, windows), " " if terse > 1 else "  ")
