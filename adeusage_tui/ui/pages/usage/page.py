from adeusage_tui.ui.page import Page
from adeusage_tui.ui.widgets.chart import *
from adeusage_tui.ui.widgets.columns import Column
from adeusage_tui.ui.widgets.table import Table


class UsagePage(Page):
    HAS_PERIOD = True

    def compose(self):
        yield BarChart(classes="panel")
        yield Table(
            [
                Column("n", "Name", lambda r: f"claude-very-long-name-{r}", kind="name"),
                Column("v", "Value", lambda r: r),
                Column("s", "Share", lambda r: r / 50000, kind="bar"),
            ],
            key=lambda r: r,
            children=lambda r: [r + 100000] if r < 50000 else [],
            total=sum,
            sort="-v",
            classes="panel",
        )

    def question(self):
        return lambda view: 1

    def show(self, a):
        self.query_one(Table).show(range(50000))
        self.query_one(BarChart).show(
            Plot(
                [
                    Series("a", "series-0", [i % 7 for i in range(30)]),
                    Series("a", "series-1", [i % 5 for i in range(30)]),
                ],
                str,
                lambda v: f"${v:g}",
            )
        )
