"""What filled the context, and what each part cost."""

from pydantic import Field

from adeusage_tui.contracts.base import Contract, Dollars
from adeusage_tui.documents.context import Accuracy, PartKind


class ContextPart(Contract):
    kind: PartKind
    """What it is. `generation`, `rebuild` and `fees` are costs only; the others make up the prompts."""
    name: str | None
    """The tool, server, skill, hook event or piece, or a rebuild's cause. Null without one, or when it is withheld."""
    tokens: int
    """Counted in each call that sent them. Those of a rebuild are also in the parts to which they belong."""
    cost: Dollars | None
    """Exact dollars of the priced calls. Null where that is nothing and some calls have no price."""
    accuracy: Accuracy
    """`exact` from the counts alone, `split` where sizes divided an exact sum, `estimated` where a tenth or more
    rests on sizes alone."""
    exact_tokens: int
    """How many of its tokens are exact."""


class Context(Contract):
    """Where the money of a period or a task went."""

    cost: Dollars | None
    """Exact dollars of the priced calls, to which the parts add up. Null when no call with usage has a price."""
    unpriced_calls: int
    """The calls that `cost` lacks, because their price is unknown. Their tokens are in the parts."""
    parts: tuple[ContextPart, ...]
    """Most expensive first."""
    lower_bound_calls: int = Field(default=0, exclude_if=lambda calls: not calls)
    """The calls of which the files are known to hold too little. Left out when there are none."""
