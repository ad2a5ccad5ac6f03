"""The savings page's tables: the savings, where the money went, and the tasks behind either."""

from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple

from adeusage_tui.query.tally import Tally
from adeusage_tui.reports.context.groups import PartGroup
from adeusage_tui.reports.context.labels import CAUSES, Label, accuracy_text, label_text
from adeusage_tui.reports.savings.listing import SavingsListing, TaskBehind, Topic
from adeusage_tui.reports.savings.savings import Saving, Savings
from adeusage_tui.reports.savings.wording import amount_text, nothing_to_save, roughly_shares, share_of_cost
from adeusage_tui.text.figures import roughly, share_text
from adeusage_tui.ui.drawing.group_inks import GROUP_INKS
from adeusage_tui.ui.drawing.lines import Line, Span, text_of
from adeusage_tui.ui.widgets.columns import Column
from adeusage_tui.ui.widgets.table import Table
from adeusage_tui.ui.wording import Wording, how_known


class SavingsTable(Table[Saving]):
    """It has no sum row, since savings overlap."""

    enter_label = "Tasks"

    def __init__(self) -> None:
        super().__init__([], attrgetter("id"), sort="-saves", id="savings", classes="panel")
        self.set_title("What would have saved money")

    def show_savings(self, found: Savings, words: Wording) -> None:
        money, high = words.money, attrgetter("amount.high")

        def saves(saving: Saving) -> Line:
            return [Span(amount_text(saving.amount, money), "good bold" if saving.amount.low > 0 else "good")]

        def exported(saving: Saving) -> str:
            return " to ".join(dict.fromkeys(f"{money.amount(end):.2f}" for end in saving.amount))

        def share(saving: Saving) -> str:
            return share_of_cost(saving.amount, found.spent)

        def week(saving: Saving) -> Line:
            """Each plan has its own week, so this is that of the account that would save most."""
            if not (weekly := saving.changes[0].weekly):
                return []
            return [Span(roughly_shares(*weekly)), Span(f" {saving.changes[0].account}" * is_of_several, "muted")]

        def week_share(saving: Saving) -> float | None:
            return weekly[1] if (weekly := saving.changes[0].weekly) else None

        is_of_several = len({one.name for saving in found.savings for one in saving.changes}) > 1
        weeks: list[Column[Saving]] = [Column("week", "Of weekly limit", week_share, week, "text", priority=30)]
        self.empty = nothing_to_save(found.spent)
        self.set_columns(
            [
                Column("saves", "Saves", high, saves, priority=90, export=exported, unit=money.code),
                Column("change", "Change", attrgetter("title"), kind="name", width=30),
                Column("share", "Of cost", lambda saving: high(saving) / found.spent.cost, share, priority=40),
                Column("basis", "How known", attrgetter("basis"), lambda s: how_known(s.basis), "text", 60),
                Column("tasks", "Tasks", lambda saving: len(saving.tasks), priority=35),
                *(weeks if any(map(week_share, found.savings)) else []),
            ]
        )
        self.show(found.savings)
        self.styles.max_height = max(len(found.savings), 3) + 3


class PartRow(NamedTuple):
    topic: Topic
    name: str
    cost: int
    accuracy: str = ""
    parts: Sequence["PartRow"] = ()


class PartsTable(Table[PartRow]):
    enter_label = "Tasks"

    def __init__(self) -> None:
        super().__init__([], attrgetter("topic"), attrgetter("parts"), _sum_row, "-cost", id="parts", classes="panel")
        self.empty = "No calls in this period"

    def show_groups(self, groups: Sequence[PartGroup], spent: Tally, words: Wording) -> None:
        money = words.money

        def name(row: PartRow) -> Line:
            is_group = row.topic.group and not row.topic.label
            return [*([Span("■ ", GROUP_INKS[row.topic.group])] if is_group else []), Span(row.name)]

        def cost(row: PartRow) -> str:
            text = money.show(row.cost, partial=spent.is_partial and not (row.topic.group and row.cost))
            return roughly(text) if row.accuracy == "estimated" else text

        def share(row: PartRow) -> float | None:
            return row.cost / spent.cost if spent.cost and row.topic.group else None

        def percent(row: PartRow) -> str:
            return "" if (value := share(row)) is None else share_text(value)

        def exported(row: PartRow) -> float | None:
            return money.sheet_amount(row.cost) if spent.cost else None

        self.set_title(f"Where the {words.cost(spent)} went" if spent.cost else "Where the money went")
        self.set_columns(
            [
                Column("part", "Part", attrgetter("name"), name, "name", width=24),
                Column("cost", "Cost", attrgetter("cost"), cost, priority=90, export=exported, unit=money.code),
                Column("share", "Share", share, percent, priority=60),
                Column("bar", "", share, lambda row: GROUP_INKS.get(row.topic.group, ""), "bar", priority=30),
                Column("basis", "How known", attrgetter("accuracy"), lambda row: how_known(row.accuracy), "text", 40),
            ]
        )
        self.show([_group_row(group, words) for group in groups])

    def action_fold(self, folded: bool | None, index: int | None = None) -> None:
        super().action_fold(folded, index)
        self.fit_rows()

    def fit_rows(self) -> None:
        """Leaves the chart the height that the rows do not need."""
        is_above_chart = self.parent and self.parent.has_class("-several")
        self.styles.max_height = max(len(self.shown), 4) + 4 if is_above_chart else None


def _group_row(group: PartGroup, words: Wording) -> PartRow:
    parts = [
        PartRow(Topic(group=group.name, label=part.label), _part_name(part.label, words), part.cost, part.accuracy)
        for part in group.parts
    ]
    is_plain = [part.name for part in parts] == [group.name]
    accuracy = accuracy_text(group.parts[0].label, group.accuracy)
    return PartRow(Topic(group=group.name), group.name, group.cost, accuracy, () if is_plain else parts)


def _part_name(label: Label, words: Wording) -> str:
    return CAUSES[label.name].capitalize() if label.kind == "rebuild" else label_text(label, words.mask)


def _sum_row(rows: Sequence[PartRow]) -> PartRow:
    return PartRow(Topic(), "Total", sum(row.cost for row in rows))


class TasksBehindTable(Table[TaskBehind]):
    def __init__(self) -> None:
        super().__init__([], attrgetter("node.id"), sort="-amount", empty="No task", id="behind", classes="panel")

    def show_tasks(self, listing: SavingsListing, topic: Topic, words: Wording) -> None:
        money = words.money

        def name(task: TaskBehind) -> str:
            return text_of(words.task(task.node))

        def amount(task: TaskBehind) -> Line:
            return [Span(amount_text(task.amount, money), "good" if topic.saving else "")]

        def of_cost(task: TaskBehind) -> float:
            return money.sheet_amount(task.cost)

        def of_amount(task: TaskBehind) -> float:
            return money.sheet_amount(task.amount.high)

        def ended(task: TaskBehind) -> Line:
            return [Span(words.ago(task.node.ended_at), "muted")]

        titles = (saving.title for saving in listing.found.savings if saving.id == topic.saving)
        title = next(titles, label_text(topic.label, words.mask) if topic.label else topic.group)
        self.set_title(f"Tasks behind: {title}" if title else "Tasks", "esc Back")
        self.set_columns(
            [
                Column("amount", "Saves" if topic.saving else "Spent", of_amount, amount, priority=90, unit=money.code),
                Column("task", "Task", name, lambda task: words.task(task.node), "name", width=20),
                Column("model", "Model", attrgetter("node.model"), lambda t: words.model(t.node.model), "name", 20, 12),
                Column("cost", "Its cost", of_cost, lambda task: money.show(task.cost), priority=60, unit=money.code),
                Column("last", "Last call", attrgetter("node.ended_at"), ended, priority=40),
            ]
        )
        self.show(listing.tasks)
