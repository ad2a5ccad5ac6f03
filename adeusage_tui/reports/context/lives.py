"""What single items cost over their lives: once when first sent, and again in each call that carried them."""

from collections.abc import Sequence
from typing import NamedTuple

from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.context.labels import Accuracy, Label
from adeusage_tui.reports.context.threads import Selected

SMALLEST_ITEM = 500  # tokens


class ItemLife(NamedTuple):
    """One item of a context, with what it cost in all the calls that sent it."""

    label: Label
    task: str
    turn: int  # of the call that first sent it
    at: int
    tokens: int
    calls: int  # the selected ones that sent it
    cost: int  # in those, without rebuilds
    accuracy: Accuracy


def item_lives(view: LedgerView, selected: Sequence[Selected]) -> list[ItemLife]:
    """The items that these calls sent, most expensive first. Small ones and the base prompt are left out."""
    lives = [life for own in view.memo.for_each("item lives", selected, lives_of).values() for life in own]
    lives.sort(key=lambda life: life.cost, reverse=True)
    return lives


def lives_of(selected: Selected, smallest: int = SMALLEST_ITEM) -> list[ItemLife]:
    """The items of one thread that have at least `smallest` tokens, latest first."""
    thread, chosen, lives = selected.thread, set(selected.steps), []
    calls, read = 0, 0.0  # how often a token of this step is sent from here on, and what that costs
    for turn, step in zip(range(len(thread.steps), 0, -1), reversed(thread.steps), strict=True):
        if step.aside:
            continue
        if is_chosen := step in chosen:
            calls, read = calls + 1, read + step.read
        for one in step.added:
            if one.tokens >= smallest and calls and _is_an_item(label := one.attribution.label):
                cost = round(one.tokens * read) + one.premium * is_chosen
                lives.append(
                    ItemLife(label, thread.task, turn, step.at, one.tokens, calls, cost, one.attribution.accuracy)
                )
        if step.kept != 1:
            calls, read = calls if step.kept else 0, read * step.kept
    return lives


def _is_an_item(label: Label) -> bool:
    """Thinking has no life of its own, since any turn may drop it."""
    return label.kind not in ("base", "unattributed") and label != ("output", "thinking")
