"""What the dashboard shows above every page."""

from typing import NamedTuple

from adeusage_tui.core.money import Currency
from adeusage_tui.core.safe_text import Masker
from adeusage_tui.ledger.accounts import Account
from adeusage_tui.probes.tightest import Tightest, tightest_of
from adeusage_tui.query.periods import Period
from adeusage_tui.query.request import PeriodChoice
from adeusage_tui.query.typed_names import unused_fields
from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.agents.states import AgentCounts, agent_states, counts_of
from adeusage_tui.reports.health.warnings import warnings_of
from adeusage_tui.reports.limits.accounts import account_limits
from adeusage_tui.reports.limits.gauges import budget_gauges
from adeusage_tui.scan.scanner import ScanStatus


class HeaderFigures(NamedTuple):
    now: int
    scan: ScanStatus
    call_span: tuple[int, int] | None
    warnings: list[str]
    period: Period
    accounts: dict[str, Account]
    tightest: list[Tightest]
    currency: Currency
    agents: AgentCounts = AgentCounts()
    unused_fields: frozenset[str] = frozenset()


def tightest_budget(view: LedgerView, mask: Masker | None = None) -> Tightest | None:
    if not (gauge := max(budget_gauges(view, mask), key=lambda gauge: gauge.window.used, default=None)):
        return None
    return tightest_of(Account("budget", "", "budget"), [gauge.window._replace(stale=gauge.partial)], [])


def header_figures(view: LedgerView, choice: PeriodChoice, mask: Masker | None = None) -> HeaderFigures:
    limited = [own for own in account_limits(view) if own.windows or own.expired]
    tightest = [tightest_of(own.account, own.windows, own.expired) for own in limited]
    tightest += filter(None, [tightest_budget(view, mask)])
    period = choice.resolve(view)
    agents = counts_of(state.activity for state in agent_states(view))
    span, warnings = view.call_span(), warnings_of(view)
    return HeaderFigures(
        view.now,
        view.scan,
        span,
        warnings,
        period,
        view.accounts(),
        tightest,
        view.currency,
        agents,
        unused_fields(view),
    )


def account_labels(view: LedgerView) -> dict[str, str]:
    """The labels of the accounts with calls, by id. One with a name of its own also says which CLI it is for."""
    return {
        account.id: account.label if account.id == account.provider else f"{account.label} ({account.provider})"
        for account in view.accounts_with_calls()
    }
