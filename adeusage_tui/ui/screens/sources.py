"""The Sources screen: `adeusage doctor`, kept current."""

from typing import ClassVar

from msgspec.structs import replace
from textual.binding import Binding, BindingType

from adeusage_tui.documents.doctor import Checkup
from adeusage_tui.reports.health.doctor import checkup
from adeusage_tui.text.doctor import Emphasis, Section, config_to_paste, sections_of
from adeusage_tui.ui.drawing.lines import Line, Span, beside
from adeusage_tui.ui.messages import Copy, send
from adeusage_tui.ui.screens.text_screen import COLUMN_GAP, TextScreen, under_heading
from adeusage_tui.ui.shared import Asker, Question, Shared

_INKS: dict[Emphasis, str] = {
    "plain": "",
    "muted": "muted",
    "good": "good",
    "warning": "warn",
    "error": "bad",
    "code": "accent",
}
_TWO_COLUMNS_FROM = 150
_RIGHT_COLUMN = ("unpriced", "prices", "files")
_MASKED = "(masked)"


class SourcesScreen(TextScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("i", "dismiss", "Back", show=False),
        Binding("c", "copy", "Copy config", tooltip="Copy the suggested accounts and prices"),
        Binding("r", "app.read_again", "Read again"),
        Binding("x", "app.mask", "Mask or unmask names", show=False),
    ]

    def __init__(self, shared: Shared) -> None:
        super().__init__("Sources, prices and files")
        self._shared = shared
        self._report: Checkup | None = None
        self._asker = Asker(self, shared, "the sources", self._question, self._show)
        self._asked_at = 0  # the count of the header's answers

    def lines_for(self, width: int) -> list[Line]:
        if self._report is None:
            return [[Span("Reading the ledger…", "muted")]]
        report = _masked(self._report) if self._shared.mask.is_on else self._report
        home = self._shared.workspace.places.home
        if width < _TWO_COLUMNS_FROM:
            return _column(sections_of(report, home, width), width)
        right_width = width // 2 - COLUMN_GAP
        left_width = width - right_width - COLUMN_GAP
        sections = sections_of(report, home, left_width)
        left = _column([section for section in sections if section.name not in _RIGHT_COLUMN], left_width)
        right = _column([section for section in sections if section.name in _RIGHT_COLUMN], right_width)
        return beside((left, left_width), (right, right_width), gap=COLUMN_GAP)

    def on_mount(self) -> None:
        self._asker.ask()
        self.set_interval(1, self._follow_header)

    def _follow_header(self) -> None:
        """Asks again if the header has. This report looks at all history, so once a second will do."""
        if self._shared.header_answers != self._asked_at:
            self._asker.ask()

    def _question(self) -> Question[Checkup]:
        self._asked_at, warnings = self._shared.header_answers, self._shared.all_warnings
        return lambda view: checkup(view, warnings, self._shared.workspace.offline)

    def _show(self, report: Checkup) -> None:
        self._report = report
        self.text.redraw()
        self.refresh_bindings()

    def _to_paste(self) -> str:
        return config_to_paste(self._report) if self._report else ""

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "copy" or bool(self._to_paste())

    def action_copy(self) -> None:
        send(self, Copy(self._to_paste(), "the lines for config.toml"))


def _masked(report: Checkup) -> Checkup:
    """The report without the paths of transcripts, which hold their projects' names."""
    problems = report.problems
    for message in filter(None, (root.message for root in report.roots)):
        problems = [problem.replace(message, _MASKED) for problem in problems]
    roots = [replace(root, message=_MASKED) for root in report.roots]
    return replace(report, problems=problems, roots=roots, skipped=[replace(s, path=_MASKED) for s in report.skipped])


def _column(sections: list[Section], width: int) -> list[Line]:
    lines: list[Line] = []
    for section in sections:
        inked = [[Span(text, _INKS[emphasis]) for text, emphasis in line] for line in section.lines]
        lines += under_heading(section.title, inked, width)
    return lines[1:]
