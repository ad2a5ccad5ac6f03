"""Every account's gauges, with a cursor on one of them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from textual import events
from textual.binding import Binding, BindingType
from textual.message import Message

from adeusage_tui.reports.limits.planning import Card, LimitsAnswer
from adeusage_tui.ui.drawing.blocks import BOX_MARGIN, boxed, even_widths
from adeusage_tui.ui.drawing.inks import SeriesInks
from adeusage_tui.ui.drawing.lines import Line, Span, beside, clickable, fitted, spread, text_width, width_of
from adeusage_tui.ui.pages.limits.card_lines import age_of, notes_of, title_of
from adeusage_tui.ui.widgets.canvas import Canvas
from adeusage_tui.ui.widgets.gauge import card_ink, gauge_lines, short_label, why_no_gauge

_CARD_WIDTH = 78
_NARROWEST_CARD = 50


class Form(NamedTuple):
    """A way to draw the cards."""

    boxes: bool = False  # a border around each account
    airy: bool = False  # an empty line between the gauges
    alone: bool = False  # only the gauge under the cursor


ROOMIEST_FIRST = (Form(boxes=True, airy=True), Form(boxes=True), Form())


class Cards(Canvas, can_focus=True):
    enter_label = "Details"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "open", "Details", tooltip="Give the whole page to this gauge, or go back"),
        Binding("down,j", "move(1)", "Next gauge", show=False),
        Binding("up,k", "move(-1)", "Previous gauge", show=False),
        Binding("right,l", "leap(1)", "Next account", show=False),
        Binding("left,h", "leap(-1)", "Previous account", show=False),
        Binding("home,g", "move(-1000)", "First gauge", show=False),
        Binding("end,G", "move(1000)", "Last gauge", show=False),
    ]

    @dataclass
    class Moved(Message):
        key: str

    class Opened(Message):
        pass

    def __init__(self, inks: SeriesInks) -> None:
        super().__init__()
        self._inks = inks
        self.answer: LimitsAnswer | None = None
        self.form = Form()
        self.cursor = ""  # a gauge's key
        self._top = 0

    def forms(self, width: int) -> Iterator[tuple[Form, int]]:
        """The forms that suit the width, each with its height."""
        for form in ROOMIEST_FIRST:
            if width >= _NARROWEST_CARD or not form.boxes:
                yield form, len(self.lines_in(form, width))

    def lines_in(self, form: Form, width: int) -> list[Line]:
        if not (answer := self.answer) or not answer.cards:
            return []
        if not form.boxes:
            return self._bare(answer, form, width)
        rows = -(-len(answer.cards) // max(width // _CARD_WIDTH, 1))
        lines, cards = [], list(answer.cards)
        for count in reversed(even_widths(len(cards), rows)):
            row = [(cards.pop(0), room) for room in even_widths(width, count)]
            bodies = [self._body(answer, card, form, room - BOX_MARGIN) for card, room in row]
            height = max(map(len, bodies))
            boxes = [
                (self._box(answer, card, body + [[]] * (height - len(body)), room), room)
                for (card, room), body in zip(row, bodies, strict=True)
            ]
            lines += beside(*boxes, gap=0)
        return lines

    def draw(self, width: int, height: int) -> list[Line]:
        lines, action = self.lines_in(self.form, width), self._action(self.cursor)
        if len(lines) <= height:
            return lines
        lines = self.lines_in(self.form, width - 1)
        at = next((y for y, line in enumerate(lines) if any(span.action == action for span in line)), 0)
        self._top = top = max(min(self._top, at, len(lines) - height), at - height + 1)
        marks = {0: "▴" if top else " ", height - 1: "▾" if top + height < len(lines) else " "}
        return [
            [*fitted(line, width - 1), Span(marks.get(y, " "), "accent")]
            for y, line in enumerate(lines[top : top + height])
        ]

    def _box(self, answer: LimitsAnswer, card: Card, body: list[Line], width: int) -> list[Line]:
        title = title_of(card, card_ink(card, self._inks))
        lit = self.has_focus and any(row.gauge.key == self.cursor for row in card.rows)
        age = age_of(card, answer.locale, width - width_of(title) - 9)
        return boxed(body, width, title, age, "accent" if lit else "faint")

    def _body(self, answer: LimitsAnswer, card: Card, form: Form, width: int) -> list[Line]:
        named = [(self._pointed(row.gauge.key, [Span(row.gauge.window.label)]), row) for row in card.rows]
        lines: list[Line] = []
        for row, line in zip(card.rows, gauge_lines(named, width, answer.locale), strict=True):
            lines += [[]] * form.airy + [clickable(line, self._action(row.gauge.key))]
        notes = notes_of(card, answer.locale, width - 2)
        return lines + [[]] * form.airy + [[Span("  "), *note] for note in notes]

    def _bare(self, answer: LimitsAnswer, form: Form, width: int) -> list[Line]:
        inks = self._inks
        rows = [(c, row) for c in answer.cards for row in c.rows if not form.alone or row.gauge.key == self.cursor]
        named = [(self._pointed(r.gauge.key, short_label(c, r.gauge, card_ink(c, inks)), ""), r) for c, r in rows]
        lines: list[Line] = []
        for (_, row), line in zip(rows, gauge_lines(named, width - 1, answer.locale), strict=True):
            lines.append(clickable(line, self._action(row.gauge.key)))
        for card in () if form.alone else answer.cards:
            if reason := why_no_gauge(card):
                remedy = card.limits.unavailable.message if card.limits and card.limits.unavailable else ""
                line = [Span(" "), *short_label(card, None, card_ink(card, inks)), Span(" "), reason]
                fits = width_of(line) + text_width(remedy) + 2 <= width
                lines.append(spread([*line, Span(f"  {remedy}" * fits, "muted")], [], width))
        return lines

    def _pointed(self, key: str, name: Line, gap: str = " ") -> Line:
        if key != self.cursor:
            return [Span(f" {gap}"), *name]
        return [Span(f"▸{gap}", "key"), *(span._replace(ink=f"{span.ink or 'accent'} bold") for span in name)]

    def _action(self, key: str) -> str:
        return f"point({key!r})"

    def _keys(self) -> list[list[str]]:
        return [
            [row.gauge.key for row in card.rows] for card in (self.answer.cards if self.answer else ()) if card.rows
        ]

    def _move_to(self, key: str) -> None:
        if key != self.cursor:
            self.cursor = key
            self.redraw()
            self.post_message(self.Moved(key))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "open" or not self.answer or bool(self.cursor)

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self.action_move(1)

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self.action_move(-1)

    def action_open(self) -> None:
        self.post_message(self.Opened())

    def action_point(self, key: str) -> None:
        if key == self.cursor:
            self.action_open()
        self._move_to(key)

    def action_move(self, by: int) -> None:
        if self.cursor in (keys := [key for own in self._keys() for key in own]):
            self._move_to(keys[min(max(keys.index(self.cursor) + by, 0), len(keys) - 1)])

    def action_leap(self, by: int) -> None:
        cards = self._keys()
        for at, keys in enumerate(cards):
            if self.cursor in keys and 0 <= at + by < len(cards):
                self._move_to(cards[at + by][min(keys.index(self.cursor), len(cards[at + by]) - 1)])
                return
