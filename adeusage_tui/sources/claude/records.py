"""The parts of Claude Code's transcript lines that we read, and which of its `user` lines are prompts."""

import re
from contextlib import suppress
from typing import Any

from msgspec import Raw, Struct, ValidationError, field
from msgspec.json import Decoder, encode

from adeusage_tui.sources.kit.records import decode_line
from adeusage_tui.sources.kit.times import Timestamp
from adeusage_tui.sources.kit.tokens import Count, reported


class CacheCreation(Struct, gc=False):
    ephemeral_1h_input_tokens: Count | None = None


class OutputDetails(Struct, gc=False):
    thinking_tokens: Count | None = None


class ServerToolUse(Struct, gc=False):
    web_search_requests: Count | None = None


class TokenCounts(Struct, gc=False, kw_only=True):
    """A response's counts, or those of one of its iterations."""

    input_tokens: Count
    cache_creation_input_tokens: Count | None = None
    cache_read_input_tokens: Count | None = None
    cache_creation: CacheCreation | None = None
    output_tokens: Count
    service_tier: str | None = None
    output_tokens_details: OutputDetails | None = None
    server_tool_use: ServerToolUse | None = None
    inference_geo: str | None = None
    iterations: "list[TokenCounts] | None" = None
    speed: str | None = None
    type: str | None = None
    model: str | None = None
    had_wrong_count: bool = False  # ours, set by `decode_odd`

    @property
    def prompt_tokens(self) -> int:
        return self.input_tokens + (self.cache_read_input_tokens or 0) + (self.cache_creation_input_tokens or 0)


class BlockHead(Struct, gc=False):
    """The little that is needed of each block of an answer."""

    id: Any = None
    input: Raw = Raw()  # this and the text are only measured
    text: Raw = Raw()
    name: Any = None
    trigger: Any = None  # on a `fallback` block, why the model before declined


class Answer(Struct, gc=False):
    model: str | None = None
    id: str | None = None
    content: list[BlockHead | str | None] | str | None = None
    stop_reason: str | None = ""  # null where the line was written before the answer's end
    usage: TokenCounts | None = None
    diagnostics: Any = None


class ForkedFrom(Struct, gc=False, rename="camel"):
    session_id: str | None = None


class Line(Struct, gc=False, rename="camel"):
    """The fields that every line is first decoded for.

    They include all that an answer needs, so most are decoded once.
    """

    parent_uuid: str | None = None
    is_sidechain: bool | None = None
    agent_id: str | None = None
    message: Answer | None = None
    request_id: str | None = None
    request_ref: str | None = None
    type: str | None = None
    uuid: str | None = None
    timestamp: Timestamp = None
    cwd: str | None = None
    session_id: str | None = None
    git_branch: str | None = None
    entrypoint: Any = None
    request_session_id: str | None = None
    forked_from: ForkedFrom | None = None


class Outline(Struct, gc=False):
    """Enough to tell whether a line that is no `Line` matters."""

    type: Any = None
    message: Any = None


class Block(Struct, gc=False):
    type: str | None = None
    text: str | None = None
    id: str | None = None
    name: str | None = None
    input: Raw = Raw(b"{}")
    tool_use_id: str | None = None


class Content(Struct, gc=False):
    content: list[Block] | str | None = None

    @property
    def blocks(self) -> list[Block]:
        return self.content if isinstance(self.content, list) else []

    @property
    def text(self) -> str:
        if isinstance(self.content, str):
            return self.content
        return next((block.text for block in self.blocks if block.text), "")


class AssistantLine(Struct, gc=False):
    message: Content


class ToolResult(Struct, gc=False, rename="camel"):
    agent_id: Any = None


class UserLine(Struct, gc=False, rename="camel"):
    message: Content | None = None
    prompt_id: str | None = None
    is_meta: bool | None = None
    own_note: Any = None  # the CLI asks the model to go on
    is_compact_summary: bool | None = None
    turn_origin: str | None = None
    tool_use_result: ToolResult | list[Raw] | str | float | bool | None = None


class SystemLine(Struct, gc=False):
    subtype: str | None = None
    content: Any = None
    error: Any = None


class Quota(Struct, gc=False, rename="camel"):
    status: str | None = None
    resets_at: Timestamp = None
    rate_limit_type: str | None = None


class SyntheticLine(Struct, gc=False, rename="camel"):
    """An assistant line that the CLI wrote itself."""

    message: Content
    is_api_error_message: bool | None = None
    api_error: Any = None
    api_error_status: Any = None
    api_error_type: Any = None
    error: Any = None
    quota_limits: Quota | None = None


class Asked(Struct, gc=False):
    model: str | None = None


class RequestLine(Struct, gc=False):
    id: str | None = None
    shape_hash: Any = field(default=None, name="shapeHash")
    params: Asked | None = None


class TitleLine(Struct, gc=False, rename="camel"):
    ai_title: str | None = None
    custom_title: str | None = None


LINE = Decoder(Line, strict=False)
_OUTLINE = Decoder(Outline)
_ANY = Decoder(dict[str, Any])


def decode_odd(raw: bytes) -> Line | None:
    """Decodes a line that `LINE` refused.

    None for a type that we do not read, which may use our fields in other ways.
    """
    try:
        return decode_line(LINE, raw)
    except ValidationError:
        outline = decode_line(_OUTLINE, raw)
        if isinstance(outline.message, dict) and "usage" in outline.message:
            whole = decode_line(_ANY, raw)
            _with_possible_counts(whole["message"]["usage"])
            return LINE.decode(encode(whole))
        if outline.type in ("assistant", "user"):
            raise
        return None


def _with_possible_counts(usage: object) -> None:
    """Puts 0 in the place of each impossible count of a decoded `usage`. Few lines need it, so it is done apart."""
    if not isinstance(usage, dict):
        return
    parts = (usage.get(name) for name in ("cache_creation", "output_tokens_details", "server_tool_use"))
    for part in (usage, *(part for part in parts if isinstance(part, dict))):
        for name, value in list(part.items()):
            is_needed = name in ("input_tokens", "output_tokens")
            if name.endswith(("_tokens", "_requests")) and (value is not None or is_needed):
                with suppress(TypeError, ValueError):
                    count = reported(value)
                    part[name] = max(int(count), 0)
                    usage["had_wrong_count"] = usage.get("had_wrong_count", False) or count < 0
    for step in usage["iterations"] if isinstance(usage.get("iterations"), list) else ():
        _with_possible_counts(step)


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
