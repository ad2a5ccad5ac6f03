"""What the reader of a rollout carries from line to line, and saves between scans."""

from typing import Any

from msgspec import Struct, field

from adeusage_tui.core.rows import Call
from adeusage_tui.sources.codex.calls import Stopwatch
from adeusage_tui.sources.codex.items import Items
from adeusage_tui.sources.codex.limits import LimitsState


class State(Struct, omit_defaults=True):
    lineage: list[str] = field(default_factory=list)  # the file's thread, then the ancestors that it copies
    fork_named: bool = field(default=False, name="origin_named")  # whether the last of these says what it is a fork of
    is_agent: bool = False
    unnamed_origin: str = ""  # the parent of a sub-agent that does not say whether it copies it
    opened_at: int = 0
    history_base: Any = None  # where a fork's history ends in its original's file, until the fork's first turn context
    folder: str = ""
    branch: str = ""
    tier: str = ""
    route: str = ""  # Codex's model provider
    chosen_model: str = ""  # by the latest settings or turn context
    context_model: str = ""  # by the latest turn context or, before any, the first settings

    copying: bool = False  # a fork's file starts with its ancestor's lines, and has not shown their end
    copy_has_records: bool = False
    has_records: bool = False
    total: tuple[int, int] = (0, 0)  # the running input and output at the last count

    turn: str = ""
    turn_key: int = 0  # of the user's turn that this one serves
    turn_is_copy: bool = False
    turn_has_context: bool = True
    turn_has_prompt: bool = False
    prompt: int = 0
    prompt_key: int = 0
    compacted: bool = False
    stopwatch: Stopwatch = field(default_factory=Stopwatch)
    last_record: Call | None = None  # in this turn; later lines say whether it was cut off or a compaction
    model_before_turn: str = ""
    items: Items = field(default_factory=Items)
    limits: LimitsState = field(default_factory=LimitsState)
