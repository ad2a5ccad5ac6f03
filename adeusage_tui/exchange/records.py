"""The records of an export. Their JSON names are a promise: docs/export-formats.md lists them."""

from collections.abc import Callable, Mapping
from functools import reduce
from operator import attrgetter, or_
from typing import Annotated, Any, Final, Generic, Literal

from msgspec import NODEFAULT, Meta, Struct, defstruct, field

from adeusage_tui.core.fields import YEAR_3000_MS, Count, Duration, Field, Key, Name, Text, Time, stored_fields
from adeusage_tui.core.rows import NO_DURATION, Call, Root, Task
from adeusage_tui.ledger.folders import State
from adeusage_tui.ledger.tables import EXTRA_TABLES, Row

FORMAT = "adeusage-export"
VERSION: Final = 2

# Text, because most JSON readers round a 64-bit number.
KeyText = Annotated[str, Meta(pattern="^[0-9a-f]{16}$", max_length=16)]


class Record(Struct, tag_field="type", rename="camel", omit_defaults=True, gc=False):
    pass


class Header(Record, tag="header"):
    format: str
    version: Literal[1, 2]
    machine: Name  # the one that wrote the file
    exported_at: Time
    person: Text = ""  # who wrote it


class MachineRecord(Record, tag="machine"):
    id: Name
    name: Name
    person: Text = ""


class AccountRecord(Record, tag="account"):
    id: Name
    kind: Name
    label: Text
    color: Annotated[str, Meta(pattern="^#[0-9a-fA-F]{6}$", max_length=7)] | None = None


class RootRecord(Record, tag="root"):
    number: Count  # by which the file's tasks and calls name it
    machine: Name
    provider: Name
    path: Text
    account: Text = ""


class TombstoneRecord(Record, tag="tombstone"):
    key: KeyText
    reason: Literal["forgotten", "rejected"] = "forgotten"
    reader_version: Count = 0


class RowRecord(Record):
    """A call, a task or a row of an extra table. `RowFormat` makes the type for each."""


class FolderRecord(Record, tag="folder"):
    machine: Name
    path: Text
    repository: Text
    remote: Text = ""
    state: State = ""


class End(Record, tag="end"):
    sha256: str


NameRecord = MachineRecord | AccountRecord | RootRecord
BodyRecord = NameRecord | TombstoneRecord | FolderRecord | RowRecord


def key_text(key: int) -> str:
    return key.to_bytes(8, signed=True).hex()


def key_number(text: str) -> int:
    return int.from_bytes(bytes.fromhex(text), signed=True)


Convert = Callable[[Any], Any]


class RowFormat(Generic[Row]):
    """Makes the record type for a row type from its declared fields, and converts between the two."""

    def __init__(self, tag: str, row_type: type[Row]) -> None:
        self._row_type = row_type
        self._fields = stored_fields(row_type)
        self._values_of = attrgetter(*(one.name for one in self._fields))
        # In the row's order, so that values go over by position. `root` is required, and so must come first.
        self._order = sorted(range(len(self._fields)), key=lambda index: not _is_required(self._fields[index]))
        declared = [_record_field(self._fields[index]) for index in self._order]
        self.record_type: Any = defstruct(f"{row_type.__name__}Record", declared, bases=(RowRecord,), tag=tag)

    def writer(self, root_numbers: Mapping[Root, int], private: bool) -> Callable[[Row], RowRecord]:
        values_of = attrgetter(*(self._fields[index].name for index in self._order))
        fields = [self._fields[index] for index in self._order]
        return _converter(values_of, [_to_record(one, root_numbers, private) for one in fields], self.record_type)

    def reader(self, roots: Mapping[int, Root], private: bool) -> Callable[[RowRecord], Row]:
        return _converter(self._values_of, [_to_row(one, roots, private) for one in self._fields], self._row_type)


def _converter(values_of: Convert, conversions: list[Convert | None], make: Callable[..., Any]) -> Convert:
    needed = [(index, convert) for index, convert in enumerate(conversions) if convert]

    def converted(source: object) -> Any:
        values = list(values_of(source))
        for index, convert in needed:
            values[index] = convert(values[index])
        return make(*values)

    return converted


def _is_required(one: Field) -> bool:
    return one.is_required or one.type is Root


def _record_field(one: Field) -> tuple[str, Any, Any]:
    values, default = one.values, one.default
    if one.type is Root:
        values, default = Count, NODEFAULT
    elif values == Key:
        values, default = (KeyText, NODEFAULT) if one.is_required else (KeyText | None, None)
    elif values == Duration:
        values, default = Duration | None, None
    first, *others = one.name.split("_")
    camel_case = first + "".join(map(str.capitalize, others))  # msgspec's own would give `cacheWrite1H`
    return one.name, values, field(default=default, name=one.stored.json_name or camel_case)


def _to_record(one: Field, root_numbers: Mapping[Root, int], private: bool) -> Convert | None:
    """The function that turns a field's value into its record's, or None if it stays as it is.

    An impossible time from a transcript is left out, or it would get the whole export refused.
    """
    if one.stored.private and not private:
        return lambda _: one.default
    if one.type is Root:
        return root_numbers.__getitem__
    if one.values == Key:
        return key_text if one.is_required else lambda key: key_text(key) if key else None
    if one.values in (Time, Duration):
        unknown = 0 if one.values == Time else None
        return lambda ms: ms if 0 <= ms < YEAR_3000_MS else unknown
    return None


def _to_row(one: Field, roots: Mapping[int, Root], private: bool) -> Convert | None:
    """The function that turns a record's value into its field's, or None if it stays as it is."""
    if one.stored.private and not private:
        return lambda _: one.default
    if one.type is Root:
        return roots.__getitem__
    if one.values == Key:
        return lambda text: key_number(text) if text else 0
    if one.values == Duration:
        return lambda ms: NO_DURATION if ms is None else ms
    return None


CALLS, TASKS = RowFormat("call", Call), RowFormat("task", Task)
EXTRAS = {table: RowFormat(table.record, table.row_type) for table in EXTRA_TABLES}
ROW_FORMATS: list[RowFormat[Any]] = [CALLS, TASKS, *EXTRAS.values()]
AnyLine: Any = reduce(or_, (one.record_type for one in ROW_FORMATS), NameRecord | TombstoneRecord | FolderRecord | End)
