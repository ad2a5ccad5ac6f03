"""Keeps answers about the past while only the present changes."""

from collections.abc import Callable
from typing import TypeVar, cast

from adeusage_tui.core.clock import HOUR_MS, QUARTER_MS
from adeusage_tui.ledger.meta import changed_quarters
from adeusage_tui.query.view import LedgerView

T = TypeVar("T")


def cached_past(view: LedgerView, name: str, before: int, answer: Callable[[], T]) -> T:
    """For an answer that rests on what happened before `before`. It is kept for an hour at most."""
    stamp = (before, view.now // HOUR_MS)
    kept = cast("tuple[tuple[int, int], int, T] | None", view.memo.get(name))
    holds = kept and kept[0] == stamp and all(q >= before // QUARTER_MS for q in changed_quarters(view.db, kept[1]))
    value = kept[2] if kept and holds else answer()
    view.memo[name] = (stamp, view.revision, value)
    return value
