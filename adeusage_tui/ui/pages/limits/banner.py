"""The answers to "can I start now?", one for each account."""

from adeusage_tui.reports.limits.planning import Card, cards_to_answer, most_telling_first
from adeusage_tui.ui.drawing.inks import SeriesInks
from adeusage_tui.ui.drawing.lines import Line, Span
from adeusage_tui.ui.widgets.canvas import Canvas
from adeusage_tui.ui.widgets.gauge import answer_lines


class Banner(Canvas):
    def __init__(self, inks: SeriesInks) -> None:
        super().__init__()
        self._inks = inks
        self.cards: list[Card] = []

    def show(self, cards: list[Card]) -> None:
        self.cards = cards_to_answer(cards)
        self.redraw()

    def draw(self, width: int, height: int) -> list[Line]:
        if not self.cards:
            return [[Span("? Cannot tell: no CLI with plan limits was found", "bold")]]
        kept = {id(card) for card in most_telling_first(self.cards)[:height]}
        return answer_lines([card for card in self.cards if id(card) in kept], width, self._inks)
