"""What all documents share."""

from typing import Literal

from msgspec import Struct, field

PriceSource = Literal["litellm", "snapshot", "none"]


class Document(Struct, rename="camel", omit_defaults=True, gc=False):
    """Names are camelCase in JSON, and a field that has a default is left out while it holds that."""


class Totals(Document):
    calls: int
    input: int
    cache_read: int
    cache_write: int
    cache_write_1h: int = field(name="cacheWrite1h")
    output: int
    reasoning: int


TOTALS_COLUMNS = Totals.__struct_encode_fields__
