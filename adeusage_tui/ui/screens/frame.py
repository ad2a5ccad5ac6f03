"""The dashboard's one screen: the header, the period picker, the page and the footer."""

import asyncio
from collections.abc import Callable
from typing import Any, ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.geometry import Size
from textual.screen import Screen

from adeusage_tui.query.periods import day_of
from adeusage_tui.query.request import PeriodChoice
from adeusage_tui.query.typed_names import shown_names
from adeusage_tui.reports.header import HeaderFigures, header_figures
from adeusage_tui.ui.drawing.inks import Inks
from adeusage_tui.ui.messages import AskForText, Pick
from adeusage_tui.ui.page import Page, page_class
from adeusage_tui.ui.pages import PAGES
from adeusage_tui.ui.screens.filter_menu import FilterMenus
from adeusage_tui.ui.shared import Asker, Question, Shared
from adeusage_tui.ui.state import PERIOD_NAMES
from adeusage_tui.ui.widgets.filter_bar import FilterBar
from adeusage_tui.ui.widgets.header_bar import HeaderBar, WarningLine
from adeusage_tui.ui.widgets.key_bar import KeyBar
from adeusage_tui.ui.widgets.period_bar import PeriodBar, PeriodBarData

_FIRST_ANSWER_WAIT_S = 0.25
_BY_LENGTH = ("today", "7d", "30d", "90d", "all")
_NEAREST_BY_LENGTH = {
    "yesterday": "today",
    "week": "7d",
    "last-week": "7d",
    "month": "30d",
    "last-month": "30d",
    "custom": "30d",
}
_PERIOD_ACTIONS = ("pick_period", "custom_period", "period", "step", "stretch")
_STEPS = {("today", 1): "yesterday", ("week", 1): "last-week", ("month", 1): "last-month"}
_STEPS |= {(before, -1): name for (name, _), before in _STEPS.items()}
_WIDTHS = [(0, "-narrow"), (70, "-medium"), (110, "-wide"), (160, "-huge")]
_HEIGHTS = [(0, "-short"), (20, "-regular"), (32, "-tall"), (44, "-lofty")]

_Bars = tuple[HeaderFigures, dict[str, list[str]]]  # and what to call the filters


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
        Binding("f", "pick_filter", "Filter", tooltip="Filter by project, branch, model, client and more"),
        Binding("a", "pick_value('accounts')", "Account", tooltip="Choose the account"),
        Binding("M", "pick_value('machines')", "Choose the machine", show=False),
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
        self._period_bar, self._filter_bar, self._key_bar = PeriodBar(), FilterBar(), KeyBar()
        self._filter_names: dict[str, list[str]] = {}
        self._filter_menus = FilterMenus(self, shared, self._set_filter)
        self._figures: HeaderFigures | None = None
        self._asker = Asker(self, shared, "the header", self._question, self._show)
        self.page = page_class(self._navigation.page)(shared)
        self._pages: dict[str, Page[Any]] = {self._navigation.page: self.page}

    def compose(self) -> ComposeResult:
        self.redraw_bars()
        yield from (Inks(), self._header, self._warning_line, self._period_bar, self._filter_bar)
        yield from (self.page, self._key_bar)

    async def on_mount(self) -> None:
        """Waits a moment for the page's answer, so that the screen is not laid out and painted empty first."""
        self._enter_page()
        if self._shared.pending:
            await asyncio.wait(self._shared.pending, timeout=_FIRST_ANSWER_WAIT_S)

    def on_screen_resume(self, event: events.ScreenResume) -> None:
        if not self.stack_updates:  # at the launch, when every widget has just been styled
            event.refresh_styles = False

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
            today = day_of(figures.now, figures.period.zone)
            earlier, later, controls = self._can_step(1), self._can_step(-1), self.page.controls()
            self._period_bar.show(PeriodBarData(request, figures.period, today, earlier, later, controls))
        names = {field: names for field, names in self._filter_names.items() if field in self._in_force}
        self._filter_bar.show(names, self._shared.mask)

    def on_page_ready(self) -> None:
        if len(self._pages) > 1:  # the first was entered on mounting
            self._enter_page()
        self.ask_for_header()

    def on_page_answered(self) -> None:
        self.redraw_bars()

    def on_page_drill(self, event: Page.Drill) -> None:
        self._navigation.drill(event.page, event.choices)
        self._follow_navigation()

    def on_page_explain_days(self, event: Page.ExplainDays) -> None:
        from adeusage_tui.ui.screens.expensive_day import ExpensiveDayScreen

        if self.is_active:  # a key pressed twice opens it once
            self.app.push_screen(ExpensiveDayScreen(self.page, event.first, event.last))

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
                self.ask_for_header()

    def _enter_page(self) -> None:
        self._shared.remembered.set("page", self._navigation.page)
        self.page.ask_again()
        chain = self.focus_chain
        self.set_focus(self.page.last_focused if self.page.last_focused in chain else next(iter(chain), None))
        self.refresh_bindings()

    def _question(self) -> Question[_Bars]:
        request, mask = self._shared.request, self._shared.mask
        return lambda view: (header_figures(view, request.period, mask), shown_names(view, request.filters))

    def _show(self, answer: _Bars) -> None:
        before, (figures, self._filter_names) = self._figures, answer
        self._figures = figures
        self._shared.header_answers += 1
        self.redraw_bars()
        if before is None or before.period != figures.period:
            self._key_bar.redraw()

    @property
    def _in_force(self) -> list[str]:
        """The fields of the filters that narrow the page in view."""
        return [field for field in self._shared.request.filters.in_force() if field in self.page.filtered_by]

    def _can_step(self, back: int) -> bool:
        """Whether a step leads neither into the future nor to before the first call."""
        request = self._shared.request
        if not (figures := self._figures) or request.period.name == "all" or request.between:
            return False
        if back > 0:
            return figures.call_span is not None and figures.call_span[0] < figures.period.start
        if request.period.name not in ("custom", "yesterday", "last-week", "last-month"):
            return request.period.back > 0
        return figures.period.last < day_of(figures.now, figures.period.zone)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "back":
            return bool(self._navigation.trail or self._in_force)
        if action in ("pick_filter", "pick_value"):
            return bool(self.page.filtered_by) and all(field in self.page.filtered_by for field in parameters)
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
        named = _STEPS.get((stepped.name, stepped.back))
        self._choose_period(PeriodChoice(named) if named else stepped)

    def action_stretch(self, by: int) -> None:
        name = self._shared.request.period.name
        at = _BY_LENGTH.index(_NEAREST_BY_LENGTH.get(name, name)) + by
        self.action_period(_BY_LENGTH[min(max(at, 0), len(_BY_LENGTH) - 1)])

    def action_pick_period(self) -> None:
        names = PERIOD_NAMES | {"week": "This week", "month": "This month", "all": "All time", "custom": "Custom…"}
        self.on_pick(Pick("Period", names, self._shared.request.period.name, self.action_period))

    def action_custom_period(self) -> None:
        from adeusage_tui.ui.screens.dialogs import RangeDialog

        if self._figures:
            self.app.push_screen(RangeDialog(self._figures.period), self._choose_period)

    def action_pick_filter(self) -> None:
        unused = self._figures.unused_fields if self._figures else frozenset()
        hidden = unused.difference(self._shared.request.filters.in_force())
        self._filter_menus.pick_field([field for field in self.page.filtered_by if field not in hidden])

    def action_pick_value(self, field: str) -> None:
        self._filter_menus.pick_value(field)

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

    def on_pick(self, event: Pick) -> None:
        from adeusage_tui.ui.screens.dialogs import Menu

        self._open(Menu(event.title, event.labels, event.current), event.then)

    def on_ask_for_text(self, event: AskForText) -> None:
        from adeusage_tui.ui.screens.dialogs import TextDialog

        self._open(TextDialog(event.title, event.text, event.hint, event.check), event.then)

    def _open(self, dialog: Screen[str], then: Callable[[str], object]) -> None:
        def take(answer: str | None) -> None:
            if answer is not None:
                self.call_later(then, answer)  # once this dialog is gone, since the next may follow

        if self.is_active:  # a key pressed twice opens one dialog
            self.app.push_screen(dialog, take)


def _size_class(cells: int, breakpoints: list[tuple[int, str]]) -> str:
    return next(name for least, name in reversed(breakpoints) if cells >= least)
