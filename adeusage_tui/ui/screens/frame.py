"""The dashboard's one screen: the masthead, the period picker, the page and the footer."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen

from adeusage_tui.query.period_choice import PeriodChoice
from adeusage_tui.query.periods import day_of
from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.header import HeaderFigures, account_labels, header_figures
from adeusage_tui.ui.asker import Asker, Question
from adeusage_tui.ui.page import dashboard_of
from adeusage_tui.ui.state import PERIOD_NAMES
from adeusage_tui.ui.widgets.key_bar import KeyBar
from adeusage_tui.ui.widgets.masthead import Masthead, WarningLine
from adeusage_tui.ui.widgets.period_bar import PeriodBar

_BY_LENGTH = ("today", "7d", "30d", "90d", "all")
_NEAREST_BY_LENGTH = {"yesterday": "today", "week": "7d", "month": "30d", "custom": "30d"}
_PERIOD_ACTIONS = ("pick_period", "custom_period", "period", "step", "stretch", "pick_machine")
_WIDTHS = [(0, "-narrow"), (70, "-medium"), (110, "-wide"), (160, "-huge")]
_HEIGHTS = [(0, "-short"), (20, "-regular"), (32, "-tall"), (44, "-lofty")]


class Frame(Screen[None]):
    HORIZONTAL_BREAKPOINTS = _WIDTHS
    VERTICAL_BREAKPOINTS = _HEIGHTS
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "back", "Back", tooltip="Go back, or stop filters"),
        Binding("p", "pick_period", "Period", tooltip="Choose the period"),
        Binding("left_square_bracket", "step(1)", "Earlier", key_display="[", tooltip="The period before"),
        Binding("right_square_bracket", "step(-1)", "Later", key_display="]", tooltip="The period after"),
        Binding("minus", "stretch(-1)", "A shorter period", show=False),
        Binding("plus,equals_sign", "stretch(1)", "A longer period", show=False),
        Binding("P", "custom_period", "Type a range of days", show=False),
        Binding("a", "pick_account", "Account", tooltip="Choose the account"),
        Binding("M", "pick_machine", "Choose the machine", show=False),
        Binding("tab", "app.focus_next", "Next panel", show=False),
        Binding("shift+tab", "app.focus_previous", "Previous panel", show=False),
        Binding("0", "app.show_page('overview')", "Overview page", show=False),
        Binding("1", "app.show_page('usage')", "Usage page", show=False),
        Binding("2", "app.show_page('limits')", "Limits page", show=False),
        Binding("3", "app.show_page('tasks')", "Tasks page", show=False),
        Binding("r", "app.read_again", "Read transcripts and limits again", show=False),
        Binding("x", "app.mask", "Mask or unmask project, branch and task names", show=False),
        Binding("i", "app.sources", "Sources, prices and warnings", show=False),
        Binding("T", "app.change_theme", "Choose the theme", show=False),
        Binding("question_mark", "app.help", "Help", tooltip="Help"),
        Binding("q", "app.quit", "Quit", tooltip="Quit"),
    ]

    def __init__(self) -> None:
        self.dashboard = dashboard_of(self)
        size = self.dashboard.size  # known in advance, so that the page is styled and laid out once
        classes = self._get_breakpoint_classes(size.width, _WIDTHS) | self._get_breakpoint_classes(
            size.height, _HEIGHTS
        )
        super().__init__(id="_default", classes=" ".join(classes))
        self.masthead = Masthead()
        self.warning_line = WarningLine()
        self.period_bar = PeriodBar()
        self.key_bar = KeyBar()
        self.header_figures: HeaderFigures | None = None
        self.asker = Asker(self.dashboard, "the header", self._question, self._show)

    @property
    def warnings(self) -> list[str]:
        dashboard = self.dashboard
        problems = [*dashboard.faults.values(), *dashboard.workspace.problems.copy().values()]
        return problems + (self.header_figures.warnings if self.header_figures else [])

    def compose(self) -> ComposeResult:
        self.period_bar.display = self.dashboard.page.has_period
        yield from (self.dashboard.inks, self.masthead, self.warning_line, self.period_bar)
        yield from (self.dashboard.page, self.key_bar)

    def redraw_header(self) -> None:
        self.masthead.redraw()
        self.warning_line.set_class(bool(self.warnings), "-wanted").redraw()

    def _question(self) -> Question[HeaderFigures]:
        choice = self.dashboard.choices.period
        return lambda view: header_figures(view, choice)

    def _show(self, header_figures: HeaderFigures) -> None:
        before, self.header_figures = self.header_figures, header_figures
        self.redraw_header()
        self.period_bar.redraw()
        if before is None or before.period != header_figures.period:
            self.key_bar.redraw()

    def can_step(self, back: int) -> bool:
        """Neither into the future, nor to before the first call."""
        choices = self.dashboard.choices
        if not (header_figures := self.header_figures) or choices.period.name == "all" or choices.between:
            return False
        if back > 0:
            return header_figures.call_span is not None and header_figures.call_span[0] < header_figures.period.start
        if choices.period.name not in ("custom", "yesterday"):
            return choices.period.back > 0
        return header_figures.period.last < day_of(header_figures.now, header_figures.period.zone)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "back":
            return self.dashboard.can_go_back
        if action in _PERIOD_ACTIONS and not self.dashboard.page.has_period:
            return False
        return action != "step" or self.can_step(1 if parameters == (1,) else -1)

    def action_back(self) -> None:
        self.dashboard.go_back()

    def action_period(self, name: str) -> None:
        if name == "custom":
            self.action_custom_period()
        else:
            self.dashboard.choose_period(PeriodChoice(name))

    def action_step(self, back: int) -> None:
        choice = self.dashboard.choices.period
        stepped = choice._replace(back=choice.back + back)
        one_day = {("today", 1): "yesterday", ("yesterday", -1): "today"}.get((stepped.name, stepped.back))
        self.dashboard.choose_period(PeriodChoice(one_day) if one_day else stepped)

    def action_stretch(self, by: int) -> None:
        name = self.dashboard.choices.period.name
        at = _BY_LENGTH.index(_NEAREST_BY_LENGTH.get(name, name)) + by
        self.action_period(_BY_LENGTH[min(max(at, 0), len(_BY_LENGTH) - 1)])

    def action_pick_period(self) -> None:
        names = PERIOD_NAMES | {"week": "This week", "month": "This month", "all": "All time", "custom": "Custom…"}
        self.dashboard.pick("Period", names, self.dashboard.choices.period.name, self.action_period)

    def action_custom_period(self) -> None:
        from adeusage_tui.ui.screens.dialogs import RangeDialog

        if self.header_figures:
            self.app.push_screen(RangeDialog(self.header_figures.period, self.dashboard.choose_period))

    def action_pick_account(self) -> None:
        def offer(labels: dict[str, str]) -> None:
            self._pick_narrowing("accounts", "Account", {"": "All accounts", **labels})

        Asker(self.dashboard, "the accounts", lambda: account_labels, offer).ask()

    def action_pick_machine(self) -> None:
        def offer(names: list[str]) -> None:
            self._pick_narrowing("machines", "Machine", {"": "All machines", **{name: name for name in names}})

        Asker(self.dashboard, "the machines", lambda: LedgerView.machines, offer).ask()

    def _pick_narrowing(self, field: str, title: str, labels: dict[str, str]) -> None:
        current = getattr(self.dashboard.choices.filters, field) or ("",)
        self.dashboard.pick(
            title, labels, current[0], lambda name: self.dashboard.narrow(field, (name,) if name else None)
        )

    def action_widen(self, field: str) -> None:
        self.dashboard.narrow(field, None)
