"""Tells which assistant lines are one response."""

import re

from msgspec import Struct

from adeusage_tui.core.rows import Call, key_of
from adeusage_tui.sources.claude.lines import Answer, Line, Usage

_is_anthropic_id = re.compile(r"msg_(?:bdrk_|vrtx_)?01[0-9A-Za-z]{20,}").fullmatch


class Response(Struct, gc=False, omit_defaults=True):
    """A call to which more lines may come."""

    call: Call
    request_id: str | None
    open_end: str | None = None  # the uuid of its latest line, while that has no stop reason
    handed_over: bool = False

    def goes_on_in(self, line: Line, answer: Answer, usage: Usage) -> bool:
        """Whether a line with the same message id belongs here. A gateway may give every answer the same id."""
        if line.request_id and self.request_id:
            return line.request_id == self.request_id or _is_anthropic_id(answer.id or "") is not None
        call = self.call
        if answer.model and answer.model != call.model:
            return False
        if self.open_end and line.parent_uuid == self.open_end:
            return True  # a gateway may send an estimate of the prompt first
        known = (call.input, call.cache_read, call.cache_write)
        now = (usage.input_tokens, usage.cache_read_input_tokens or 0, usage.cache_creation_input_tokens or 0)
        return known == now or (not any(known) and self.open_end is not None)


def response_key(line: Line, message_id: str, id_was_reused: bool) -> int:
    """Made at a response's first line, from what its copies in other files keep."""
    if not id_was_reused and _is_anthropic_id(message_id):
        return key_of("claude:" + message_id)
    return key_of(f"claude:{message_id}:{line.request_id or line.uuid or line.timestamp}")
