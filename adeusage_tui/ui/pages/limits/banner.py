"""The answer to "can I start this task now, and on which account?"."""

from adeusage_tui.reports.limits.headroom import Advice
from adeusage_tui.ui.drawing.lines import Line, Span, first_fitting, flowed, spread, width_of
from adeusage_tui.ui.widgets.canvas import Canvas
from adeusage_tui.ui.widgets.gauge import TONES, account_chip


class Banner(Canvas):
    advice: Advice | None = None
    _accounts: tuple[str, ...] | None = None

    def show(self, advice: Advice, accounts: tuple[str, ...] | None = None) -> None:
        self.advice, self._accounts = advice, accounts
        self.redraw()

    def draw(self, width: int, height: int) -> list[Line]:
        if not (advice := self.advice):
            return []
        sign, chip = TONES[advice.tone], account_chip(self._accounts)
        ink = "bold" if advice.tone == "unknown" else f"{sign.ink} bold"
        wordings = ([Span(f"{sign.text} {text}", ink)] for text in (advice.headline, advice.brief))
        headline = spread(first_fitting(width - width_of(chip), *wordings), chip, width)
        reasons = flowed([[Span(reason)] for reason in advice.reasons], width - 2)
        return [headline, *([Span("  "), *line] for line in reasons)]
