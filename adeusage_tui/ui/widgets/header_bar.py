"""The top of every page: the tabs, the tightest limits, the agents, the scan and what is wrong."""

from collections.abc import Sequence

from adeusage_tui.core.clock import MINUTE_MS
from adeusage_tui.probes.tightest import Tightest
from adeusage_tui.reports.agents.states import AgentCounts
from adeusage_tui.reports.header import HeaderFigures
from adeusage_tui.text.figures import counted, short_span
from adeusage_tui.ui.drawing.lines import Line, Span, first_fitting, joined, progress_bar, shortened, spread, width_of
from adeusage_tui.ui.state import next_option
from adeusage_tui.ui.widgets.agent_state import count_parts
from adeusage_tui.ui.widgets.canvas import Canvas

# Green is left to the gauges, which also know how fast a window is filling.
_LEVEL_INKS = {"ok": "", "amber": "warn bold", "red": "bad bold", None: "muted"}
_SOURCES = "sources"
# How tersely to word the limits and the state, each from 0 to 2, from the widest terminal to the narrowest.
_WORDINGS = ((0, 0), (0, 1), (1, 1), (2, 1), (1, 2), (2, 2))
_ALL_NAMES_FROM = 76
_ALL_NUMBERS_FROM = 56
_BRAND = Span("adeusage  ", "accent bold")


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
        figures, left = self._figures, self._tabs(width)
        if not figures:
            return [first_fitting(width, [_BRAND, *left] if width >= _ALL_NAMES_FROM else left, left)]
        for limits, state in _WORDINGS:
            parts = [_agents(figures.agents, state), _limits(figures.tightest, limits), self._state(figures, state)]
            right = joined(parts, "  " if state else "   ")
            if (spare := width - width_of(left) - width_of(right) - 1) >= 0:
                has_brand = spare >= len(_BRAND.text) and not (limits or state) and width >= _ALL_NAMES_FROM
                return [spread([_BRAND] * has_brand + left, right, width)]
        fullest = sorted(figures.tightest, key=lambda window: -(window.percent or 0))
        while fullest and width_of(left) + width_of(right) + 1 > width:
            fullest.pop()
            more = [Span(f"+{len(figures.tightest) - len(fullest)}", "muted", "show_page('limits')")]
            right = joined([_agents(figures.agents, 2), _limits(fullest, 2), more, self._state(figures, 2)], " ")
        return [spread(left, right, width)]

    def _tabs(self, width: int) -> Line:
        """The pages' tabs. They get their room before the limits do, since they are how a newcomer finds the rest."""
        line = []
        for number, name in enumerate(self._pages):
            action, title = f"show_page({name!r})", name.title()
            if name == self._page:
                onward = action if width >= _ALL_NUMBERS_FROM else f"show_page({next_option(name, self._pages)!r})"
                line.append(Span(f" {number} {title} ", "chosen", onward))
            elif width >= _ALL_NAMES_FROM:
                line += [Span(f" {number}", "key", action), Span(f" {title} ", "muted", action)]
            elif width >= _ALL_NUMBERS_FROM:
                line.append(Span(f" {number} ", "muted", action))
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
            if figures.call_span and not terse:
                age = figures.now - figures.call_span[1]
                ago = "just now" if age < MINUTE_MS else " ".join(short_span(age).split()[:2]) + " ago"
                state.append(Span(f" · last call {ago}", "muted", _SOURCES))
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

    says_used = not terse and any(window.percent is not None for window in windows)
    return [Span("used: ", "muted")] * says_used + joined(map(gauge, windows), " " if terse > 1 else "  ")
