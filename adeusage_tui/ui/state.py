"""What the user has chosen to look at, and the part of it that is kept from one run to the next."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import msgspec

from adeusage_tui.core.files import replacing
from adeusage_tui.query.filters import NO_FILTERS, Filters
from adeusage_tui.query.period_choice import PeriodChoice
from adeusage_tui.query.view import LedgerView

PAGES = ("overview", "usage", "limits", "tasks")
PERIOD_NAMES = {
    "today": "Today",
    "yesterday": "Yesterday",
    "7d": "7 days",
    "30d": "30 days",
    "90d": "90 days",
    "week": "Week",
    "month": "Month",
    "all": "All",
}


class Choices(NamedTuple):
    period: PeriodChoice = PeriodChoice()
    filters: Filters = NO_FILTERS
    between: tuple[int, int] | None = None  # moments that replace the period on the tasks page, such as one hour's
    task: str | None = None  # the one that the tasks page has open
    masked: bool = False

    def bounds(self, view: LedgerView) -> tuple[int, int]:
        if self.between:
            return self.between
        period = self.period.resolve(view)
        return period.start, period.end


class Remembered:
    """Only a convenience, so a file that cannot be read or written is passed over."""

    def __init__(self, data_dir: Path) -> None:
        self._path = data_dir / "dashboard.json"
        self._values = self._load()
        self._changed: dict[str, str] = {}

    def get(self, key: str, default: str = "") -> str:
        return self._values.get(key, default)

    def one_of(self, key: str, options: Sequence[str]) -> str:
        return self._values[key] if self._values.get(key) in options else options[0]

    def set(self, key: str, value: str) -> None:
        if self._values.get(key) != value:
            self._values[key] = self._changed[key] = value

    def save(self) -> None:
        """Only what was changed here, so that the choices made in another pane stay."""
        if self._changed:
            with suppress(OSError), replacing(self._path) as file:
                file.write(msgspec.json.encode(self._load() | self._changed))
            self._changed = {}

    def _load(self) -> dict[str, str]:
        with suppress(OSError, ValueError):
            return msgspec.json.decode(self._path.read_bytes(), type=dict[str, str])
        return {}


def opening_choices(remembered: Remembered, page: str | None, period: str | None) -> tuple[str, Choices]:
    """What the command line names, or else what was open last."""
    page, period = page or remembered.get("page"), period or remembered.get("period")
    return page if page in PAGES else "usage", Choices(
        PeriodChoice(period) if period in PERIOD_NAMES else PeriodChoice()
    )
