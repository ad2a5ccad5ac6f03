"""Which calls a report is about, besides their time."""

from collections.abc import Callable, Iterable
from operator import attrgetter
from typing import NamedTuple, Protocol, TypedDict, TypeVar

from adeusage_tui.query.origins import Origin


class Filterable(Protocol):
    """A call or a sum of calls."""

    @property
    def origin(self) -> Origin: ...
    @property
    def model(self) -> str: ...


class SampleCall(NamedTuple):
    """As much of a call as the filters look at, to test an origin or a model against them."""

    origin: Origin
    model: str = ""


T = TypeVar("T", bound=Filterable)


class TypedName(str):
    """A name as the user typed it, perhaps with `*`. `Request.resolve` puts the values that it matches in its place."""

    __slots__ = ()


class Filters(NamedTuple):
    """For each field, the values that are kept. None lets everything through."""

    accounts: tuple[str, ...] | None = None
    machines: tuple[str, ...] | None = None  # names
    providers: tuple[str, ...] | None = None
    models: tuple[str, ...] | None = None
    projects: tuple[str, ...] | None = None  # folders
    branches: tuple[str, ...] | None = None
    clients: tuple[str, ...] | None = None
    people: tuple[str, ...] | None = None  # the user's own calls have the empty name

    def keep(self, items: list[T]) -> list[T]:
        for field, values in self.in_force().items():
            wanted, value_of = frozenset(values), FIELDS[field].value_of
            items = [item for item in items if value_of(item) in wanted]
        return items

    def own(self) -> "Filters":
        """These filters, narrowed to the user's own calls. Only those count toward budgets, plans and agents."""
        return self._replace(people=("",) if self.people is None or "" in self.people else ())

    def in_force(self) -> dict[str, tuple[str, ...]]:
        return {field: values for field, values in zip(self._fields, self, strict=True) if values is not None}


NO_FILTERS = Filters()


NameOrNames = str | Iterable[str] | None


class MoreFilterArguments(TypedDict, total=False):
    """The filters that came after `accounts` and `machines`, which the API's released signatures name one by one."""

    projects: NameOrNames
    branches: NameOrNames
    models: NameOrNames
    providers: NameOrNames
    clients: NameOrNames
    people: NameOrNames


class FilterArguments(MoreFilterArguments, total=False):
    """The filters as keyword arguments. Each takes one name or many, in any letter case and with `*`."""

    accounts: NameOrNames
    machines: NameOrNames


class FilterField(NamedTuple):
    """What calls can be filtered and grouped by."""

    name: str  # of its option and of its grouping
    value_of: Callable[[Filterable], str]
    blank: str  # what the empty value is called

    @property
    def title(self) -> str:
        return "CLI" if self.name == "provider" else self.name

    @property
    def heading(self) -> str:
        return self.title[0].upper() + self.title[1:]


# By their names in `Filters`, in the order in which they are shown.
FIELDS = {
    "clients": FilterField("client", attrgetter("origin.project.client"), "(no client)"),
    "projects": FilterField("project", attrgetter("origin.project.folder"), "(no folder)"),
    "branches": FilterField("branch", attrgetter("origin.branch"), "(no branch)"),
    "models": FilterField("model", attrgetter("model"), "(no model)"),
    "providers": FilterField("provider", attrgetter("origin.provider"), "(no CLI)"),
    "accounts": FilterField("account", attrgetter("origin.account"), "(no account)"),
    "machines": FilterField("machine", attrgetter("origin.machine"), "(no machine)"),
    "people": FilterField("person", attrgetter("origin.person"), "(me)"),
}
