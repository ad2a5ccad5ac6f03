"""A table of where money went."""

from collections.abc import Callable, Hashable, Sequence
from operator import attrgetter
from typing import Any

from adeusage_tui.reports.tasks.cost_breakdown import Share
from adeusage_tui.reports.tasks.nodes import MAIN_THREAD
from adeusage_tui.text.figures import short_count
from adeusage_tui.ui.drawing.lines import Line, Span, text_of
from adeusage_tui.ui.widgets.columns import Column
from adeusage_tui.ui.widgets.table import Table
from adeusage_tui.ui.wording import Wording


class ShareTable(Table[Share[Any]]):
    def __init__(self, heading: str, id: str, enter_label: str = "") -> None:
        super().__init__([], key=attrgetter("key"), sort="-cost", id=id, classes="panel")
        self.heading = heading
        self.enter_label = enter_label
        self.set_title(f"By {heading.lower()}")

    def show_shares(
        self,
        shares: Sequence[Share[Any]],
        words: Wording,
        label: Callable[[Any], Line],
        ink: Callable[[Any], str] = lambda _: "accent",
    ) -> None:
        """Shows the shares. `label` and `ink` are given a share's key."""
        costs = [share.tally.cost for share in shares]
        total, largest = sum(costs), max(costs, default=0) or 1

        def part(share: Share[Any]) -> float | None:
            return share.tally.cost / total if share.tally.cost else None

        def name(share: Share[Any]) -> Hashable:
            return share.key if isinstance(share.key, int) else text_of(label(share.key))

        def percent(share: Share[Any]) -> str:
            return "" if (value := part(share)) is None else f"{value:.0%}" if value >= 0.005 else "<1%"

        def amount(share: Share[Any]) -> float | None:
            return words.amount(share.tally)

        calls: list[Column[Share[Any]]] = [Column("calls", "Calls", attrgetter("tally.calls"), priority=30)]
        self.set_columns(
            [
                Column("name", self.heading, name, lambda share: label(share.key), "name", width=26),
                *(calls if any(share.tally.calls for share in shares) else []),
                Column("tokens", "Tokens", attrgetter("tally.tokens"), _tokens, priority=20),
                Column(
                    "cost", "Cost", attrgetter("tally.cost"), lambda s: words.cost(s.tally), priority=90, export=amount
                ),
                Column("share", "Share", part, percent, priority=25),
                Column(
                    "bar",
                    "",
                    lambda share: share.tally.cost / largest,
                    lambda share: ink(share.key),
                    "bar",
                    priority=40,
                ),
            ]
        )
        self.show(shares)


def _tokens(share: Share[Any]) -> str:
    return short_count(share.tally.tokens) if share.tally.tokens else ""


def role_label(role: str) -> Line:
    return [Span(role, "muted" if role == MAIN_THREAD else "")]
