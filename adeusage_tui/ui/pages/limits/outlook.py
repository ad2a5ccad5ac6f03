"""The chart of the chosen gauge or, where there is none, how to come by one."""

from adeusage_tui.reports.limits.planning import LimitsAnswer
from adeusage_tui.ui.drawing.lines import Line, Span, centered, wrapped
from adeusage_tui.ui.widgets.burn_up import burn_up, forecast_ink
from adeusage_tui.ui.widgets.canvas import Canvas

_WAYS = (
    ("Ask the CLIs", "Press r. This spends none of your quota."),
    ("Read every turn", "Run `adeusage statusline --install` for Claude Code. Codex needs nothing."),
    ("On an API key", "Set daily, weekly or monthly under [budgets] in config.toml."),
)


class Outlook(Canvas):
    plan: LimitsAnswer | None = None

    def show(self, plan: LimitsAnswer) -> None:
        self.plan = plan
        self.set_title(plan.close_up.title or "Getting a gauge")
        self.redraw()

    def draw(self, width: int, height: int) -> list[Line]:
        if not self.plan:
            return []
        close_up = self.plan.close_up
        if not close_up.row:
            return _ways(width, height)
        gauge, verdict = close_up.row
        if not gauge.span:
            words = wrapped(f"No chart: {verdict.text}.", width, "muted")
            return [[]] * ((height - len(words)) // 2) + [centered(line, width) for line in words]
        legend = [Span("      ▆ ", "heat-2"), Span("used   ⠔⠁ even pace", "muted")]
        if gauge.forecast:
            legend += [Span("   ⠔⠊ ", forecast_ink(gauge)), Span("at this rate", "muted")]
        above = [legend] if height >= 9 and width >= 46 else []
        return above + burn_up(gauge, gauge.span, close_up.points, self.plan.moment, width, height - len(above))


def _ways(width: int, height: int) -> list[Line]:
    room = min(width, max(len(how) for _, how in _WAYS))
    blocks = [[[Span(way, "accent bold")], *wrapped(how, room, "muted")] for way, how in _WAYS]
    while len(blocks) > 1 and sum(map(len, blocks)) > height:
        blocks.pop()
    gap: list[Line] = [[]] if sum(map(len, blocks)) + len(blocks) <= height else []
    lines = [line for block in blocks for line in (*gap, *block)][len(gap) :]
    return [[]] * ((height - len(lines)) // 2) + [[Span(" " * ((width - room) // 2)), *line] for line in lines]
