"""Whether a script may start more work: the answer of `adeusage check`."""

from collections.abc import Collection

from adeusage_tui.core.pace import used_percent
from adeusage_tui.documents.limits import AccountCheck, Check, CheckState
from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.limits.accounts import AccountLimits, account_limits
from adeusage_tui.reports.limits.answers import (
    covers_account,
    deciding_gauges,
    first_doubtful,
    name_of,
    why_doubted,
    why_full,
    why_unread,
)
from adeusage_tui.reports.limits.gauges import Gauge, account_gauges, budget_gauges

_BEST_FIRST: tuple[CheckState, ...] = ("room", "unknown", "no-room")


def check_of(view: LedgerView, accounts: Collection[str] | None, min_left: float) -> Check:
    """Whether one of the accounts has `min_left` percent left in every window, and no budget is spent."""
    budgets = budget_gauges(view)
    known = account_limits(view)
    chosen = [own for own in known if (own.account.id in accounts if accounts else not own.never_had)]
    # A login without limits always has room, but the work may run on another. So it counts only if named, or alone.
    if not accounts and not all(own.has_no_plan for own in chosen):
        chosen = [own for own in chosen if not own.has_no_plan]
    checks = [_of_account(view, own, budgets, min_left) for own in chosen]
    # An account that has neither readings nor calls is ignored, or it would make the answer "unknown".
    in_use = {own.account.id for own in chosen if own.windows or own.expired} | set(accounts or ())
    in_use |= {account.id for account in view.accounts_with_calls()}
    if accounts or not any(check.account in in_use for check in checks):
        for account in sorted(set(accounts or in_use) - {own.account.id for own in known}):
            checks.append(_by_budgets(view, account, budgets, "its CLI reports no limits"))
    deciders = [check for check in checks if check.account in in_use] or checks
    shared = [gauge for gauge in budgets if gauge.budget and not gauge.budget.account]
    if spent := [gauge for gauge in shared if gauge.is_full]:
        last = max(spent, key=lambda gauge: gauge.window.ends_at)
        return Check("no-room", why_full(view.locale, last), None, last.window.resets_at, checks)
    if not deciders:
        return Check("unknown", "no account has a reading", None, None, checks)
    best = min(deciders, key=lambda check: (_BEST_FIRST.index(check.state), -(check.left_percent or 0)))
    if best.state == "room" and (unsure := first_doubtful(shared)):
        return Check("unknown", why_doubted(view.locale, unsure), None, None, checks)
    if best.state == "room":
        return Check("room", f"{best.account}: {best.reason}", best.account, None, checks)
    reason = "; ".join(f"{check.account}: {check.reason}" for check in deciders)
    room_at = min((check.room_at for check in deciders if check.room_at), default=None)
    return Check(best.state, reason, None, room_at, checks)


def _of_account(view: LedgerView, limits: AccountLimits, budgets: list[Gauge], min_left: float) -> AccountCheck:
    account, locale, gauges = limits.account.id, view.locale, account_gauges(view, limits)
    own = deciding_gauges(gauges)
    own_budgets = [gauge for gauge in budgets if gauge.budget and gauge.budget.account == account]
    counted = [gauge for gauge in gauges if gauge.window.stops != "nothing" and not gauge.expired]
    fullest = min(counted, key=lambda gauge: gauge.left, default=None)
    left = used_percent(fullest.left) if fullest else None
    # Only a reset empties a window, so an old reading is enough for a no.
    short = [gauge for gauge in counted if gauge.is_full or _exactly_left(gauge) < min_left]
    if stopping := [*short, *(gauge for gauge in own_budgets if gauge.is_full)]:
        last = max(stopping, key=lambda gauge: gauge.window.ends_at)
        little = f"{_exactly_left(last):g}% left of {name_of(last)}, less than {min_left:g}%"
        reason = why_full(locale, last) if last.is_full else little
        return AccountCheck(account, "no-room", reason, left, last.window.resets_at)
    if limits.has_no_plan:
        return _by_budgets(view, account, budgets, "this login has no plan limits")
    if not (own and fullest):
        return AccountCheck(account, "unknown", why_doubted(locale, own[0]) if own else why_unread(limits), left, None)
    if unsure := first_doubtful(own) or first_doubtful(own_budgets):
        return AccountCheck(account, "unknown", why_doubted(locale, unsure), left, None)
    return AccountCheck(account, "room", f"{left}% left of {name_of(fullest)}", left, None)


def _by_budgets(view: LedgerView, account: str, budgets: list[Gauge], why: str) -> AccountCheck:
    """The answer for an account that has no limits to go by. `why` says so, and begins the reason."""
    own = [gauge for gauge in budgets if covers_account(gauge, account)]
    if spent := next((gauge for gauge in own if gauge.is_full), None):
        return AccountCheck(account, "no-room", why_full(view.locale, spent), None, spent.window.resets_at)
    if not own:
        return AccountCheck(account, "unknown", f"{why}, and no budget is set", None, None)
    if unsure := first_doubtful(own):
        return AccountCheck(account, "unknown", why_doubted(view.locale, unsure), None, None)
    return AccountCheck(account, "room", f"{why}, and no budget is spent", None, None)


def _exactly_left(gauge: Gauge) -> float:
    """The percentage that is left, unrounded: 4.6% is shown as 5%, but is not at least 5%."""
    return round(100 * (1 - gauge.window.used), 2)
