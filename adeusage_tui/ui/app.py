"""The dashboard as an application: its theme, alerts, clipboard and palette. The pages are the frame's business."""

import asyncio
import os
from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from textual import events
from textual.app import App
from textual.binding import Binding, BindingType
from textual.geometry import Size
from textual.notifications import SeverityLevel

from adeusage_tui.core.files import replacing
from adeusage_tui.core.log import cause_of
from adeusage_tui.core.safe_text import printable
from adeusage_tui.query.filters import NO_FILTERS, Filters
from adeusage_tui.query.periods import day_of
from adeusage_tui.query.request import PeriodChoice
from adeusage_tui.ui.drawing.inks import DARK_THEME, LIGHT_THEME
from adeusage_tui.ui.messages import Copy, SaveCsv, Tell
from adeusage_tui.ui.pages import PAGES
from adeusage_tui.ui.screens.frame import Frame
from adeusage_tui.ui.shared import Shared
from adeusage_tui.ui.state import PERIOD_NAMES, Remembered, opening
from adeusage_tui.ui.updates import Updates
from adeusage_tui.ui.widgets.canvas import Canvas, has_action
from adeusage_tui.ui.widgets.key_bar import actions_on
from adeusage_tui.workspace import Workspace

if TYPE_CHECKING:
    from adeusage_tui.reports.limits.alerts import Alert
    from adeusage_tui.ui.screens.palette import Command

_PACKAGE = Path(__file__).parent.parent
# A wheel has the sheets inside the package, and a checkout beside it.
_STYLES = _PACKAGE / "styles" if (_PACKAGE / "styles").is_dir() else _PACKAGE.parent / "styles"
_TICK_S = 60
_ALERT_S = 20
_LEAST_SIZE = Size(20, 3)


class Dashboard(App[None]):
    TITLE = "adeusage"
    AUTO_FOCUS = None
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "quit", "Quit", show=False, priority=True)]

    frame: Frame

    def __init__(
        self,
        workspace: Workspace,
        page: str | None = None,
        period: str | PeriodChoice | None = None,
        read_again: Callable[[], None] = lambda: None,
        mode: str = "live",
        updates: Updates | None = None,
        filters: Filters = NO_FILTERS,
    ) -> None:
        super().__init__(css_path=[*sorted(_STYLES.glob("*.tcss"))])
        self.workspace = workspace
        self._remembered = Remembered(workspace.places.data_dir)
        self.shared = Shared(workspace, self._remembered, opening(self._remembered, PAGES, page, period, filters))
        self.save_folder = Path()
        self.has_figures = asyncio.Event()
        self._mode = mode
        self._updates = updates or Updates()
        self._read_again = read_again
        self.animation_level = "none"
        self.register_theme(DARK_THEME)
        self.register_theme(LIGHT_THEME)
        self._configured_theme = self._remembered.get("configured theme")
        self._opening_theme = self._remembered.get("theme") or os.environ.get("TEXTUAL_THEME") or DARK_THEME.name
        self._apply_theme(self._opening_theme)

    def get_default_screen(self) -> Frame:
        self.frame = Frame(self.shared, self.size, self._mode)
        self.shared.on_warning = partial(self.call_later, self.frame.redraw_bars)
        return self.frame

    def refresh_css(self, animate: bool = True) -> None:
        """Spares the launch a second parse of the style sheets: the opening theme is known before any styling."""
        if self.screen_stack and self.frame.is_mounted:
            super().refresh_css(animate)
        else:
            self.stylesheet.set_variables(self.get_css_variables())

    async def on_event(self, event: events.Event) -> None:
        """Lays nothing out in less than `_LEAST_SIZE`, where Textual's widgets fail. The terminal cuts the rest off."""
        if isinstance(event, events.Resize):
            event.size = event.virtual_size = Size(*map(max, event.size, _LEAST_SIZE))
        await super().on_event(event)

    async def run_action(self, action: Any, *arguments: Any, **named: Any) -> bool:
        """Runs what a key or a click does. An error there is a warning, not the end of the dashboard."""
        with self.shared.guarded(f"the result of {str(action).partition('(')[0]}"):
            return await super().run_action(action, *arguments, **named)
        return True

    def on_mount(self) -> None:
        self.theme_changed_signal.subscribe(self, lambda _: self._repaint())
        self._tick_later()
        self._updates.listen(
            partial(asyncio.get_running_loop().call_soon_threadsafe, self.call_next, self._take_updates)
        )

    def on_unmount(self) -> None:
        self._updates.listen(None)
        self._remembered.save()

    def _take_updates(self) -> None:
        changed, alerts = self._updates.take()
        if changed:
            self.notice_change()
        for alert in alerts:
            self._show_alert(alert)

    def _show_alert(self, alert: "Alert") -> None:
        from adeusage_tui.ui.notification import for_this_terminal, notification, send_around_tmux

        message, env = (self.shared.mask.is_on and alert.discreet) or alert.message, self.workspace.places.env
        self.notify(
            printable(message), title=printable(alert.title), severity=alert.severity, timeout=_ALERT_S, markup=False
        )
        if self.workspace.config.alerts.bell:
            self.bell()
        # Textual has no public way to write an escape sequence between two of its frames.
        if self._driver and not self.is_headless:
            sequence = notification(f"{alert.title}: {message}")
            self._driver.write(for_this_terminal(sequence, env))
            self.run_worker(partial(send_around_tmux, sequence, env), thread=True)

    def notice_change(self) -> None:
        """Shows a change of the ledger, the config, the prices or the scan's progress."""
        self._apply_theme(self.theme)
        self.frame.ask_again()

    def on_page_answered(self) -> None:
        if not self.has_figures.is_set():
            self.call_after_refresh(self.has_figures.set)

    async def on_canvas_clicked(self, event: Canvas.Clicked) -> None:
        nodes = (*event.canvas.ancestors, self.frame.page)  # the page's switches stand outside it
        await self.run_action(event.action, next((node for node in nodes if has_action(node, event.action)), None))

    def on_canvas_failed(self, event: Canvas.Failed) -> None:
        self.shared.note_outcome(type(event.canvas).__name__, event.error)

    def on_sources_screen_dismissed(self) -> None:
        self.frame.ask_for_header()

    def on_tell(self, event: Tell) -> None:
        self.tell(event.text)

    def on_copy(self, event: Copy) -> None:
        self.copy_to_clipboard(event.text)
        in_tmux = "TMUX" in self.workspace.places.env
        self.tell(f"Copied {event.what}" + (". In tmux this needs `set-clipboard on`." if in_tmux else ""))

    def on_save_csv(self, event: SaveCsv) -> None:
        """Saves into the folder that the dashboard was started in, under a name that is still free."""
        stem = f"adeusage-{event.name}-{day_of(self.workspace.clock(), self.workspace.setup.zone)}"
        paths = (self.save_folder / f"{stem}{f'-{number}' if number > 1 else ''}.csv" for number in count(1))
        try:
            path = next(path for path in paths if not path.exists())
            with replacing(path) as file:
                file.write(event.text.encode())
            self.tell(f"Saved {path.name if self.shared.mask.is_on else path.absolute()}")
        except OSError as error:
            self.tell(f"Cannot save the table in {self.save_folder.absolute()}: {cause_of(error)}", "error")

    def tell(self, text: str, severity: SeverityLevel = "information") -> None:
        self.notify(printable(text), severity=severity, markup=False)

    def _tick(self) -> None:
        self.frame.ask_for_header()
        self._remembered.save()
        self._tick_later()

    def _tick_later(self) -> None:
        """In step with the clock, as the pages are, so that one waking serves both."""
        self.set_timer(_TICK_S - self.workspace.clock() / 1000 % _TICK_S + 0.1, self._tick)

    def _apply_theme(self, otherwise: str) -> None:
        """Sets the config's theme or the one picked here, whichever was chosen later."""
        configured, name = self.workspace.config.theme or "", otherwise
        self.shared.warnings.pop("theme", None)
        if configured and configured not in self.available_themes:
            self.shared.warnings["theme"] = f"unknown theme {configured!r}; press T for a list"
        elif configured != self._configured_theme:
            name, self._configured_theme = configured or DARK_THEME.name, configured
            self._remembered.set("configured theme", configured)
        self.theme = name if name in self.available_themes else DARK_THEME.name

    def watch_theme(self, name: str) -> None:
        if name != self._opening_theme or self._remembered.get("theme"):
            self._remembered.set("theme", name)

    def _repaint(self) -> None:
        for screen in self.screen_stack:
            for canvas in screen.query(Canvas):
                canvas.notify_style_update()
                canvas.redraw()
                canvas.refresh()

    def action_read_again(self) -> None:
        self._read_again()
        self.frame.ask_again()
        self.tell("Reading transcripts and limits again")

    def action_mask(self) -> None:
        self.shared.mask.is_on = not self.shared.mask.is_on
        self.frame.ask_again()
        self.frame.redraw_bars()
        self.clear_notifications()  # they can name a task
        self._repaint()

    def action_sources(self) -> None:
        from adeusage_tui.ui.screens.sources import SourcesScreen

        self.push_screen(SourcesScreen(self.shared))

    def action_help(self) -> None:
        from adeusage_tui.ui.screens.help import HelpScreen

        self.push_screen(HelpScreen(self.shared.navigation.page, self.frame.page.GLOSSARY, actions_on(self.frame)))

    def action_command_palette(self) -> None:
        """Offers whatever a key can do here, and what only the mouse has a short way to."""
        from adeusage_tui.ui.screens.palette import Command

        commands = [
            Command(binding.tooltip or binding.description, keys, partial(self.run_action, binding.action, node))
            for keys, binding, node in actions_on(self.screen)
            if binding.action != "command_palette"
        ]
        if self.screen is self.frame and self.frame.page.has_period:
            choose = self.frame.action_period
            commands += [Command(f"Period: {label}", "", partial(choose, name)) for name, label in PERIOD_NAMES.items()]
        self._offer("Actions", sorted(commands, key=lambda command: command.label))

    def action_change_theme(self) -> None:
        from adeusage_tui.ui.screens.palette import Command

        names = sorted(self.available_themes)
        self._offer("Themes", [Command(name, "", partial(setattr, self, "theme", name)) for name in names])

    def _offer(self, title: str, commands: list["Command"]) -> None:
        from adeusage_tui.ui.screens.palette import Palette

        def run(chosen: "Command | None") -> None:
            if chosen:
                self.call_later(chosen.run)  # once the palette is gone

        if not isinstance(self.screen, Palette):
            self.push_screen(Palette(title, commands), run)
