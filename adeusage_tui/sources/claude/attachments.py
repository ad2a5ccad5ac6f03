"""The sizes of what Claude Code itself puts into a prompt: its attachments, and the base prompt."""

import re
from collections import Counter
from typing import Any

from msgspec import DecodeError, Raw, Struct
from msgspec.json import Decoder

from adeusage_tui.core import items
from adeusage_tui.core.items import Entry, plain_name, tool_label
from adeusage_tui.sources.kit.items import listed_names, offer_entries, size_of
from adeusage_tui.sources.kit.records import NOTHING, decode_line


class _Text(Struct, gc=False):
    text: str = ""


class _Rendered(Struct, gc=False):
    content: str | list[_Text] = ""


class _AttachmentLine(Struct, gc=False):
    attachment: Raw = NOTHING
    rendered: list[_Rendered] | None = None


class _Attachment(Struct, gc=False, rename="camel"):
    type: str = ""
    content: Any = None
    hook_event: str = ""
    command_mode: str = ""
    names: list[str] | None = None
    added_names: list[str] = []
    added_lines: list[str] = []
    added_blocks: list[str] = []


class _Tool(Struct, gc=False):
    name: str = ""
    defer_loading: bool | None = None


class _Shape(Struct, gc=False):
    system: list[_Text] = []
    tools: list[Raw] = []


class _ShapeLine(Struct, gc=False, rename="camel"):
    shape_hash: str
    shape: _Shape


_LINE = Decoder(_AttachmentLine)
_ATTACHMENT = Decoder(_Attachment)
_SHAPE = Decoder(_ShapeLine)
_TOOL = Decoder(_Tool)

SHORT_HASH = 8  # characters
# These are shown to the user only, or repeat what is sent in another way.
_NOT_SENT = (
    *("hook_success", "hook_system_message", "hook_cancelled", "hook_non_blocking_error", "command_permissions"),
    *("prompt_snapshot", "deferred_tools_record"),
)
_is_not_sent = re.compile(rb'\{[^{]*+\{"type":"(?:%b)"' % "|".join(_NOT_SENT).encode()).match
_is_spelled_like_a_skill = re.compile(r"[a-z0-9_:-]+").fullmatch
_not_in_tool_names = re.compile(r"[^A-Za-z0-9_-]").sub


def attachment_entries(raw: bytes, renders: bool) -> list[Entry]:
    """The entries for an attachment line.

    A version that `renders` writes down the text that it sent, so an attachment without that was not sent. In older
    versions the attachment's fields give its size.
    """
    if _is_not_sent(raw):
        return []
    try:
        line = decode_line(_LINE, raw)
        attachment = decode_line(_ATTACHMENT, bytes(line.attachment))
    except DecodeError:
        return []
    if attachment.type in _NOT_SENT or (renders and not line.rendered):
        return []
    if line.rendered:
        texts = (part.content for part in line.rendered)
        size = sum(size_of(text if isinstance(text, str) else "".join(one.text for one in text)) for text in texts)
    else:
        size = sum(map(size_of, attachment.added_lines)) or len(line.attachment)
    return _entries(attachment, size)


def _entries(attachment: _Attachment, size: int) -> list[Entry]:
    match attachment.type:
        case "skill_listing":
            # A description may hold a list of its own. Only later versions say which lines are skills.
            is_skill = _is_spelled_like_a_skill if attachment.names is None else set(attachment.names).__contains__
            skills = ((name, line) for name, line in listed_names(str(attachment.content)) if is_skill(name))
            return offer_entries(items.SKILL_OFFER, skills, size)
        case "deferred_tools_delta":
            servers = ((tool_label(name)[1], name) for name in attachment.added_names if name.startswith("mcp__"))
            return offer_entries(items.MCP_OFFER, servers, size)
        case "mcp_instructions_delta":  # a server is named here as the user spelled it
            names = (_not_in_tool_names("_", name) for name in attachment.added_names)
            return offer_entries(items.MCP_OFFER, zip(names, attachment.added_blocks, strict=False), size)
        case "agent_listing_delta":
            return [(items.LISTING, size, "")]
        case "instructions" | "nested_memory":
            return [(items.MEMORY, size, "")]
        case "invoked_skills":
            return [(items.SKILL, size, "")]
        case "queued_command":
            return [(items.REPORT if attachment.command_mode == "task-notification" else items.USER, size, "")]
    if attachment.hook_event:
        return [(items.HOOK, size, plain_name(attachment.hook_event))]
    return [(items.NOTICE, size, "")]


def base_entries(raw: bytes) -> tuple[str, list[Entry]] | None:
    """The short hash of a request's shape, and the parts of its base prompt. Deferred tools are not sent."""
    sizes: Counter[tuple[str, str]] = Counter()
    try:
        line = decode_line(_SHAPE, raw)
        for definition in line.shape.tools:
            if not (tool := decode_line(_TOOL, bytes(definition))).defer_loading:
                letter, name = tool_label(tool.name)
                sizes[(items.MCP_TOOLS, name) if letter == items.MCP else (items.BUILT_IN_TOOLS, "")] += len(definition)
    except DecodeError:
        return None
    sizes[items.SYSTEM, ""] = sum(size_of(block.text) for block in line.shape.system)
    return line.shape_hash[:SHORT_HASH], [(letter, size, name) for (letter, name), size in sorted(sizes.items())]
