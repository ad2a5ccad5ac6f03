"""The dashboard: its pages, and what the user has chosen to see on them."""

import asyncio
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from textual.app import App, SystemCommand
from textual.binding import Binding, BindingType
from textual.notifications import SeverityLevel
from textual.screen import Screen

from adeusage_tui.core.log import cause_of, log_error
from adeusage_tui.core.safe_text import printable
from adeusage_tui.query.filters import Filters
from adeusage_tui.query.period_choice import PeriodChoice
from adeusage_tui.ui.drawing import themes
from adeusage_tui.ui.drawing.inks import Inks
from adeusage_tui.ui.keys import actions_on
from adeusage_tui.ui.page import Page
from adeusage_tui.ui.screens.frame import Frame
from adeusage_tui.ui.state import PAGES, PERIOD_NAMES, Choices, Remembered, opening_choices
from adeusage_tui.ui.updates import Updates
from adeusage_tui.ui.widgets.canvas import Canvas
from adeusage_tui.workspace import Workspace

if TYPE_CHECKING:
    from adeusage_tui.reports.limits.alerts import Alert

_PACKAGE = Path(__file__).parent.parent
# A wheel has the sheets inside the package, and a checkout beside it.
_STYLES = _PACKAGE / "styles" if (_PACKAGE / "styles").is_dir() else _PACKAGE.parent / "styles"
_TICK_S = 30
_ALERT_S = 20


def page_class(name: str) -> type[Page[Any]]:
    found: type[Page[Any]] = getattr(import_module(f"adeusage_tui.ui.pages.{name}.page"), f"{name.title()}Page")
    return found


class Dashboard(App[None]):
    TITLE = "adeusage"
    AUTO_FOCUS = None
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "quit", "Quit", show=False, priority=True)]

    frame: Frame
    page: Page[Any]
    inks: Inks

    def __init__(
        self,
        workspace: Workspace,
        page: str | None = None,
        period: str | None = None,
        read_again: Callable[[], None] = lambda: None,
        mode: str = "live",
        updates: Updates | None = None,
    ) -> None:
        super().__init__(css_path=[*sorted(_STYLES.glob("*.tcss"))])
        self.workspace = workspace
        self.mode = mode  # the header's word for a dashboard that is keeping up
        self._updates = updates or Updates()
        self.remembered = Remembered(workspace.places.data_dir)
        self.page_name, self.choices = opening_choices(self.remembered, page, period)
        self.save_folder = Path()
        self.project_names: dict[str, str] = {}  # by folder, as far as the pages have met them
        self.faults: dict[str, str] = {}  # by the part of the screen that has one
        self.inquiries: set[asyncio.Task[None]] = set()
        self.has_figures = asyncio.Event()
        self._read_again = read_again
        self._pages: dict[str, Page[Any]] = {}
        self._trail: list[tuple[str, Choices]] = []
        self._aliases: dict[str, dict[str, str]] = {}
        self.animation_level = "none"
        self.register_theme(themes.DARK)
        self.register_theme(themes.LIGHT)
        self._configured_theme = self.remembered.get("configured theme")
        self._opening_theme = self.remembered.get("theme") or os.environ.get("TEXTUAL_THEME") or themes.DARK.name
        self._apply_theme(self._opening_theme)

    def get_default_screen(self) -> Frame:
        self.inks, self.frame = Inks(), Frame()
        self.page = self._pages[self.page_name] = page_class(self.page_name)()
        return self.frame

    def refresh_css(self, animate: bool = True) -> None:
        """The opening theme is known before anything is styled, so the sheets need not be parsed twice."""
        if self.screen_stack and self.frame.is_mounted:
            super().refresh_css(animate)
        else:
            self.stylesheet.set_variables(self.get_css_variables())

    def on_mount(self) -> None:
        self.theme_changed_signal.subscribe(self, lambda _: self._repaint())
        self.set_interval(_TICK_S, self._tick)
        self._updates.listen(partial(asyncio.get_running_loop().call_soon_threadsafe, self.call_next, self._take_news))

    def on_unmount(self) -> None:
        self._updates.listen(None)
        self.remembered.save()

    def get_system_commands(self, screen: Screen[Any]) -> Iterator[SystemCommand]:
        """The palette offers whatever a key can do here, and what only the mouse has a short way to."""
        for keys, binding, node in actions_on(screen):
            if binding.action != "command_palette":
                run = partial(self.run_action, binding.action, node)
                yield SystemCommand(binding.tooltip or binding.description, keys, run)
        if screen is self.frame and self.page.has_period:
            for name, label in PERIOD_NAMES.items():
                yield SystemCommand(f"Period: {label}", "", partial(self.frame.action_period, name))

    def _take_news(self) -> None:
        changed, alerts = self._updates.take()
        if changed:
            self.notice_change()
        for alert in alerts:
            self._give(alert)

    def _give(self, alert: "Alert") -> None:
        from adeusage_tui.ui.notification import for_this_terminal, notification, send_around_tmux

        message, env = (self.choices.masked and alert.discreet) or alert.message, self.workspace.places.env
        self.notify(
            printable(message), title=printable(alert.title), severity=alert.severity, timeout=_ALERT_S, markup=False
        )
        if self.workspace.config.alerts.bell:
            self.bell()
        if self._driver and not self.is_headless:
            sequence = notification(f"{alert.title}: {message}")
            self._driver.write(for_this_terminal(sequence, env))
            self.run_worker(partial(send_around_tmux, sequence, env), thread=True)

    def notice_change(self) -> None:
        """The ledger, the config, the prices or the scan's progress are not what they were."""
        self._apply_theme(self.theme)
        self._ask_again()

    def choose(self, **changes: Any) -> None:
        self._go(self.page_name, self.choices._replace(**changes))

    def narrow(self, field: str, to: Any) -> None:
        """Unlike what a row narrows the page to, this also holds for where Escape leads."""

        def narrowed(choices: Choices) -> Choices:
            return choices._replace(filters=choices.filters._replace(**{field: to}))

        self._trail = [(page, narrowed(choices)) for page, choices in self._trail]
        self._go(self.page_name, narrowed(self.choices))

    def choose_period(self, period: PeriodChoice) -> None:
        if not period.days:
            self.remembered.set("period", period.name)
        self._trail.clear()
        self.choose(period=period, between=None, task=None)

    def drill(self, page: str | None = None, **changes: Any) -> None:
        """A choice that Escape takes back."""
        self._trail.append((self.page_name, self.choices))
        self._go(page or self.page_name, self.choices._replace(**changes))

    def open_tasks(
        self,
        period: PeriodChoice | None = None,
        between: tuple[int, int] | None = None,
        project: str | None = None,
        model: str | None = None,
        account: str | None = None,
        task: str | None = None,
    ) -> None:
        """What the page in view is narrowed to still holds, unless it is named here."""
        named: dict[str, Any] = {"project": project, "model": model, "accounts": (account,) if account else None}
        filters = self.choices.filters if self.page.has_period else Filters(self.choices.filters.accounts)
        filters = filters._replace(**{field: value for field, value in named.items() if value is not None})
        self.drill("tasks", period=period or self.choices.period, filters=filters, between=between, task=task)

    @property
    def can_go_back(self) -> bool:
        filters = self.choices.filters
        return bool(self._trail or filters.accounts or (self.page.has_period and filters != Filters()))

    def go_back(self) -> None:
        page, choices = self._trail.pop() if self._trail else (self.page_name, Choices(self.choices.period))
        self._go(page, choices._replace(masked=self.choices.masked))

    def mask(self, kind: str, name: str) -> str:
        if not (self.choices.masked and name):
            return name
        aliases = self._aliases.setdefault(kind, {})
        return aliases.setdefault(name, f"{kind} {len(aliases) + 1}")

    def tell(self, text: str, severity: SeverityLevel = "information") -> None:
        self.notify(printable(text), severity=severity, markup=False)

    def copy(self, text: str, what: str) -> None:
        self.copy_to_clipboard(text)
        in_tmux = "TMUX" in self.workspace.places.env
        self.tell(f"Copied {what}" + (". In tmux this needs `set-clipboard on`." if in_tmux else ""))

    def pick(self, title: str, labels: Mapping[str, str], current: str | None, then: Callable[[str], None]) -> None:
        from adeusage_tui.ui.screens.dialogs import Menu

        self.push_screen(Menu(title, labels, current, then))

    @contextmanager
    def guarded(self, part: str) -> Iterator[None]:
        """An error in one part goes to the header and the log, and the rest carries on."""
        before = self.faults.get(part)
        try:
            yield
            self.faults.pop(part, None)
        except Exception as error:  # noqa: BLE001
            self.faults[part] = f"cannot show {part}: {cause_of(error)}"
            if self.faults[part] != before:
                log_error(self.workspace.places.log_file, f"showing {part}", error)
        if self.faults.get(part) != before:
            self.call_later(self.frame.redraw_header)

    def _go(self, page_name: str, choices: Choices) -> None:
        self.choices = choices
        if page_name == self.page_name:
            self._ask_again()
            self.frame.refresh_bindings()
            return
        with self.guarded(f"the {page_name} page"):
            page = self._pages.get(page_name) or page_class(page_name)()
            self.page.last_focused, self.page.display = self.frame.focused, False
            self.frame.set_focus(None)
            self.page_name, self.page, page.display = page_name, page, True
            self.frame.period_bar.display = page.has_period
            self.frame.masthead.redraw()
            if page_name not in self._pages:
                self._pages[page_name] = page
                self.frame.mount(page, before=self.frame.key_bar)
            elif page.is_mounted:
                self.enter_page()

    def enter_page(self) -> None:
        self.remembered.set("page", self.page_name)
        self._ask_again()
        chain = self.frame.focus_chain
        self.frame.set_focus(self.page.last_focused if self.page.last_focused in chain else next(iter(chain), None))
        self.frame.refresh_bindings()

    def _ask_again(self) -> None:
        self.page.ask_again()
        self.frame.asker.ask()

    def _tick(self) -> None:
        self.frame.asker.ask()
        self.remembered.save()

    def _apply_theme(self, otherwise: str) -> None:
        """Of the config's theme and the one picked here, the later choice holds."""
        configured, name = self.workspace.config.theme or "", otherwise
        self.faults.pop("theme", None)
        if configured and configured not in self.available_themes:
            self.faults["theme"] = f"unknown theme {configured!r}; press T for a list"
        elif configured != self._configured_theme:
            name, self._configured_theme = configured or themes.DARK.name, configured
            self.remembered.set("configured theme", configured)
        self.theme = name if name in self.available_themes else themes.DARK.name

    def watch_theme(self, name: str) -> None:
        if name != self._opening_theme or self.remembered.get("theme"):
            self.remembered.set("theme", name)

    def _repaint(self) -> None:
        for screen in self.screen_stack:
            for canvas in screen.query(Canvas):
                canvas.notify_style_update()
                canvas.redraw()
                canvas.refresh()

    def action_show_page(self, name: str) -> None:
        if name in PAGES:
            left_behind = next((choices for page, choices in self._trail if page != self.page_name), self.choices)
            self._trail.clear()
            self._go(name, left_behind._replace(between=None, task=None, masked=self.choices.masked))

    def action_read_again(self) -> None:
        self._read_again()
        self._ask_again()
        self.tell("Reading transcripts and limits again")

    def action_mask(self) -> None:
        self.choose(masked=not self.choices.masked)
        self.clear_notifications()  # they can name a task
        self._repaint()

    def action_sources(self) -> None:
        from adeusage_tui.ui.screens.sources import SourcesScreen

        with self.guarded("the sources"):
            self.push_screen(SourcesScreen())

    def action_help(self) -> None:
        from adeusage_tui.ui.screens.help import HelpScreen

        self.push_screen(HelpScreen())
