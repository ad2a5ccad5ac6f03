"""The panel that says what to change for one saving, and what its figure rests on."""

from typing import ClassVar

from textual.binding import BindingType
from textual.containers import VerticalScroll
from textual.content import Content

from adeusage_tui.reports.savings.savings import AccountChange, Saving
from adeusage_tui.reports.savings.wording import amount_text, detail_text, weekly_text
from adeusage_tui.ui.drawing.lines import Line, Span, flowed, spread, text_width, width_of, wrapped
from adeusage_tui.ui.pages.tasks.wording import Wording
from adeusage_tui.ui.screens.text_screen import LongText, TextScroll

_MOST_DETAILS = 12


class AdvicePanel(VerticalScroll):
    BINDINGS: ClassVar[list[BindingType]] = TextScroll.BINDINGS

    def __init__(self) -> None:
        self._text = LongText(self._lines_for)
        super().__init__(self._text, id="advice", classes="panel")
        self._shown: tuple[Saving, Wording] | None = None

    def show(self, saving: Saving | None, words: Wording) -> None:
        if self._shown and saving and saving.id != self._shown[0].id:
            self.scroll_home(animate=False)
        self._shown = (saving, words) if saving else None
        self.border_title = Content(saving.title if saving else "What to change")
        self._text.redraw()

    def _lines_for(self, width: int) -> list[Line]:
        if not self._shown:
            return []
        saving, words = self._shown
        changes = [line for one in saving.changes for line in (*_change_lines(one, words, width), [])]
        return [*changes, *wrapped(saving.note, width, "muted")]


def _change_lines(one: AccountChange, words: Wording, width: int) -> list[Line]:
    change, money = one.change, words.money
    name = [Span(one.name.replace(one.person, words.mask("person", one.person)), "bold")]
    saves, weekly = [Span(amount_text(change.amount, money), "good bold")], []
    if one.weekly:
        weekly = [Span(weekly_text(one.weekly), "muted")]
        if width_of(name + saves + weekly) + 4 <= width:
            saves, weekly = [*saves, Span(", ", "muted"), *weekly], []
    details = [
        [Span(f"{detail_text(detail, words.mask)} ", "muted"), Span(amount_text(detail.amount, money))]
        for detail in change.details[:_MOST_DETAILS]
    ]
    if (more := len(change.details) - _MOST_DETAILS) > 0:
        details.append([Span(f"{more:,} more", "muted")])
    head = [spread(name, saves, width), *([spread([], weekly, width)] if weekly else [])]
    return [*head, *_with_code(change.action, width), *flowed(details, width)]


def _with_code(text: str, width: int) -> list[Line]:
    """Wrapped text, in which what stood between backticks has an ink of its own."""
    lines: list[Line] = [[]]
    is_code = False
    for word in text.split():
        spans = []
        for at, piece in enumerate(word.split("`")):
            is_code ^= at > 0
            spans += [Span(piece[cut : cut + width], "accent" * is_code) for cut in range(0, len(piece), max(width, 1))]
        for at, span in enumerate(spans):
            gap = " " * (at == 0 and bool(lines[-1]))
            needed = text_width(span.text) if at else min(width_of(spans), width)
            if lines[-1] and width_of(lines[-1]) + len(gap) + needed > width:
                lines.append([span])
            else:
                lines[-1].append(span._replace(text=gap + span.text))
    return lines
