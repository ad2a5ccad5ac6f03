"""What `adeusage savings --json` lists."""

from typing import Literal

from adeusage_tui.documents.base import Document

SavingBasis = Literal["exact", "replay", "upper-bound"]


class SavingDetail(Document):
    name: str
    low_usd: float
    high_usd: float


class SavingChange(Document):
    provider: str
    account: str
    person: str | None
    title: str
    low_usd: float
    high_usd: float
    low_weekly_share: float | None
    high_weekly_share: float | None
    action: str
    details: list[SavingDetail]


class Saving(Document):
    id: str
    low_usd: float
    high_usd: float
    basis: SavingBasis
    action: str
    tasks: list[str]
    title: str
    changes: list[SavingChange]
