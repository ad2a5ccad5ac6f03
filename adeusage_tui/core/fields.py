"""How a stored field is declared. Its column, its merge and its place in an export all follow from that."""

from enum import Enum, auto
from functools import cache
from typing import Annotated, Any, Literal, NamedTuple, get_args

from msgspec import NODEFAULT, Meta, Struct
from msgspec.structs import fields

MAX_TEXT = 10_000
EARLIEST_MS = 1_577_836_800_000  # 2020, before any coding agent
YEAR_3000_MS = 32_503_680_000_000

# The values that a field may take. An import checks them.
Text = Annotated[str, Meta(max_length=MAX_TEXT)]
Name = Annotated[str, Meta(min_length=1, max_length=MAX_TEXT)]
Count = Annotated[int, Meta(ge=0, le=10**12)]
Money = Annotated[int, Meta(ge=0, le=10**17)]  # a million dollars
Whole = Annotated[int, Meta(gt=-(2**53), lt=2**53)]
Time = Annotated[int, Meta(ge=0, lt=YEAR_3000_MS)]
CallTime = Annotated[int, Meta(ge=EARLIEST_MS, lt=YEAR_3000_MS)]
Duration = Annotated[int, Meta(ge=0, lt=YEAR_3000_MS, title="duration")]
Key = Annotated[int, Meta(title="key")]  # 64 bits


class Rule(Enum):
    """What two sightings of one row merge to. docs/architecture.md says which of two is better for each rule."""

    ID = auto()  # names the row, so both have the same
    HIGHEST = auto()  # that of the better counts, or the higher of equally good ones
    SIGHTING = auto()  # that of the better sighting
    FULLEST = auto()  # a call's: that of the sighting that tells most of its context
    KNOWN = auto()  # a task's: that of the newest reader that could tell
    TITLE = auto()  # a task's: that of the latest title
    USER = auto()  # a task's: that of the user's latest choice
    MERGE = auto()  # the merge's own record


class Stored(NamedTuple):
    """The mark of a stored field, as in `searches: Annotated[Count, Stored(Rule.HIGHEST)] = 0`."""

    rule: Rule
    shared: Literal["", "origins", "call_types"] = ""  # the table that holds it once for many calls
    private: bool = False  # exported and imported only along with titles
    json_name: str | None = None  # in an export, where that is not its name in camel case


class Field(NamedTuple):
    name: str
    type: type
    values: Any  # the type with its bounds
    default: Any
    stored: Stored

    @property
    def is_required(self) -> bool:
        return self.default is NODEFAULT


@cache
def stored_fields(row_type: type[Struct]) -> tuple[Field, ...]:
    """The fields of a row type, in its order."""
    found = []
    for field in fields(row_type):
        base, *bounds, stored = get_args(field.type)
        default = field.default if field.default_factory is NODEFAULT else field.default_factory()
        found.append(Field(field.name, base, Annotated[base, *bounds] if bounds else base, default, stored))
    return tuple(found)


def names_by_rule(row_type: type[Struct], *rules: Rule) -> tuple[str, ...]:
    return tuple(field.name for field in stored_fields(row_type) if field.stored.rule in rules)
