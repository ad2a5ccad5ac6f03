"""The dashboard's one screen: the header, the period picker, the page and the footer."""

import re
from collections.abc import Callable, Mapping
from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.geometry import Size
from textual.screen import Screen

from adeusage_tui.query.filters import NO_FILTERS
from adeusage_tui.query.periods import day_of
from adeusage_tui.query.request import PeriodChoice
from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.header import HeaderFigures, account_labels, header_figures
from adeusage_tui.ui.drawing.inks import Inks
from adeusage_tui.ui.page import Page, page_class
from adeusage_tui.ui.pages import PAGES
from adeusage_tui.ui.shared import Asker, Question, Shared
from adeusage_tui.ui.state import PERIOD_NAMES
from adeusage_tui.ui.widgets.header_bar import HeaderBar, WarningLine
from adeusage_tui.ui.widgets.key_bar import KeyBar
from adeusage_tui.ui.widgets.period_bar import PeriodBar, PeriodBarData

_BY_LENGTH = ("today", "7d", "30d", "90d", "all")
_NEAREST_BY_LENGTH = {"yesterday": "today", "week": "7d", "month": "30d", "custom": "30d"}
_PERIOD_ACTIONS = ("pick_period", "custom_period", "period", "step", "stretch", "pick_machine")
_WIDTHS = [(0, "-narrow"), (70, "-medium"), (110, "-wide"), (160, "-huge")]
_HEIGHTS = [(0, "-short"), (20, "-regular"), (32, "-tall"), (44, "-lofty")]


class Frame(Screen[None]):
    HORIZONTAL_BREAKPOINTS = _WIDTHS
    VERTICAL_BREAKPOINTS = _HEIGHTS
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "back", "Back", tooltip="Go back, or drop the filters"),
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
        *(
            Binding(str(at), f"show_page({name!r})", f"{name.title()} page", show=False)
            for at, name in enumerate(PAGES)
        ),
        Binding("r", "app.read_again", "Read transcripts and limits again", show=False),
        Binding("x", "app.mask", "Mask or unmask project, branch and task names", show=False),
        Binding("i", "app.sources", "Sources, prices and warnings", show=False),
        Binding("T", "app.change_theme", "Choose the theme", show=False),
        Binding("question_mark", "app.help", "Help", tooltip="Help"),
        Binding("q", "app.quit", "Quit", tooltip="Quit"),
    ]

    def __init__(self, shared: Shared, size: Size, mode: str) -> None:
        # With the size known in advance, the page is styled and laid out once.
        super().__init__(classes=f"{_size_class(size.width, _WIDTHS)} {_size_class(size.height, _HEIGHTS)}")
        self._shared, self._navigation = shared, shared.navigation
        self._header, self._warning_line = HeaderBar(PAGES, mode), WarningLine()
        self._period_bar, self._key_bar = PeriodBar(), KeyBar()
        self._figures: HeaderFigures | None = None
        self._asker = Asker(self, shared, "the header", self._question, self._show)
        self.page = page_class(self._navigation.page)(shared)
        self._pages: dict[str, Page[Any]] = {self._navigation.page: self.page}

    def compose(self) -> ComposeResult:
        self.redraw_bars()
        yield from (Inks(), self._header, self._warning_line, self._period_bar, self.page, self._key_bar)

    def ask_again(self) -> None:
        self.page.ask_again()
        self.ask_for_header()

    def ask_for_header(self) -> None:
        self._asker.ask()

    def redraw_bars(self) -> None:
        figures, request, masked = self._figures, self._shared.request, self._shared.mask.is_on
        warnings = self._shared.all_warnings + (figures.warnings if figures else [])
        self._header.show(self._navigation.page, figures, len(warnings), masked)
        self._warning_line.show(warnings, masked)
        self._period_bar.display = self.page.has_period
        if figures and self.page.has_period:
            today, filters = day_of(figures.now, figures.period.zone), self._filter_names(figures)
            earlier, later, controls = self._can_step(1), self._can_step(-1), self.page.controls()
            self._period_bar.show(PeriodBarData(request, figures.period, today, earlier, later, filters, controls))

    def on_page_ready(self) -> None:
        self._enter_page()

    def on_page_answered(self) -> None:
        self.redraw_bars()

    def on_page_drill(self, event: Page.Drill) -> None:
        self._navigation.drill(event.page, event.choices)
        self._follow_navigation()

    def _follow_navigation(self) -> None:
        """Brings up the page and the choices that the navigation has come to."""
        name = self._navigation.page
        if self._pages.get(name) is self.page:
            self.ask_again()
            self.refresh_bindings()
            return
        with self._shared.guarded(f"the {name} page"):
            page = self._pages.get(name) or page_class(name)(self._shared)
            self.page.last_focused, self.page.display = self.focused, False
            self.set_focus(None)
            self.page, page.display = page, True
            self.redraw_bars()
            if name not in self._pages:
                self._pages[name] = page
                self.mount(page, before=self._key_bar)
            elif page.is_mounted:
                self._enter_page()

    def _enter_page(self) -> None:
        self._shared.remembered.set("page", self._navigation.page)
        self.ask_again()
        chain = self.focus_chain
        self.set_focus(self.page.last_focused if self.page.last_focused in chain else next(iter(chain), None))
        self.refresh_bindings()

    def _question(self) -> Question[HeaderFigures]:
        choice = self._shared.request.period
        return lambda view: header_figures(view, choice)

    def _show(self, figures: HeaderFigures) -> None:
        before, self._figures = self._figures, figures
        self._shared.header_answers += 1
        self.redraw_bars()
        if before is None or before.period != figures.period:
            self._key_bar.redraw()

    def _filter_names(self, figures: HeaderFigures) -> dict[str, str]:
        """What to call each filter that is set, by its field."""
        filters, shared = self._shared.request.filters, self._shared
        names = {field: ", ".join(values) for field, values in filters._asdict().items() if values}
        if filters.accounts:
            known = figures.accounts
            names["accounts"] = ", ".join(known[name].label if name in known else name for name in filters.accounts)
        if filters.projects:
            projects = (shared.project_names.get(path) or re.split(r"[/\\]", path)[-1] for path in filters.projects)
            names["projects"] = ", ".join(shared.mask("project", name or "(no folder)") for name in projects)
        return names

    def _can_step(self, back: int) -> bool:
        """Whether a step leads neither into the future nor to before the first call."""
        request = self._shared.request
        if not (figures := self._figures) or request.period.name == "all" or request.between:
            return False
        if back > 0:
            return figures.call_span is not None and figures.call_span[0] < figures.period.start
        if request.period.name not in ("custom", "yesterday"):
            return request.period.back > 0
        return figures.period.last < day_of(figures.now, figures.period.zone)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "back":
            filters = self._shared.request.filters
            return bool(self._navigation.trail or filters.accounts or (self.page.has_period and filters != NO_FILTERS))
        if action in _PERIOD_ACTIONS and not self.page.has_period:
            return False
        return action != "step" or self._can_step(1 if parameters == (1,) else -1)

    def action_show_page(self, name: str) -> None:
        self._navigation.show_page(name)
        self._follow_navigation()

    def action_back(self) -> None:
        self._navigation.go_back()
        self._follow_navigation()

    def action_period(self, name: str) -> None:
        if name == "custom":
            self.action_custom_period()
        else:
            self._choose_period(PeriodChoice(name))

    def action_step(self, back: int) -> None:
        choice = self._shared.request.period
        stepped = choice._replace(back=choice.back + back)
        one_day = {("today", 1): "yesterday", ("yesterday", -1): "today"}.get((stepped.name, stepped.back))
        self._choose_period(PeriodChoice(one_day) if one_day else stepped)

    def action_stretch(self, by: int) -> None:
        name = self._shared.request.period.name
        at = _BY_LENGTH.index(_NEAREST_BY_LENGTH.get(name, name)) + by
        self.action_period(_BY_LENGTH[min(max(at, 0), len(_BY_LENGTH) - 1)])

    def action_pick_period(self) -> None:
        names = PERIOD_NAMES | {"week": "This week", "month": "This month", "all": "All time", "custom": "Custom…"}
        self._pick("Period", names, self._shared.request.period.name, self.action_period)

    def action_custom_period(self) -> None:
        from adeusage_tui.ui.screens.dialogs import RangeDialog

        if self._figures:
            self.app.push_screen(RangeDialog(self._figures.period), self._choose_period)

    def action_pick_account(self) -> None:
        def offer(labels: dict[str, str]) -> None:
            self._pick_filter("accounts", "Account", {"": "All accounts", **labels})

        Asker(self, self._shared, "the accounts", lambda: account_labels, offer).ask()

    def action_pick_machine(self) -> None:
        def offer(names: list[str]) -> None:
            self._pick_filter("machines", "Machine", {"": "All machines", **{name: name for name in names}})

        Asker(self, self._shared, "the machines", lambda: LedgerView.machines, offer).ask()

    def action_remove_filter(self, field: str) -> None:
        self._set_filter(field, None)

    def _choose_period(self, period: PeriodChoice | None) -> None:
        if period:
            if not period.days:
                self._shared.remembered.set("period", period.name)
            self._navigation.choose_period(period)
            self._follow_navigation()

    def _set_filter(self, field: str, value: object) -> None:
        self._navigation.set_filter(field, value)
        self._follow_navigation()

    def _pick_filter(self, field: str, title: str, labels: dict[str, str]) -> None:
        current = getattr(self._shared.request.filters, field) or ("",)
        self._pick(title, labels, current[0], lambda name: self._set_filter(field, (name,) if name else None))

    def _pick(self, title: str, labels: Mapping[str, str], current: str, then: Callable[[str], None]) -> None:
        from adeusage_tui.ui.screens.dialogs import Menu

        if self.is_active:  # a key pressed twice opens one menu
            self.app.push_screen(Menu(title, labels, current), lambda value: None if value is None else then(value))


def _size_class(cells: int, breakpoints: list[tuple[int, str]]) -> str:
    return next(name for least, name in reversed(breakpoints) if cells >= least)
