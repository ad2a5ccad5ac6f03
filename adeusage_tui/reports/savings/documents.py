"""Savings as `adeusage savings --json` and the Python API give them."""

from adeusage_tui.core.money import UNITS_PER_USD
from adeusage_tui.documents import savings as documents
from adeusage_tui.reports.savings.changes import Amount
from adeusage_tui.reports.savings.savings import AccountChange, Saving
from adeusage_tui.reports.savings.wording import detail_text


def saving_document(saving: Saving) -> documents.Saving:
    action = " ".join(dict.fromkeys(f"{one.name}: {one.change.action}" for one in saving.changes))
    changes = [_change_document(one) for one in saving.changes]
    low, high = _dollars(saving.amount)
    return documents.Saving(saving.id, low, high, saving.basis, action, list(saving.tasks), saving.title, changes)


def _change_document(one: AccountChange) -> documents.SavingChange:
    low, high = _dollars(one.change.amount)
    weekly_low, weekly_high = one.weekly or (None, None)
    return documents.SavingChange(
        provider=one.provider,
        account=one.account,
        person=one.person or None,
        title=one.change.title,
        low_usd=low,
        high_usd=high,
        low_weekly_share=weekly_low,
        high_weekly_share=weekly_high,
        action=one.change.action,
        details=[documents.SavingDetail(detail_text(part), *_dollars(part.amount)) for part in one.change.details],
    )


def _dollars(amount: Amount) -> tuple[float, float]:
    return amount.low / UNITS_PER_USD, amount.high / UNITS_PER_USD
