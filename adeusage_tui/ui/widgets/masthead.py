"""The top of every page: the tabs, the tightest limits, the scan and what is wrong."""

from adeusage_tui.ui.lines import Line, Span
from adeusage_tui.ui.widgets.canvas import Canvas


class Masthead(Canvas):
    def draw(self, width: int, height: int) -> list[Line]:
        return [
            [
                Span("adeusage  ", "accent bold"),
                Span(self.dashboard.page_name),
                Span("  ".join(["", *self.dashboard.frame.warnings]), "warn"),
            ]
        ]
