"""Each account's fullest gauge, and its others where there is room."""

from adeusage_tui.reports.limits.planning import Card, RatedGauge
from adeusage_tui.reports.overview import Overview
from adeusage_tui.ui.drawing.inks import SeriesInks
from adeusage_tui.ui.drawing.lines import Line, Span, clickable
from adeusage_tui.ui.widgets.canvas import Canvas
from adeusage_tui.ui.widgets.gauge import card_ink, gauge_lines, short_label, why_no_gauge


class FullestGauges(Canvas):
    def __init__(self, inks: SeriesInks, classes: str | None = None) -> None:
        super().__init__(classes=classes)
        self._inks = inks
        self.overview: Overview | None = None

    def show(self, overview: Overview) -> None:
        self.overview = overview
        self.redraw()

    def line_counts(self) -> tuple[int, int]:
        """The lines needed for only the fullest gauges, and for all."""
        cards = self.overview.cards if self.overview else []
        gauged = [card for card in cards if card.rows]
        return len(gauged or cards[:1]), sum(len(card.rows) or 1 for card in cards)

    def draw(self, width: int, height: int) -> list[Line]:
        if not (overview := self.overview):
            return []
        inks, everything = self._inks, self.line_counts()[1] <= height
        rows = [(card, row) for card in overview.cards for row in (card.rows if everything else card.rows[:1])]
        if len(rows) > height:
            rows = _fullest(rows, height)
        named = [(short_label(card, row.gauge, card_ink(card, inks)), row) for card, row in rows]
        lines = gauge_lines(named, width, overview.locale)
        for card in overview.cards:
            if not card.rows and (reason := why_no_gauge(card)):
                lines.append(
                    [*short_label(card, None, card_ink(card, inks)), Span(f"  {reason.text.lower()}", "muted")]
                )
        return [clickable(line, "show_page('limits')") for line in lines]


def _fullest(rows: list[tuple[Card, RatedGauge]], count: int) -> list[tuple[Card, RatedGauge]]:
    """The `count` gauges that matter most, in their order: those that are full or run out, and then the fullest."""

    def rank(row: RatedGauge) -> tuple[bool, float]:
        return row.verdict.tone != "bad", 0 if row.gauge.expired else -row.gauge.window.used

    kept = sorted(rows, key=lambda pair: rank(pair[1]))[:count]
    return [pair for pair in rows if pair in kept]
