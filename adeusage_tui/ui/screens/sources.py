"""The Sources screen: `adeusage doctor`, kept current."""

from typing import ClassVar

from msgspec.structs import replace
from textual.binding import Binding, BindingType
from textual.message import Message

from adeusage_tui.documents.doctor import Checkup, RootReport, UnmatchedClientFolder, UnmatchedFolder
from adeusage_tui.reports.health.doctor import checkup
from adeusage_tui.reports.limits.budgets import COUNTS_NOTHING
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
        Binding("d", "dismiss_warnings", "Dismiss warnings", tooltip="Show them only here from now on"),
        Binding("r", "app.read_again", "Read again"),
        Binding("x", "app.mask", "Mask or unmask names", show=False),
    ]

    class Dismissed(Message):
        pass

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
            return _column(sections_of(report, home, width, in_dashboard=True), width)
        right_width = width // 2 - COLUMN_GAP
        left_width = width - right_width - COLUMN_GAP
        sections = sections_of(report, home, left_width, in_dashboard=True)
        left = _column([section for section in sections if section.name not in _RIGHT_COLUMN], left_width)
        right = _column([section for section in sections if section.name in _RIGHT_COLUMN], right_width)
        return beside((left, left_width), (right, right_width), gap=COLUMN_GAP)

    def on_mount(self) -> None:
        self._asker.ask()
        self.set_interval(1, self._follow_header)

    def _follow_header(self) -> None:
        """Asks again if the header has been answered since, as it is after any change.

        This report looks at all history, so it is not asked for more than once a second.
        """
        if self._shared.header_answers != self._asked_at:
            self._asker.ask()

    def _question(self) -> Question[Checkup]:
        self._asked_at, warnings = self._shared.header_answers, self._shared.all_warnings
        workspace = self._shared.workspace
        return lambda view: checkup(view, warnings, workspace.offline, workspace.own_lasting_warnings())

    def _show(self, report: Checkup) -> None:
        self._report = report
        self.text.redraw()
        self.refresh_bindings()

    def _to_paste(self) -> str:
        return config_to_paste(self._report) if self._report else ""

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "dismiss_warnings":
            return bool(self._report and self._report.dismissible)
        return action != "copy" or bool(self._to_paste())

    def action_dismiss_warnings(self) -> None:
        def show(_: None) -> None:
            self._asker.ask()
            send(self, self.Dismissed())

        Asker(self, self._shared, "the dismissal", lambda: self._shared.workspace.dismiss_warnings, show).ask()

    def action_copy(self) -> None:
        send(self, Copy(self._to_paste(), "the lines for config.toml"))


def _masked(report: Checkup) -> Checkup:
    """The report without the names of machines and people, and without the paths that hold them or a project's."""

    def hidden(warnings: list[str]) -> list[str]:
        for message in filter(None, (root.message for root in report.roots)):
            warnings = [warning.replace(message, _MASKED) for warning in warnings]
        return [f"{COUNTS_NOTHING}: {_MASKED}" if text.startswith(COUNTS_NOTHING) else text for text in warnings]

    def hidden_root(root: RootReport) -> RootReport:
        path = _MASKED if root.status == "imported" else root.path
        return replace(root, machine=_MASKED, path=path, message=_MASKED, person=root.person and _MASKED)

    sync = report.sync
    return replace(
        report,
        machine=_MASKED,
        sync=sync and replace(sync, machines=[_MASKED] * len(sync.machines)),
        problems=hidden(report.problems),
        dismissed=hidden(report.dismissed),
        roots=list(map(hidden_root, report.roots)),
        skipped=[replace(line, path=_MASKED) for line in report.skipped],
        unmatched_folders=[UnmatchedFolder(_MASKED, _MASKED) for _ in report.unmatched_folders],
        unmatched_client_folders=[UnmatchedClientFolder(_MASKED, _MASKED) for _ in report.unmatched_client_folders],
    )


def _column(sections: list[Section], width: int) -> list[Line]:
    lines: list[Line] = []
    for section in sections:
        inked = [[Span(text, _INKS[emphasis]) for text, emphasis in line] for line in section.lines]
        lines += under_heading(section.title, inked, width)
    return lines[1:]
