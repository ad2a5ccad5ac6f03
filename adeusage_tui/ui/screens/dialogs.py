"""Small windows that ask for one choice."""

import re
from collections.abc import Callable, Mapping
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Input, OptionList, Static

from adeusage_tui.core.errors import InputError
from adeusage_tui.core.safe_text import printable
from adeusage_tui.query.periods import Period, parse_day, period_between
from adeusage_tui.query.request import PeriodChoice
from adeusage_tui.ui.screens.overlay import Overlay, Result

MAX_RANGE_DAYS = 36_600


class Dialog(ModalScreen[Result], Overlay[Result]):
    """A window that is dismissed with the choice made, or with None."""

    AUTO_FOCUS = "*"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,q", "dismiss", "Close")]

    def on_click(self, event: events.Click) -> None:
        if event.widget is self:
            self.dismiss()


class Options(OptionList):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("j", "cursor_down"), Binding("k", "cursor_up")]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Refuses to page before the list is laid out, when Textual has not counted its lines."""
        return action not in ("page_down", "page_up") or bool(self.scrollable_content_region)

    def on_click(self, event: events.Click) -> None:
        """Ignores a click on a line that has gone since it was drawn."""
        if event.style.meta.get("option", 0) >= self.option_count:
            event.prevent_default()


class Menu(Dialog[str]):
    def __init__(self, title: str, labels: Mapping[str, str], current: str | None) -> None:
        super().__init__()
        self._values = list(labels)
        self._options = Options(*(Content(printable(label)) for label in labels.values()), classes="dialog")
        self._options.border_title = Content(printable(title))
        self._options.highlighted = self._values.index(current) if current in self._values else 0

    def compose(self) -> ComposeResult:
        yield self._options

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(self._values[event.option_index])


class TextDialog(Dialog[Result]):
    """Asks for a line of text. `read` makes the result of it, or raises InputError with what is wrong."""

    def __init__(self, title: str, text: str, hint: str, read: Callable[[str], Result]) -> None:
        super().__init__()
        self._title, self._text, self._read = title, printable(text), read
        self._hint = Static(hint, markup=False)

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as box:
            box.border_title = self._title
            yield Input(self._text, compact=True)
            yield self._hint

    def on_input_submitted(self, event: Input.Submitted) -> None:
        try:
            result = self._read(event.value)
        except InputError as error:
            self._hint.add_class("-wrong").update(printable(str(error)))
            return
        self.dismiss(result)


class RangeDialog(TextDialog[PeriodChoice]):
    def __init__(self, period: Period) -> None:
        days, hint = f"{period.first} {period.last}", "YYYY-MM-DD, or one day alone"
        super().__init__("First and last day", days, hint, lambda text: typed_range(text, period))


def typed_range(text: str, like: Period) -> PeriodChoice:
    words = [word for word in re.split(r"\s+(?:to|-)\s+|\.\.|[\s,;–]+", text.lower()) if word]
    if not 1 <= len(words) <= 2:
        raise InputError("write one day or two, as YYYY-MM-DD")
    period = period_between(parse_day(words[0]), parse_day(words[-1]), like.zone)
    if period.days > MAX_RANGE_DAYS:
        raise InputError(f"that is {period.days:,} days; the limit is {MAX_RANGE_DAYS:,}")
    return PeriodChoice.between(period.first, period.last)
