"""The panel that says what to change for one saving, and what its figure rests on."""

from typing import ClassVar

from textual.binding import Binding, BindingType

from adeusage_tui.reports.savings.savings import AccountChange, Saving
from adeusage_tui.reports.savings.wording import amount_text, detail_text, weekly_text
from adeusage_tui.ui.drawing.lines import Line, Span, flowed, spread, text_width, width_of, wrapped
from adeusage_tui.ui.widgets.canvas import Canvas
from adeusage_tui.ui.wording import Wording

_MOST_DETAILS = 12
_TRIED = (
    "This page replays your calls with earlier compactions, no cache rebuilds, the other cache lifetime, standard "
    "speed, smaller tool results, no unused MCP servers or skills, and cheaper models."
)


class AdvicePanel(Canvas, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,j", "move(1)", "A line down", show=False),
        Binding("up,k", "move(-1)", "A line up", show=False),
    ]

    def __init__(self) -> None:
        super().__init__(id="advice", classes="panel")
        self._shown: tuple[Saving, Wording] | None = None
        self._top = 0

    def show(self, saving: Saving | None, words: Wording) -> None:
        if self._shown and saving and saving.id != self._shown[0].id:
            self._top = 0
        self._shown = (saving, words) if saving else None
        self.set_title(saving.title if saving else "What to change")
        self.redraw()

    def draw(self, width: int, height: int) -> list[Line]:
        if not self._shown:
            return wrapped(_TRIED, width, "muted")
        saving, words = self._shown
        lines = [line for one in saving.changes for line in (*_change_lines(one, words, width), [])]
        lines += wrapped(saving.note, width, "muted")
        self._top = max(min(self._top, len(lines) - height), 0)
        if (below := len(lines) - self._top - height + 1) > 1 and height > 1:
            return [
                *lines[self._top : self._top + height - 1],
                [Span(f"↓ {below} more lines", "key", f"move({height - 1})")],
            ]
        return lines[self._top :]

    def on_mouse_scroll_down(self) -> None:
        self.action_move(2)

    def on_mouse_scroll_up(self) -> None:
        self.action_move(-2)

    def action_move(self, lines: int) -> None:
        self._top += lines
        self.redraw()


def _change_lines(one: AccountChange, words: Wording, width: int) -> list[Line]:
    change, money = one.change, words.money
    name = [Span(one.name.replace(one.person, words.mask("person", one.person)), "bold")]
    saves, weekly = [Span("saves ", "muted"), Span(amount_text(change.amount, money), "good bold")], []
    if one.weekly:
        weekly = [Span(weekly_text(one.weekly), "muted")]
        if width_of(name + saves + weekly) + 4 <= width:
            saves, weekly = [*saves, Span(", ", "muted"), *weekly], []
    details = [
        [Span(f"{detail_text(detail, words.mask)} ", "muted"), Span(amount_text(detail.amount, money), "good")]
        for detail in change.details[:_MOST_DETAILS]
    ]
    if (more := len(change.details) - _MOST_DETAILS) > 0:
        details.append([Span(f"{more:,} more in adeusage savings --json", "muted")])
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
