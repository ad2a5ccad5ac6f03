"""An account's fullest window, as the header and the status bar show it."""

from typing import NamedTuple

from adeusage_tui.core.safe_text import printable
from adeusage_tui.core.windows import Level, Window, percent_text, tightest
from adeusage_tui.ledger.accounts import Account


class Tightest(NamedTuple):
    name: str
    window: str  # "5h"
    percent: int | None  # None once the window has reset, until the next reading
    level: Level | None  # None where the reading cannot vouch for room
    stale: bool

    @property
    def figure(self) -> str:
        return "?" if self.percent is None else percent_text(self.percent, self.stale)


def short_name(account: Account) -> str:
    return printable(account.id if account.id == account.provider else account.label)


def tightest_of(account: Account, current: list[Window], ended: list[Window]) -> Tightest:
    """The fullest of an account's windows. It must have at least one, current or ended."""
    if (window := tightest(current)) is None:
        return Tightest(short_name(account), ended[0].short, None, None, True)
    stale = window.stale or bool(ended)  # the window that ended may be the fullest by now
    level = None if stale and window.level == "ok" else window.level
    return Tightest(short_name(account), window.short, window.percent, level, stale)
