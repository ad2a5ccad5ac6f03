"""How much of each plan is left."""

import os
from typing import NamedTuple

from adeusage_tui.core.readings import CREDITS, EXTRA_USAGE, PLAN, SESSION_COST, Attempt, ExtraUsage
from adeusage_tui.core.safe_text import printable
from adeusage_tui.core.windows import Window, merged_windows, tightest
from adeusage_tui.ledger.accounts import Account, stored_roots
from adeusage_tui.ledger.limits import fact_of, fresh_start, last_attempt, latest_readings
from adeusage_tui.probes.commands import ALWAYS_SHOWN, PROBED, obstacle_of
from adeusage_tui.probes.errors import NO_PLAN, Unavailable, explain
from adeusage_tui.probes.schedule import retry_at
from adeusage_tui.query.filters import Filters
from adeusage_tui.query.view import LedgerView
from adeusage_tui.scan.folders import CliFolder
from adeusage_tui.sources.registry import SOURCES
from adeusage_tui.text.paths import short_path


class AccountLimits(NamedTuple):
    """All that is known of one account's plan."""

    account: Account
    title: str  # "Claude Code", or "Claude Code · Day job"
    plan: str | None
    windows: list[Window]
    expired: list[Window]  # their reset has passed, so how they stand is unknown
    checked_at: int | None
    source: str | None
    credits: str | None
    extra_usage: ExtraUsage | None
    session_usd: float | None
    unavailable: Unavailable | None
    retry_at: int | None  # when a failed probe is tried again
    probes_off: bool  # by the config, or since the account's folder is not one of this machine's
    has_no_plan: bool  # its login is known to have no limits
    never_had: bool  # there is no sign that the user has this CLI

    @property
    def tightest(self) -> Window | None:
        return tightest(self.windows)

    @property
    def extra_usage_name(self) -> str:
        """Where a cap is the only limit, what it counts is no extra."""
        return "extra usage" if any(not window.scope for window in (*self.windows, *self.expired)) else "spent"


def account_limits(view: LedgerView) -> list[AccountLimits]:
    """The limits of each account whose CLI has any.

    One whose folder is not read here is listed only while a reading of it holds.
    """
    roots, accounts = stored_roots(view.db), view.accounts()
    owners = {(row.machine, row.provider, row.path): row.account for row in roots}
    folders: dict[str, CliFolder] = {}
    for folder in (one for one in view.folders if not one.source.is_call_log):  # a log may bear a CLI's name
        root, provider = folder.root, folder.root.provider
        if provider in ALWAYS_SHOWN or (provider in PROBED and (folder.named or os.path.isdir(folder.path))):
            owner = owners.get((root.machine, provider, root.path))
            if not owner:  # before the first scan
                owner = folder.named.id if folder.named else provider
                accounts.setdefault(owner, Account(owner, provider, owner if folder.named else folder.source.label))
            folders.setdefault(owner, folder)
    cards = []
    for account in accounts.values():
        if account.provider in PROBED:
            own_roots = [row.id for row in roots if row.account == account.id]
            card = _card(view, account, SOURCES[account.provider].label, own_roots, folders.get(account.id))
            if card.windows or account.id in folders:
                cards.append(card)
    return sorted(
        cards, key=lambda card: (PROBED.index(card.account.provider), card.account.id != card.account.provider)
    )


def chosen_accounts(view: LedgerView, filters: Filters) -> tuple[str, ...] | None:
    """The ids that the filters on accounts and providers keep, or None for all."""
    if filters.providers is None:
        return filters.accounts
    of_providers = (account.id for account in view.accounts().values() if account.provider in filters.providers)
    known = dict.fromkeys((*of_providers, *filters.providers))  # a default account has its CLI's id
    return tuple(account for account in known if filters.accounts is None or account in filters.accounts)


def may_probe(view: LedgerView, folder: CliFolder) -> bool:
    return view.config.limits.probe and (folder.named is None or folder.named.probe)


def _card(view: LedgerView, account: Account, cli: str, roots: list[int], folder: CliFolder | None) -> AccountLimits:
    since = max((fresh_start(view.db, root) for root in roots), default=0)

    def fact(name: str) -> str | None:
        found = fact_of(view.db, roots, name)
        return printable(found.value) if found and found.value and found.at > since else None

    windows, expired = merged_windows(latest_readings(view.db, roots, view.now), view.now)
    newest = max(windows or expired, key=lambda window: window.checked_at, default=None)
    probed = folder is not None and may_probe(view, folder)
    attempt = last_attempt(view.db, roots) if probed else None
    is_absent = folder is not None and not (folder.named or newest or os.path.isdir(folder.path))
    cause = _failure_cause(view, folder, attempt, windows) if folder and (probed or not windows) else ""
    if cause == "cloud":  # unlike a key in the environment, this never stands beside a plan that is in use
        windows, expired = [], []
    path = printable(short_path(folder.path, view.places.home)) if folder else ""
    extra_usage, session_cost = fact(EXTRA_USAGE), fact(SESSION_COST)
    return AccountLimits(
        account=account,
        title=printable(cli if account.label == cli else f"{cli} · {account.label}"),
        plan=None if cause in NO_PLAN else fact(PLAN),
        windows=windows,
        expired=expired,
        checked_at=newest.checked_at if newest else attempt.at if attempt else None,
        source=newest.source if newest else "probe" if attempt else None,
        credits=fact(CREDITS),
        extra_usage=ExtraUsage.from_text(extra_usage) if extra_usage else None,
        session_usd=float(session_cost) if session_cost else None,
        unavailable=explain(cause, account.provider, cli, path) if cause else None,
        retry_at=retry_at(attempt) if attempt and cause and cause == attempt.cause else None,
        probes_off=not probed,
        has_no_plan=cause in NO_PLAN and not windows,
        never_had=is_absent and cause == "no-command" and account not in view.accounts_with_calls(),
    )


def _failure_cause(view: LedgerView, folder: CliFolder, attempt: Attempt | None, windows: list[Window]) -> str:
    """Why an account has no reading, or "". A failed probe does not count while turns bring fresh readings."""
    fresh_at = max((window.checked_at for window in windows if not window.stale), default=0)
    if obstacle := obstacle_of(folder.source, folder.path, folder.is_default, view.places):
        return "" if fresh_at else obstacle
    return attempt.cause if attempt and attempt.at >= fresh_at else ""
