"""Tells a person's prompt from the other things that are written as `user` lines."""

import re

from adeusage_tui.sources.claude.lines import UserLine

_NOT_TYPED = ("<command-name>", "<local-command-", "<task-notification>", "<bash-", "[Request interrupted")
_stamp_after_uuid = re.compile(rb'(?<="uuid":".{36})","timestamp":"([-:.0-9TZ]{24})"').match

# Matches a tool result that is laid out just as the CLI writes one.
is_usual_tool_result = re.compile(
    rb'\{[^{]*+(?<="type":"user","message":)\{"role":"user","content":\[\{"tool_use_id":"'
).match


def is_prompt(line: UserLine) -> bool:
    if line.message is None or line.is_meta or line.is_compact_summary:
        return False
    if any(block.type == "tool_result" for block in line.message.blocks):
        return False
    if line.turn_origin:
        return line.turn_origin != "task_notification"
    return not line.message.text.startswith(_NOT_TYPED)


def tool_result_time(raw: bytes) -> str | None:
    """The timestamp of a usual tool result, found without decoding its bulk."""
    match = _stamp_after_uuid(raw, raw.rfind(b'","timestamp":"'))
    return match[1].decode() if match and raw.endswith(b"}\n") else None
