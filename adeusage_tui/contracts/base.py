"""What all public models share."""

from decimal import Decimal
from typing import Annotated

from pydantic import BaseModel, ConfigDict, PlainSerializer
from pydantic.alias_generators import to_camel

Dollars = Annotated[Decimal, PlainSerializer(lambda amount: f"{amount:f}", return_type=str, when_used="json")]


def _json_name(name: str) -> str:
    return to_camel(name.rstrip("_")).replace("1H", "1h")


class Contract(BaseModel):
    """Immutable; snake_case in Python and camelCase in JSON. Fields that a later release adds are ignored."""

    model_config = ConfigDict(
        frozen=True,
        alias_generator=_json_name,
        validate_by_name=True,
        serialize_by_alias=True,
        use_attribute_docstrings=True,
    )


def is_none(value: object) -> bool:
    """For `exclude_if`, on the fields that JSON leaves out instead of setting them to null."""
    return value is None
