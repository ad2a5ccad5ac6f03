"""Tells a person's prompt from the other things that are written as `user` lines."""

from adeusage_tui.sources.claude.lines import UserLine

_NOT_TYPED = ("<command-name>", "<local-command-", "<task-notification>", "<bash-", "[Request interrupted")
_TOOL_RESULT = b'"type":"user","message":{"role":"user","content":[{"tool_use_id":"'
_TO_FIRST_BRACE = _TOOL_RESULT.index(b"{")
_TIMESTAMP = b'","timestamp":"'
_UUID = b',"uuid":"'
_UUID_FIELD_LENGTH = len(_UUID) + 36


def is_prompt(line: UserLine) -> bool:
    if line.message is None or line.is_meta or line.is_compact_summary:
        return False
    if any(block.type == "tool_result" for block in line.message.blocks):
        return False
    if line.turn_origin:
        return line.turn_origin != "task_notification"
    return not line.message.text.startswith(_NOT_TYPED)


def tool_result_time(raw: bytes) -> str | None:
    """The timestamp of a tool result laid out just as the CLI writes one, found without decoding its bulk."""
    if not raw.startswith(_TOOL_RESULT, raw.find(b"{", 1) - _TO_FIRST_BRACE):
        return None
    start = raw.rfind(_TIMESTAMP)
    if start < 0 or not raw.startswith(_UUID, start - _UUID_FIELD_LENGTH):
        return None
    start += len(_TIMESTAMP)
    return raw[start : start + 24].decode("latin-1") if raw.startswith(b'Z"', start + 23) else None
