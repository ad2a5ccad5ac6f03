"""Claude Code deletes old transcripts when it starts."""

from pathlib import Path

from msgspec import Struct

from adeusage_tui.sources.kit.records import decode_neighbour
from adeusage_tui.sources.kit.source import Retention


class _Settings(Struct, rename="camel"):
    cleanup_period_days: float | None = None


def retention_of(folder: Path) -> Retention | None:
    days = (decode_neighbour(folder / "settings.json", _Settings) or _Settings()).cleanup_period_days
    return Retention(days if days and days >= 1 else 30, "cleanupPeriodDays", "settings.json")
