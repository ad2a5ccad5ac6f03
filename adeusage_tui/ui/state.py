"""What the user has chosen to look at, and the part of it that is kept from one run to the next."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from adeusage_tui.core.files import replacing
from adeusage_tui.query.filters import FIELDS, NO_FILTERS, Filters
from adeusage_tui.query.request import PeriodChoice, Request

PERIOD_NAMES = {
    "today": "Today",
    "yesterday": "Yesterday",
    "7d": "7 days",
    "30d": "30 days",
    "90d": "90 days",
    "week": "Week",
    "last-week": "Last week",
    "month": "Month",
    "last-month": "Last month",
    "all": "All",
}


class Choices(NamedTuple):
    """What a page is asked to show."""

    request: Request = Request()
    task: str | None = None  # the one that the tasks page has open

    def changed(self, **changes: Any) -> "Choices":
        """These choices with other values for `task` or for fields of the request."""
        task = changes.pop("task", self.task)
        return Choices(self.request._replace(**changes), task)


class Navigation:
    """The page in view with its choices, and the trail along which Escape leads back."""

    def __init__(self, page: str, choices: Choices) -> None:
        self.page = page
        self.choices = choices
        self.trail: list[tuple[str, Choices]] = []

    def show_page(self, page: str) -> None:
        """Turns to a tab, leaving behind the choices with which another page led here."""
        choices = next((choices for name, choices in self.trail if name != self.page), self.choices)
        self.page, self.choices, self.trail = page, choices.changed(between=None, task=None), []

    def choose_period(self, period: PeriodChoice) -> None:
        self.choices, self.trail = self.choices.changed(period=period, between=None, task=None), []

    def set_filter(self, field: str, value: Any) -> None:
        """Sets a filter here and, unlike one that a row sets, also wherever Escape leads."""

        def filtered(choices: Choices) -> Choices:
            return choices.changed(filters=choices.request.filters._replace(**{field: value}))

        self.choices, self.trail = filtered(self.choices), [(page, filtered(choices)) for page, choices in self.trail]

    def drill(self, page: str | None, choices: Choices) -> None:
        """Takes a step that `go_back` undoes."""
        if (step := (page or self.page, choices)) != (self.page, self.choices):
            self.trail.append((self.page, self.choices))
            self.page, self.choices = step

    def go_back(self) -> None:
        """Undoes the last step or, where there is none, drops the filters."""
        self.page, self.choices = (
            self.trail.pop() if self.trail else (self.page, Choices(Request(self.choices.request.period)))
        )


class Mask:
    """While it is on, replaces each private name with an alias such as "project 1", for screen sharing."""

    def __init__(self) -> None:
        self.is_on = False
        self._aliases: dict[str, dict[str, str]] = {}

    def __call__(self, noun: str, name: str) -> str:
        if not (self.is_on and name):
            return name
        aliases = self._aliases.setdefault(noun, {})
        return aliases.setdefault(name, f"{noun} {len(aliases) + 1}")

    def of_filter(self, field: str, name: str) -> str:
        """A filter's value as it may be shown.

        Models, CLIs and accounts are not private, but a machine can name a person.
        """
        return name if field in ("models", "providers", "accounts") else self(FIELDS[field].name, name)


class Remembered:
    """Settings kept between runs. They are a convenience, so a file that cannot be used is passed over."""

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
        """Writes only what was changed here, so that the choices made in another pane stay."""
        if self._changed:
            with suppress(OSError), replacing(self._path) as file:
                file.write(msgspec.json.encode(self._load() | self._changed))
            self._changed = {}

    def _load(self) -> dict[str, str]:
        with suppress(OSError, ValueError):
            return msgspec.json.decode(self._path.read_bytes(), type=dict[str, str])
        return {}


def opening(
    remembered: Remembered,
    pages: Sequence[str],
    page: str | None,
    period: str | PeriodChoice | None,
    filters: Filters = NO_FILTERS,
) -> Navigation:
    """The page, period and filters that the command line names, or else the page and period that were open last."""
    page, period = page or remembered.get("page"), period or remembered.get("period")
    if isinstance(period, str):
        period = PeriodChoice(period) if period in PERIOD_NAMES else PeriodChoice()
    return Navigation(page if page in pages else "usage", Choices(Request(period, filters)))


def next_option(current: str, options: Sequence[str]) -> str:
    """The option after `current`, and after the last the first. It is the first too if `current` is not on offer."""
    return options[(options.index(current) + 1) % len(options) if current in options else 0]
