"""The tables whose columns follow from the row types in `core.rows`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from operator import attrgetter
from sqlite3 import Connection
from typing import Any, Generic, NamedTuple, TypeVar

from msgspec import Struct, json

from adeusage_tui.core.fields import Field, Rule, names_by_rule, stored_fields
from adeusage_tui.core.rows import Call, Root, RunningTotal, Task

Row = TypeVar("Row", bound=Struct)

# One parameter holds a whole list, so no list is too long for a statement.
IN_LIST = "IN (SELECT value FROM json_each(?))"


class ExtraTable(NamedTuple):
    """A table that the merge, `forget`, exports and sync cover. Its row type has an `at`, which picks its sync file.

    Its `Rule.ID` fields are its primary key, and rows are looked up by the first of them.
    """

    name: str
    record: str  # the `type` of its lines in an export
    row_type: type[Struct]
    call_key: str = ""  # the field that names the call with which a row is forgotten
    task_id: str = ""  # likewise for a task
    series: str = ""  # the field shared by rows that mean nothing without the earlier ones

    @property
    def key(self) -> tuple[str, ...]:
        return names_by_rule(self.row_type, Rule.ID)


# Totals outlive `forget`: they hold no names, and without them the forgotten part would come back as growth.
RUNNING_TOTALS = ExtraTable("running_totals", "total", RunningTotal, series="sum_key")
EXTRA_TABLES = [RUNNING_TOTALS]


def call_fields(shared: str) -> list[Field]:
    """The fields of a call that lie in the table `shared`, or with "" those that lie in `calls` itself."""
    return [field for field in stored_fields(Call) if field.stored.shared == shared]


def declared_columns() -> dict[str, Sequence[Field]]:
    """The fields that each table must have a column for."""
    return {
        "calls": call_fields(""),
        "origins": call_fields("origins"),
        "call_types": call_fields("call_types"),
        "tasks": stored_fields(Task),
        **{table.name: stored_fields(table.row_type) for table in EXTRA_TABLES},
    }


def column_list(fields: Iterable[Field]) -> str:
    return ", ".join(f'"{field.name}"' for field in fields)


def as_list(values: Iterable[int] | Iterable[str]) -> str:
    """The parameter for `IN_LIST`."""
    return json.encode(list(values)).decode()


def roots_by_id(db: Connection) -> dict[int, Root]:
    rows = db.execute("SELECT id, machine, provider, path FROM roots")
    return {number: Root(machine, provider, path) for number, machine, provider, path in rows}


def value_reader(fields: Sequence[Field], roots: Mapping[int, Root]) -> Callable[[Iterable[Any]], list[Any]]:
    """A function from what the columns of these fields hold to the fields' values."""
    readers: dict[type, Callable[[Any], Any]] = {bool: bool, Root: roots.__getitem__}
    conversions = [
        (index, readers.get(field.type, json.decode))
        for index, field in enumerate(fields)
        if field.type not in (int, str)
    ]

    def read(stored: Iterable[Any]) -> list[Any]:
        values = list(stored)
        for index, convert in conversions:
            values[index] = convert(values[index])
        return values

    return read


class Columns(Generic[Row]):
    """Turns a row type into the values of its columns, and back."""

    def __init__(self, row_type: type[Row]) -> None:
        fields = stored_fields(row_type)
        self.names = column_list(fields)
        self.marks = ", ".join("?" * len(fields))
        self._row_type = row_type
        self._types = [(index, field.type) for index, field in enumerate(fields) if field.type not in (int, str)]
        self._values_of = attrgetter(*(field.name for field in fields))

    def values(self, row: Row, root_id: Callable[[Root], int]) -> list[Any]:
        values = list(self._values_of(row))
        for index, type_ in self._types:
            if type_ is not bool:
                values[index] = root_id(values[index]) if type_ is Root else json.encode(values[index]).decode()
        return values

    def reader(self, roots: Mapping[int, Root]) -> Callable[[Iterable[Any]], Row]:
        read, make = value_reader(stored_fields(self._row_type), roots), self._row_type
        return lambda stored: make(*read(stored))


columns_of: Callable[[type[Struct]], Columns[Any]] = cache(Columns)
