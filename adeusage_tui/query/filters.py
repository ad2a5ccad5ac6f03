"""Which calls a report is about, besides their time."""

from collections.abc import Callable
from operator import attrgetter
from typing import NamedTuple, Protocol, TypeVar

from adeusage_tui.query.origins import Origin


class Filterable(Protocol):
    """A call or a sum of calls."""

    @property
    def origin(self) -> Origin: ...
    @property
    def model(self) -> str: ...


T = TypeVar("T", bound=Filterable)


class Filters(NamedTuple):
    """For each field, the values that are kept. None lets everything through."""

    accounts: tuple[str, ...] | None = None
    machines: tuple[str, ...] | None = None  # names
    providers: tuple[str, ...] | None = None
    models: tuple[str, ...] | None = None
    projects: tuple[str, ...] | None = None  # folders

    def keep(self, items: list[T]) -> list[T]:
        for field, value_of in _VALUE_OF.items():
            if (wanted := getattr(self, field)) is not None:
                items = [item for item in items if value_of(item) in wanted]
        return items


NO_FILTERS = Filters()

_VALUE_OF: dict[str, Callable[[Filterable], str]] = {
    "accounts": attrgetter("origin.account"),
    "machines": attrgetter("origin.machine"),
    "providers": attrgetter("origin.provider"),
    "models": attrgetter("model"),
    "projects": attrgetter("origin.project.folder"),
}
