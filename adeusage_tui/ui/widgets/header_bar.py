"""The top of every page: the tabs, the tightest limits, the agents, the scan and what is wrong."""

from collections.abc import Sequence

from adeusage_tui.core.clock import MINUTE_MS
from adeusage_tui.probes.tightest import Tightest
from adeusage_tui.reports.agents.states import AgentCounts
from adeusage_tui.reports.header import HeaderFigures
from adeusage_tui.text.figures import counted, short_span
from adeusage_tui.ui.drawing.lines import Line, Span, first_fitting, joined, progress_bar, shortened, spread, width_of
from adeusage_tui.ui.state import following
from adeusage_tui.ui.widgets.agent_state import count_parts
from adeusage_tui.ui.widgets.canvas import Canvas

_LEVEL_INKS = {"ok": "good", "amber": "warn bold", "red": "bad bold", None: "muted"}
_SOURCES = "sources"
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


class HeaderBar(Canvas):
    """The tabs and, as tersely as the width demands, the limits and the state of the scan."""

    def __init__(self, pages: Sequence[str], mode: str) -> None:
        super().__init__()
        self._pages = pages
        self._mode = mode  # the word for a dashboard that is keeping up
        self._page = pages[0]
        self._figures: HeaderFigures | None = None
        self._warning_count = 0
        self._masked = False

    def show(self, page: str, figures: HeaderFigures | None, warning_count: int = 0, masked: bool = False) -> None:
        self._page, self._figures, self._warning_count, self._masked = page, figures, warning_count, masked
        self.redraw()

    def draw(self, width: int, height: int) -> list[Line]:
        figures = self._figures
        if not figures:
            return [first_fitting(width, *map(self._tabs, range(5)))]
        for tabs, limits, state in _WORDINGS:
            left = self._tabs(tabs)
            parts = [_agents(figures.agents, state), _limits(figures.tightest, limits), self._state(figures, state)]
            right = joined(parts, "  " if state else "   ")
            if width_of(left) + width_of(right) + 1 <= width:
                return [spread(left, right, width)]
        fullest = sorted(figures.tightest, key=lambda window: -(window.percent or 0))
        while fullest and width_of(left) + width_of(right) + 1 > width:
            fullest.pop()
            more = [Span(f"+{len(figures.tightest) - len(fullest)}", "muted", "show_page('limits')")]
            right = joined([_agents(figures.agents, 2), _limits(fullest, 2), more, self._state(figures, 2)], " ")
        return [spread(left, right, width)]

    def _tabs(self, terse: int) -> Line:
        line = [] if terse else [Span("adeusage  ", "accent bold")]
        for number, name in enumerate(self._pages):
            action, title = f"show_page({name!r})", name.title()
            if name == self._page:
                line.append(Span(f" {number} {title} " if terse < 3 else f" {number} ", "chosen", action))
            elif terse < 2:
                line += [Span(f" {number}", "key", action), Span(f" {title} ", "muted", action)]
            elif terse < 4:
                line.append(Span(f" {number} ", "muted", action))
        if terse == 4:
            return [line[0]._replace(action=f"show_page({following(self._page, self._pages)!r})")]
        return line

    def _state(self, figures: HeaderFigures, terse: int) -> Line:
        scan, currency = figures.scan, figures.currency
        parts = []
        if currency.date and not terse:
            parts.append([Span(f"{currency.code} of {currency.date}", "muted", _SOURCES)])
        if self._masked:
            parts.append([Span("masked" if terse < 2 else "x", "warn", "mask")])
        if self._warning_count:
            parts.append([Span(f"⚠ {self._warning_count}", "warn bold", _SOURCES)])
        if scan.running and scan.total_bytes:
            share = min(scan.done_bytes / scan.total_bytes, 0.99)
            words = [] if terse else [Span("reading ", "accent")]
            parts.append([*words, *progress_bar(share, (12, 8, 4)[terse]), Span(f" {share:.0%}", "accent")])
        elif scan.running or scan.at is None:
            parts.append([Span("○" + " scan" * (terse < 2), "accent")])
        else:
            sign, word = ("✕", " fail") if scan.failed else ("●", f" {self._mode}")
            state = [Span(sign + word * (terse < 2), "bad" if scan.failed else "good", _SOURCES)]
            if figures.call_span and terse < 2:
                age = figures.now - figures.call_span[1]
                ago = (
                    "just " * (not terse) + "now"
                    if age < MINUTE_MS
                    else " ".join(short_span(age).split()[:2]) + " ago" * (not terse)
                )
                state.append(Span(f" · {ago}" if terse else f" · last call {ago}", "muted", _SOURCES))
            parts.append(state)
        return joined(parts, " " if terse else "  ")


class WarningLine(Canvas):
    """The gravest warning. In a short terminal the header's count stands for it."""

    _warnings: Sequence[str] = ()

    def show(self, warnings: Sequence[str], masked: bool = False) -> None:
        self._warnings = [counted(len(warnings), "warning")] if masked and warnings else warnings  # they name folders
        self.set_class(bool(warnings), "-wanted").redraw()

    def draw(self, width: int, height: int) -> list[Line]:
        if not (warnings := self._warnings):
            return []
        more = [Span(f"+{len(warnings) - 1}  " if warnings[1:] else "", "warn", _SOURCES)]
        more += [Span("i", "key", _SOURCES), Span(" Details" if width > 70 else "", "muted", _SOURCES)]
        return [spread([Span(f"⚠ {warnings[0]}", "warn", _SOURCES)], more, width)]


def _agents(counts: AgentCounts, terse: int) -> Line:
    """How many are in each state or, where room is short, in the most urgent one."""
    parts = count_parts(counts, with_words=not terse, action="show_page('overview')")
    return joined(parts[:1] if terse > 1 else parts, " " if terse else "  ")


def _limits(windows: list[Tightest], terse: int) -> Line:
    def gauge(window: Tightest) -> Line:
        name, action = shortened(window.name, (16, 8, 6)[terse]), "show_page('limits')"
        words = f"{name} " if terse else f"{name} {window.window} "
        return [Span(words, "muted", action), Span(window.figure, _LEVEL_INKS[window.level], action)]

    return joined(map(gauge, windows), " " if terse > 1 else "  ")
