"""The fullest window of each account, for the header."""

from typing import NamedTuple

from adeusage_tui.core.text import printable
from adeusage_tui.core.windows import SIGNS, Level
from adeusage_tui.ledger.accounts import Account
from adeusage_tui.reports.limits import AccountLimits, account_limits
from adeusage_tui.reports.view import LedgerView


class Tightest(NamedTuple):
    account: Account
    name: str
    window: str  # "5h"
    percent: int | None  # None once the window has reset, until the next reading
    level: Level | None  # None where the reading cannot vouch for room
    stale: bool

    @property
    def figure(self) -> str:
        """`62%`, `93%!!`, `~40%` when stale, `?` when unknown."""
        if self.percent is None:
            return "?"
        return f"{'~' if self.stale else ''}{self.percent}%{SIGNS[self.level or 'ok']}"


def tightest_windows(view: LedgerView) -> list[Tightest]:
    """Leaves out accounts that have never had a reading."""
    return [_tightest(limits) for limits in account_limits(view) if limits.windows or limits.expired]


def short_name(account: Account) -> str:
    return printable(account.id if account.id == account.kind else account.label)


def _tightest(limits: AccountLimits) -> Tightest:
    account, window = limits.account, limits.tightest
    if window is None:
        return Tightest(account, short_name(account), limits.expired[0].short, None, None, True)
    stale = window.stale or bool(limits.expired)  # the window that ended may be the fullest by now
    level = None if stale and window.level == "ok" else window.level
    return Tightest(account, short_name(account), window.short, window.percent, level, stale)
