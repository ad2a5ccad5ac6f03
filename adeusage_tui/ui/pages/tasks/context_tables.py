"""An opened task's tables of the items that cost most over their life, and of its cache rebuilds."""

import re
from operator import attrgetter

from adeusage_tui.reports.context.groups import group_of
from adeusage_tui.reports.context.labels import CAUSES, label_text
from adeusage_tui.reports.context.lives import ItemLife
from adeusage_tui.reports.tasks.call_rows import CallRow
from adeusage_tui.reports.tasks.detail import TaskDetail
from adeusage_tui.reports.tasks.nodes import role_name
from adeusage_tui.text.figures import roughly, short_count
from adeusage_tui.ui.drawing.group_inks import GROUP_INKS
from adeusage_tui.ui.drawing.lines import Line, Span
from adeusage_tui.ui.pages.tasks.call_table import call_key
from adeusage_tui.ui.widgets.columns import Column
from adeusage_tui.ui.widgets.table import Table
from adeusage_tui.ui.wording import Wording, how_known

_SINGULARS = {"Earlier answers": "An answer", "Your prompts": "Your prompt", "Compaction summaries": "A summary"}


class ItemTable(Table[ItemLife]):
    enter_label = "Its call"

    def __init__(self) -> None:
        key = attrgetter("task", "turn", "label", "tokens")
        super().__init__([], key, sort="-cost", id="items", classes="panel")
        self.set_title("Most expensive items in the context")

    def show_items(self, detail: TaskDetail, words: Wording) -> None:
        money, is_priced = words.money, bool(detail.costs.total.cost)

        def name(item: ItemLife) -> str:
            text = label_text(item.label, words.mask)
            return _SINGULARS.get(text) or re.sub(r" results$", " result", text)

        def named(item: ItemLife) -> Line:
            return [Span("■ ", GROUP_INKS[group_of(item.label)]), Span(name(item)), *_whose(item.task, detail)]

        def cost(item: ItemLife) -> str:
            text = money.show(item.cost or None, decimals=3)
            return roughly(text) if item.accuracy == "estimated" else text

        def exported(item: ItemLife) -> float | None:
            return money.sheet_amount(item.cost) if item.cost else None

        order = attrgetter("cost" if is_priced else "tokens")
        self.set_columns(
            [
                Column("item", "Item", name, named, "name", width=16),
                Column("turn", "From call", attrgetter("turn"), priority=45),
                Column("tokens", "Tokens", attrgetter("tokens"), lambda item: short_count(item.tokens), priority=60),
                Column("calls", "Times sent", attrgetter("calls"), priority=50),
                Column("cost", "Cost", order, cost, priority=90, export=exported),
                Column("basis", "How known", attrgetter("accuracy"), lambda item: how_known(item.accuracy), "text", 40),
            ]
        )
        self.empty = "" if detail.items is None else "No large item is known"
        self.show(detail.items or [])


class RebuildTable(Table[CallRow]):
    enter_label = "Its call"

    def __init__(self) -> None:
        super().__init__([], call_key, sort="-price", empty="The cache was never lost", id="rebuilds", classes="panel")
        self.set_title("Cache rebuilds")

    def show_rebuilds(self, detail: TaskDetail, words: Wording) -> None:
        money = words.money

        def cause(row: CallRow) -> Line:
            return [Span(CAUSES[row.cause].capitalize()), *_whose(row.task, detail)]

        def price(row: CallRow) -> str:
            return f"+{money.show(row.rebuild_cost)}" if row.rates else "?"

        def exported(row: CallRow) -> float | None:
            return money.sheet_amount(row.rebuild_cost) if row.rates else None

        self.set_columns(
            [
                Column("turn", "Call", attrgetter("turn"), priority=60),
                Column("cause", "Cause", lambda row: CAUSES[row.cause], cause, "name", width=22),
                Column(
                    "time", "Time", attrgetter("at"), lambda row: [Span(words.moment(row.at), "muted")], priority=30
                ),
                Column("tokens", "Tokens", attrgetter("rebuilt"), lambda row: short_count(row.rebuilt), priority=40),
                Column("price", "Extra cost", attrgetter("rebuild_cost"), price, priority=90, export=exported),
            ]
        )
        self.show(detail.costs.flagged["rebuilt"])


def _whose(task: str, detail: TaskDetail) -> Line:
    return [] if task == detail.node.id else [Span(f" · {role_name(detail.nodes[task])}", "muted")]
