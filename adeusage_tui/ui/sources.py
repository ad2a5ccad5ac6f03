"""The Sources screen: `adeusage doctor`, kept current."""

import textwrap
from typing import ClassVar

from msgspec.structs import replace
from rich.cells import chop_cells
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.geometry import Size
from textual.screen import Screen

from adeusage_tui.reports.doctor import Checkup, checkup
from adeusage_tui.reports.doctor_text import Section, Tone, config_to_paste, sections_of
from adeusage_tui.ui.inquiry import Inquiry, Question
from adeusage_tui.ui.lines import Line, Span, beside, text_width, width_of
from adeusage_tui.ui.page import dashboard_of
from adeusage_tui.ui.widgets.canvas import Canvas
from adeusage_tui.ui.widgets.key_bar import KeyBar

_INKS: dict[Tone, str] = {
    "plain": "",
    "muted": "muted",
    "good": "good",
    "warning": "warn",
    "error": "bad",
    "code": "accent",
}
_TWO_COLUMNS_FROM = 150
_WIDTHS = [(0, "-cramped"), (90, "-roomy")]
_HEIGHTS = [(0, "-low"), (28, "-high")]
_RIGHT_COLUMN = ("unpriced", "prices", "files")
_GAP = 4
_LONGEST_LABEL = 10
_MASKED = "(masked)"


class CheckupView(Canvas):
    def __init__(self) -> None:
        super().__init__()
        self.report: Checkup | None = None
        self.top = 0
        self.set_title("Sources, prices and files")

    def show(self, report: Checkup) -> None:
        self.report = report
        self.redraw()
        self.refresh(repaint=False, layout=True)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self._laid_out(width - 2))

    def draw(self, width: int, height: int) -> list[Line]:
        lines = self._laid_out(width - 2)
        self.top = min(max(self.top, 0), max(len(lines) - height, 0))
        shown = lines[self.top : self.top + height]
        return beside((shown, width - 2), (_scroll_bar(self.top, height, len(lines)), 1), gap=1)

    def _laid_out(self, width: int) -> list[Line]:
        if self.report is None:
            return [[Span("Reading the ledger…", "muted")]]
        report = _masked(self.report) if self.dashboard.choices.masked else self.report
        home = self.dashboard.workspace.places.home
        if width < _TWO_COLUMNS_FROM:
            return _column(sections_of(report, home, width), width)
        right_width = width // 2 - _GAP
        left_width = width - right_width - _GAP
        sections = sections_of(report, home, left_width)
        left = _column([section for section in sections if section.name not in _RIGHT_COLUMN], left_width)
        right = _column([section for section in sections if section.name in _RIGHT_COLUMN], right_width)
        return beside((left, left_width), (right, right_width), gap=_GAP)

    def move(self, lines: int) -> None:
        self.top += lines
        self.redraw()

    def on_mouse_scroll_down(self) -> None:
        self.move(3)

    def on_mouse_scroll_up(self) -> None:
        self.move(-3)


class SourcesScreen(Screen[None]):
    HORIZONTAL_BREAKPOINTS = _WIDTHS
    VERTICAL_BREAKPOINTS = _HEIGHTS
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,i", "dismiss", "Back"),
        Binding("c", "copy", "Copy config", tooltip="Copy the suggested accounts and prices"),
        Binding("r", "app.read_again", "Read again"),
        Binding("down,j", "move(1)", "Down", show=False),
        Binding("up,k", "move(-1)", "Up", show=False),
        Binding("pagedown,space", "turn(1)", "Page down", show=False),
        Binding("pageup", "turn(-1)", "Page up", show=False),
        Binding("end,G", "turn(100000)", "End", show=False),
        Binding("home,g", "turn(-100000)", "Start", show=False),
        Binding("x", "app.mask", "Mask or unmask names", show=False),
        Binding("q", "app.quit", "Quit"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.dashboard = dashboard_of(self)
        self._view = CheckupView()
        self._inquiry = Inquiry(self.dashboard, "the sources", self._question, self._show)
        self._vitals: object = None

    def compose(self) -> ComposeResult:
        yield from (self._view, KeyBar())

    def on_mount(self) -> None:
        self._inquiry.ask()
        self.set_interval(1, self._follow_header)

    def _follow_header(self) -> None:
        """The header asks again after every change. This report looks at all history, so once a second will do."""
        if self.dashboard.frame.vitals is not self._vitals:
            self._inquiry.ask()

    def _question(self) -> Question[Checkup]:
        self._vitals, workspace = self.dashboard.frame.vitals, self.dashboard.workspace
        problems = [*self.dashboard.faults.values(), *workspace.problems.values()]
        return lambda view: checkup(view, problems, workspace.offline)

    def _show(self, report: Checkup) -> None:
        self._view.show(report)
        self.refresh_bindings()

    def _to_paste(self) -> str:
        return config_to_paste(self._view.report) if self._view.report else ""

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "copy" or bool(self._to_paste())

    def action_copy(self) -> None:
        self.dashboard.copy(self._to_paste(), "the lines for config.toml")

    def action_move(self, lines: int) -> None:
        self._view.move(lines)

    def action_turn(self, pages: int) -> None:
        self._view.move(pages * max(self._view.size.height - 1, 1))


def _masked(report: Checkup) -> Checkup:
    """A transcript's path holds its project's name."""
    problems = report.problems
    for message in filter(None, (root.message for root in report.roots)):
        problems = [problem.replace(message, _MASKED) for problem in problems]
    roots = [replace(root, message=_MASKED) for root in report.roots]
    return replace(report, problems=problems, roots=roots, skipped=[replace(s, path=_MASKED) for s in report.skipped])


def _column(sections: list[Section], width: int) -> list[Line]:
    lines: list[Line] = []
    for section in sections:
        lines += [[], [Span(section.title, "bold"), Span(" " + "─" * (width - len(section.title) - 1), "faint")]]
        for line in section.lines:
            lines += _wrapped([Span(text, _INKS[tone]) for text, tone in line], width)
    return lines[1:]


def _wrapped(line: Line, width: int) -> list[Line]:
    """Further lines hang beneath what follows a short label or sign, or keep the first one's indent."""
    if width_of(line) <= width:
        return [line]
    first, *rest = line
    if not rest or text_width(first.text) > _LONGEST_LABEL:
        words = first.text.lstrip()
        first, rest = Span(first.text.removesuffix(words)), [first._replace(text=words), *rest]
    indent = text_width(first.text)
    room, lines = max(width - indent, 2), [[first]]
    for span in rest:
        if width_of([*lines[-1], span]) <= width:
            lines[-1].append(span)
            continue
        parts = textwrap.wrap(span.text.strip(), room, break_on_hyphens=False)
        for piece in (piece for part in parts for piece in chop_cells(part, room)):
            if len(lines[-1]) > 1:
                lines.append([Span(" " * indent)])
            lines[-1].append(span._replace(text=piece))
    return lines


def _scroll_bar(top: int, height: int, total: int) -> list[Line]:
    if total <= height:
        return []
    length = max(height * height // total, 1)
    start = round(top * (height - length) / (total - height))
    return [[Span("┃", "accent") if start <= y < start + length else Span("│", "faint")] for y in range(height)]
